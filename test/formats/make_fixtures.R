# Writes fixtures/ with R, igraph, dagitty and Graphviz themselves. Run it from this folder, with `dot` on the path.

names <- c("ball", "arm", "light")
plain <- matrix(c(1, 1, 0, 0, 1, 1, 0, 0, 0), 3, byrow = TRUE)
named <- `dimnames<-`(plain, list(names, names))
at <- function(name) file.path("fixtures/graphs", name)

write.csv(named, at("r-named.csv"))
write.csv2(named > 0, at("r-named-logical.csv"))
write.table(named, at("r-named.txt"))
write.csv(plain, at("r-plain.csv"))
write.table(plain > 0, at("r-plain-logical.txt"), col.names = FALSE)

graph <- igraph::graph_from_adjacency_matrix(t(named))
igraph::write_graph(graph, at("igraph.dot"), "dot")
write.table(igraph::as_edgelist(graph), at("igraph-edges.txt"))
system2("dot", c("-Tdot", "-o", at("graphviz.gv")), input = "digraph { ball -> ball; arm -> {ball arm}; light -> arm }")

at <- function(name) file.path("fixtures/marked", name)
dir.create(at(""), showWarnings = FALSE)
dag <- 'dag { push [exposure,pos="2,0"] ball [outcome] push -> "left arm" -> ball [beta=.3] ball -> ball }'
cat(dagitty::dagitty(dag), file = at("dagitty.dag"))
# Graphviz moves the default to the top, and undoes it with shape="" on the nodes that came before it.
drawing <- 'digraph { "left arm" -> ball -> ball; node [shape=box]; push -> "left arm" }'
system2("dot", c("-Tcanon", "-o", at("graphviz.gv")), input = drawing)
