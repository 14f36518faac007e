cp "$PROJECT/test/formats/onnx/fixtures/additive-tanh.script.onnx" decoder.onnx
