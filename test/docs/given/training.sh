untangle simulate examples/robot-arm.ident --samples 1000 --out given
