# Does compositional contrast still find the slots as they share more outputs? These are 0, 5, 20 and 50% overlap.
# `penalty` is the published recipe with its two weights, and `fast` is Untangle's own estimator.
model: overlap.ident
method: contrast
set:
  shared: [0, 1, 5, 20]
  slots: [2, 3, 5]
seed: 0..4
cases:
  - { estimator: penalty, penalty: [0.01, 1] }
  - { estimator: fast }
