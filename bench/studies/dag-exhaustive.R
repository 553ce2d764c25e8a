# Every query about a DAG against its textbook definition: on all 29,281 DAGs of five labelled
# nodes, and on random larger ones with latent nodes and bidirected edges.
#
#   Rscript bench/studies/dag-exhaustive.R
#
# Every labelling is among the graphs, so one pair of labels stands for every pair of nodes.

library(condep)
source("tests/testthat/helper-dag.R")

report <- function(graphs, checks, faults) {
  cat("|", graphs, "|", checks, "|", length(faults), toString(unique(faults)), "|\n")
  length(faults)
}

queries <- "verdicts, separators, adjustment sets, implied independences"
cat("| graphs | checked | disagreements |\n| --- | --- | ---: |\n")
graphs <- every_graph(5)
all_five <- paste("all", length(graphs), "DAGs of 5 nodes")
failures <- report(all_five, queries, unlist(lapply(graphs, graph_faults, list(list(1, 2)))))

faults <- equivalence_faults(graphs)
classes <- paste(attr(faults, "classes"), "equivalence classes")
failures <- failures + report(all_five, classes, faults)

set.seed(1)
faults <- replicate(1000, simplify = FALSE, {
  graph <- random_graph(sample(5:8, 1), runif(1, 0.15, 0.5), runif(1, 0, 0.2), sample(0:2, 1))
  graph_faults(graph, list(random_pair(graph), random_pair(graph)))
})
failures <- failures + report("1,000 with hidden causes, of 5 to 8 nodes", queries, unlist(faults))
quit(status = failures > 0)
