# Drawing a graph. Plots go to the null PDF device that bench/run.R opens.

sparse_fit <- function(p) {
  model <- gaussian_model(p, 2 * p + 50)
  ggm_fit(model$data, model$graph)
}

list(
  for_each(data.frame(p = c(5, 30, 200, 1000)), job(
    "plot of a fit, p = {p}",
    setup = {
      fit <- sparse_fit(p)
      pcor <- partial_cor(fit)
    },
    plot(fit), alist("qgraph::qgraph" = qgraph::qgraph(pcor, layout = "spring"))
  )),
  for_each(data.frame(p = 3000), job(
    "plot of a fit, p = {p}",
    setup = {
      ends <- graph_edges(p, "random", 3)
      graph <- data.frame(from = paste0("V", ends[, 1]), to = paste0("V", ends[, 2]))
      fit <- ggm_fit(matrix(stats::rnorm(200 * p), 200), graph)
    },
    plot(fit),
    growth = grows(p = p / 3, by = 3)
  ))
)
