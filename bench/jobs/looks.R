# Printing, knitting and drawing. Plots go to the null PDF device that bench/run.R opens.

sparse_fit <- function(p) {
  model <- gaussian_model(p, 2 * p + 50)
  ggm_fit(model$data, model$graph)
}

# A table of results, such as a scan gives.
long_table <- function(rows) {
  table <- edge_table(ggm_fit(video_cor, n = 63))
  table <- table[rep_len(seq_len(nrow(table)), rows), ]
  table$pcor <- stats::runif(rows, -1, 1)
  rownames(table) <- NULL
  table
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
  )),
  for_each(data.frame(rows = c(10, 1000, 1e6)), job(
    "print a table, {rows} rows",
    setup = {
      table <- long_table(rows)
      tibble <- tibble::as_tibble(table)
    },
    print(table), alist("tibble::print" = print(tibble, n = 20))
  )),
  job(
    "knit a table, 20 rows",
    setup = {
      table <- long_table(20)
      plain <- as.data.frame(table)
      knitr::opts_knit$set(out.format = "markdown")
    },
    knitr::knit_print(table), alist("knitr::kable" = knitr::kable(plain, digits = 3))
  )
)
