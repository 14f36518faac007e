# A first sweep, done in under a minute on two cores: does sparsity untangle the robot arm better than a dense model?
#   untangle sweep examples/first.sweep.yaml --out runs/first
model: robot-arm.ident
samples: 20000
estimator: [dense, fast]
seed: 0..1
