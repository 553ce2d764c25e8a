# Rows in time order. bench/studies/time-peer.R times graphicalVAR(), which is too slow for here.

ar_rows <- function(p, n) {
  data <- gaussian_model(p, n)$data
  data[] <- lapply(data, function(x) c(stats::filter(x, 0.5, "recursive")))
  data
}

list(
  for_each(
    data.frame(p = 20, n = 50000),
    setup = x <- ar_rows(p, n),
    job(
      "ggm_select of one series, {n} x {p}", x <- dep_data(x, time = TRUE), ggm_select(x),
      growth = grows(n = n / 10, by = 10)
    ),
    job(
      "ggm_select of series of 25 rows, {n} x {p}",
      x <- dep_data(cbind(x, id = (seq_len(n) - 1) %/% 25), cluster = "id", time = TRUE),
      ggm_select(x), growth = grows(n = n / 10, by = 10)
    )
  ),
  job(
    "ggm_select of 452 stocks in time order",
    {
      utils::data("stockdata", package = "huge", envir = environment())
      x <- stats::ts(stockdata$data)
    },
    ggm_select(x),
    alist(`ggm_select of the returns` = ggm_select(dep_data(diff(log(x))))),
    target = 0.5
  )
)
