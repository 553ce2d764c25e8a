# Whether a large graph's layout shows its groups, and invents none.
#
#   Rscript bench/studies/pictures.R

library(condep)
options(condep.threads = 1)
grDevices::pdf(NULL)

# The share of each node's five nearest neighbours on the page that are in its group.
purity <- function(xy, group) {
  distance <- as.matrix(stats::dist(xy)) + diag(Inf, nrow(xy))
  mean(apply(distance, 1, function(row) group[order(row)[1:5]]) == rep(group, each = 5))
}

utils::data("stockdata", package = "huge")
returns <- diff(log(stockdata$data))
colnames(returns) <- stockdata$info[, 1]
sector <- stockdata$info[, 2]
cat(sprintf(
  "452 stocks: %.2f of near neighbours share the sector (by chance %.2f)\n",
  purity(plot(ggm_select(returns)), sector), sum(proportions(table(sector))^2)
))

set.seed(1)
finds_communities <- function(graph) {
  ends <- igraph::as_edgelist(graph)
  width <- stats::runif(nrow(ends), 1, 5)
  any(condep:::community_pull(graph, ends[, 1], ends[, 2], width) < 1)
}
for (size in c(100, 450)) {
  blocks <- (diag(55, 10) + 2.7) / size
  planted <- replicate(20, finds_communities(igraph::sample_sbm(size, blocks, rep(size / 10, 10))))
  random <- replicate(20, finds_communities(igraph::sample_gnm(size, 4 * size)))
  cat(sprintf(
    "%d nodes: communities are set apart in %d of 20 graphs that have them, and %d of 20 random\n",
    size, sum(planted), sum(random)
  ))
}
