untangle simulate examples/robot-arm.ident --samples 200 --out data
cp data/z.npy z_hat.npy
