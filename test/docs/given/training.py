import numpy

numpy.savez("my-data.npz", x=numpy.load("given/x.npy"), a=numpy.load("given/a.npy"))
