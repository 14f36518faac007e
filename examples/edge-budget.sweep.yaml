# Can the edge budget be chosen without the truth, by how well the seeds agree (UDR)? The true graph has 10 edges.
model: benchmark-action-1.ident
edges: [5, 8, 10, 15, 20, 30, 50]
seed: 0..4
