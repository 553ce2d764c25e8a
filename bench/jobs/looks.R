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

plot_job <- function(p) {
  eval(bquote(job(
    .(sprintf("plot of a fit, p = %d", p)),
    setup = {
      fit <- sparse_fit(.(p))
      pcor <- partial_cor(fit)
    },
    ours = plot(fit),
    peers = alist("qgraph::qgraph" = qgraph::qgraph(pcor, layout = "spring"))
  )))
}

print_job <- function(rows) {
  eval(bquote(job(
    .(sprintf("print a table, %d rows", rows)),
    setup = {
      table <- long_table(.(rows))
      tibble <- tibble::as_tibble(table)
    },
    ours = print(table),
    peers = alist("tibble::print" = print(tibble, n = 20))
  )))
}

c(
  lapply(c(5L, 30L, 200L, 1000L), plot_job),
  list(job(
    "plot of a fit, p = 3000",
    setup = {
      ends <- graph_edges(3000, "random", 3)
      graph <- data.frame(from = paste0("V", ends[, 1]), to = paste0("V", ends[, 2]))
      fit <- ggm_fit(matrix(stats::rnorm(200 * 3000), 200), graph)
    },
    ours = plot(fit)
  )),
  lapply(c(10L, 1000L, 1000000L), print_job),
  list(job(
    "knit a table, 20 rows",
    setup = {
      table <- long_table(20)
      plain <- as.data.frame(table)
      knitr::opts_knit$set(out.format = "markdown")
    },
    ours = knitr::knit_print(table),
    peers = alist("knitr::kable" = knitr::kable(plain, digits = 3))
  ))
)
