"""Writes fixtures/ with numpy, pandas, safetensors, networkx and PyTorch themselves. Run it from anywhere."""

import pickle
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file

OUT = Path(__file__).parent / "fixtures"
for folder in ("types", "arrays", "samples", "graphs"):
    (OUT / folder).mkdir(parents=True, exist_ok=True)

# Every numeric type, in both byte orders and both memory orders.
counting = np.arange(24).reshape(2, 3, 4)
typed = {}
for code in "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 f16".split():
    values = {"b": counting % 3 == 0, "u": counting, "i": counting - 12, "f": (counting - 12) / 4}[code[0]]
    for name, mark in (("little", "<"), ("big", ">")):
        for order in "CF":
            typed[f"{code}_{name}_{order}"] = np.array(values, dtype=mark + code, order=order)
np.savez_compressed(OUT / "types/all.npz", **typed)
np.save(OUT / "types/half-extremes.npy", np.array([65504, 2.0**-24, 2.0**-14, np.inf, -np.inf, np.nan], "f2"))
np.save(OUT / "types/wide-integers.npy", np.array([2**53, -(2**40) - 1, 2**32, -1], "i8"))
tensor = torch.tensor((counting - 12) / 4)
floats = {name: tensor.to(getattr(torch, name)) for name in ("float64", "float32", "float16", "bfloat16")}
others = {"int64": torch.tensor(counting - 12), "bool": torch.tensor(counting % 3 == 0)}
save_file({**floats, **others, "float8": tensor.to(torch.float8_e4m3fn)}, OUT / "types/all.safetensors", {"by": "torch"})

z = np.array([[0.5, -1.25, 3], [2, 0.125, -4.5], [1e-3, 7, 0], [-2.75, 1, 6.5]])
np.savez(OUT / "arrays/two.npz", z=z, z_hat=-z.astype("f4"))
np.save(OUT / "arrays/objects.npy", np.array([{"z": 1}], dtype=object))
np.save(OUT / "arrays/complex.npy", z * 1j)
np.save(OUT / "arrays/records.npy", pd.DataFrame(z).to_records())
torch.save(torch.tensor(z), OUT / "arrays/tensor.pt")
(OUT / "arrays/array.pkl").write_bytes(pickle.dumps(z))
with open(OUT / "arrays/version-2.npy", "wb") as file:
    np.lib.format.write_array(file, z, version=(2, 0))
# As numpy writes an archive of more than 4 GiB.
limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 16
np.savez(OUT / "arrays/zip64.npz", first=z.T, z=z)
zipfile.ZIP64_LIMIT = limit

# Each of these holds z.
samples = OUT / "samples"
plain, named = pd.DataFrame(z), pd.DataFrame(z, columns=["x pos", "größe", "a/b"])
plain.to_csv(samples / "pandas.csv")
plain.to_csv(samples / "pandas-no-index.csv", index=False)
plain.to_csv(samples / "pandas-no-header.csv", header=False)
named.to_csv(samples / "named.csv")
named.to_csv(samples / "named-european.csv", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
named.to_csv(samples / "named-quoted-commas.csv", decimal=",", index=False)
named.rename_axis("id").to_csv(samples / "named-index.tsv", sep="\t")
named.set_axis(list("pqrs")).to_csv(samples / "named-spaces.txt", sep=" ", decimal=",")
np.savetxt(samples / "numpy.txt", z)
np.savetxt(samples / "numpy-header.csv", z, delimiter=",", header="a,b,c", footer="the end")

# Each of these holds the edges ball -> ball, arm -> ball, arm -> arm and light -> arm, with row = child.
graphs = OUT / "graphs"
names = ["ball", "arm", "light"]
G = np.array([[1, 1, 0], [0, 1, 1], [0, 0, 0]])
frame = pd.DataFrame(G, index=names, columns=names)
frame.to_csv(graphs / "named.csv")
frame.to_csv(graphs / "named-no-index.csv", index=False)
frame.to_csv(graphs / "named-no-header.csv", header=False)
frame.astype(bool).to_csv(graphs / "named-bool.tsv", sep="\t")
frame.astype(float).to_csv(graphs / "named-european.csv", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
frame[names[::-1]].rename_axis("child").to_csv(graphs / "named-reordered.csv")
(graphs / "named-printed.txt").write_text(frame.to_string())
pd.DataFrame(G).to_csv(graphs / "plain-pandas.csv")
pd.DataFrame(G).to_csv(graphs / "plain-no-index.csv", index=False)
pd.DataFrame(G).to_csv(graphs / "plain-no-header.csv", header=False)
np.savetxt(graphs / "plain-numpy.txt", G)
np.savetxt(graphs / "plain-numpy.csv", G, fmt="%.3e", delimiter=",")
np.save(graphs / "plain.npy", np.asfortranarray(G.astype(bool)))
graph = nx.from_pandas_adjacency(frame.T, create_using=nx.DiGraph)
nx.write_edgelist(graph, graphs / "edges-networkx.edgelist")
nx.write_edgelist(graph, graphs / "edges-networkx-bare.txt", data=False)
nx.write_weighted_edgelist(graph, graphs / "edges-networkx-weighted.csv", delimiter=",")
(graphs / "edges-networkx.adjlist").write_text("\n".join(nx.generate_adjlist(graph)))
nx.to_pandas_edgelist(graph).to_csv(graphs / "edges-pandas.csv")
pd.DataFrame(list(graph.edges)).to_csv(graphs / "edges-pandas-unnamed.csv")
pd.DataFrame(list(graph.edges)).to_csv(graphs / "edges-pandas-unnamed-no-index.csv", index=False)
