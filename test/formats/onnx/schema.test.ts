import { expect, test } from 'vitest';
import { ATTRIBUTE_TYPE, DATA_TYPE, decodeModel, encodeModel } from '../../../src/formats/onnx/schema.js';

test('a model survives encoding, with negative integers, zeros and symbolic dimensions', () => {
  const shape = { dim: [{ dimParam: 'batch' }, { dimValue: 3 }] };
  const model = {
    irVersion: 9,
    opsetImport: [{ domain: '', version: 18 }],
    graph: {
      node: [{ opType: 'Concat', input: ['x', ''], attribute: [{ name: 'axis', type: ATTRIBUTE_TYPE.int, i: 0 }] }],
      initializer: [{ name: 'shape', dims: [2], dataType: DATA_TYPE.int64, int64Data: [-1, 2 ** 40] }],
      input: [{ name: 'x', type: { tensorType: { elemType: DATA_TYPE.float32, shape } } }],
    },
  };
  const decoded = decodeModel(encodeModel(model));
  expect(decoded).toMatchObject(model);
  expect(decoded.graph.output).toEqual([]);
});
