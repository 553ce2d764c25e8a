# Answers on real networks, beside dagitty's.
#
#   Rscript bench/studies/dag-networks.R [NETWORK...]

library(condep)
source("bench/inputs/dag.R")

set_keys <- function(sets) sort(vapply(sets, function(set) toString(sort(as.character(set))), ""))
agreement <- function(agrees) paste(sum(agrees), "of", length(agrees))

# The minimal separators of two unjoined nodes are the adjustment sets of a graph in which the
# nodes asked about are new children of them, neither of which causes the other.
dagitty_separators <- function(text, x, y) {
  graph <- dagitty::dagitty(sub("}$", sprintf("%s -> .x %s -> .y %1$s [u] %2$s [u] }", x, y), text))
  dagitty::adjustmentSets(graph, ".x", ".y", max.results = 101)
}

# Lists that are cut need only be cut in both.
same_list <- function(ours, theirs) {
  if (attr(ours, "complete")) {
    identical(set_keys(ours), unname(set_keys(theirs)))
  } else {
    length(theirs) > length(ours)
  }
}

cpdag_keys <- function(peer) {
  edges <- dagitty::edges(dagitty::equivalenceClass(peer))
  both <- edges$e == "--"
  c(paste(edges$v, edges$w), paste(edges$w, edges$v)[both])
}

compare <- function(name) {
  dag <- as_dag(dag_table(name))
  text <- dag_format(dag)
  peer <- dagitty::dagitty(text)
  separated <- function(x, y, given) dagitty::dseparated(peer, x, y, as.list(given))
  q <- dag_questions(dag, 20)
  implied <- dag_implied(dag)
  implied <- implied[utils::head(order(-lengths(implied$given), stats::runif(nrow(implied))), 5), ]
  is_minimal <- function(x, y, given) {
    separated(x, y, given) && !separated(x, y, given[-sample(length(given), 1)])
  }
  adjustments <- replicate(3, {
    ends <- cause_and_effect(dag)
    theirs <- dagitty::adjustmentSets(peer, ends[1], ends[2], max.results = 101)
    same_list(dag_adjust(dag, ends[1], ends[2]), theirs)
  })
  separators <- mapply(function(x, y) {
    same_list(dag_separators(dag, x, y), dagitty_separators(text, x, y))
  }, implied$x[1:2], implied$y[1:2])
  arcs <- igraph::as_edgelist(igraph::as.igraph(dag_cpdag(dag)))
  list(
    d_separated_each(dag, q$x, q$y, q$given) == mapply(separated, q$x, q$y, q$given),
    separators, adjustments, mapply(is_minimal, implied$x, implied$y, implied$given),
    setequal(paste(arcs[, 1], arcs[, 2]), cpdag_keys(peer))
  )
}

names <- commandArgs(TRUE)
if (length(names) == 0) names <- sub("\\.csv$", "", list.files(dirname(network_file(""))))
cat("| network | verdicts | separators | adjustment sets | implied | class |\n")
cat("| --- | --- | --- | --- | --- | --- |\n")
for (name in names) {
  set.seed(1)
  cat("|", name, "|", paste(vapply(compare(name), agreement, ""), collapse = " | "), "|\n")
}
