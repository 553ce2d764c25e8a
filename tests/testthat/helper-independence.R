# The share of `times` data sets in which dep_test() rejects at 5%. `draw()` returns a list of x, y
# and the given variables.
rejection_rate <- function(draw, method = "auto", times = 600) {
  p_values <- replicate(times, {
    columns <- draw()
    dep_test(columns[[1]], columns[[2]], columns[-(1:2)], method = method)$p.value
  })
  mean(p_values <= 0.05)
}

expect_level <- function(draw, method = "auto", times = 600) {
  rate <- rejection_rate(draw, method, times)
  testthat::expect_gte(rate, 0.025)
  testthat::expect_lte(rate, 0.08)
}

random_table <- function(rows, columns, draw = stats::rnorm) {
  list2DF(stats::setNames(replicate(columns, draw(rows), FALSE), paste0("x", seq_len(columns))))
}

# The same table with its rows and columns in another order, and its numbers in other units.
rearranged <- function(data) {
  data[] <- lapply(data, function(x) if (is.numeric(x)) x * sample(c(1e-9, 3.7, 1e9), 1) else x)
  data[sample(nrow(data)), sample(ncol(data))]
}

# The other columns of a table with a row for each pair, whichever way round the pairs are.
by_sorted_pair <- function(pairs) {
  pairs <- data.frame(pairs)
  key <- paste(pmin(pairs$from, pairs$to), pmax(pairs$from, pairs$to))
  as.list(pairs[order(key), setdiff(names(pairs), c("from", "to"))])
}
