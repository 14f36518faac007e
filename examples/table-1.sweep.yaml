# Table 1 of Lachapelle and Lacoste-Julien (2022): four graphs, without and with sparsity, five seeds each.
# The paper gave the true number of edges; here it is chosen from the data.
# For the paper's own networks, which take days: `estimator: [dense, constrained]` and `size: published`.
model:
  - benchmark-time-1.ident
  - benchmark-time-2.ident
  - benchmark-action-1.ident
  - benchmark-action-2.ident
estimator: [dense, fast]
seed: 0..4
