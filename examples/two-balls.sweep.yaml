# Does an additive decoder find two identical balls in images, from any seed?
model: two-balls.ident
method: additive
seed: 0..4
