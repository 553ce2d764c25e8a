# MIC and mutual information of one pair.

# Code that makes `data`, `x` and `y`: a shape of shaped_pair(), or a variation on the line.
pair_setup <- function(n, shape) {
  pair <- switch(shape,
    unrelated = bquote(data.frame(x = stats::runif(.(n)), y = stats::rnorm(.(n)))),
    noiseless = bquote(shaped_pair(.(n), "line", 0)),
    rounded = bquote(round(shaped_pair(.(n), "line", 0.5), 1)),
    sorted = bquote(list2DF(lapply(shaped_pair(.(n), "line", 0.5), sort))),
    bquote(shaped_pair(.(n), .(shape), 0.5))
  )
  bquote({
    data <- .(pair)
    x <- data$x
    y <- data$y
  })
}

pair_job <- function(name, n, shape, ours, ..., more = NULL) {
  row <- job(paste0(name, ", ", shape, ", n = ", format(n, big.mark = ",", scientific = FALSE)),
             NULL, NULL, ...)
  row$setup <- call("{", pair_setup(n, shape), substitute(more))
  row$ours <- substitute(ours)
  row
}

over <- function(sizes, shapes, make) {
  cases <- expand.grid(shape = shapes, n = sizes, stringsAsFactors = FALSE)
  Map(make, cases$n, cases$shape)
}

textbook_sum <- function(x, y) {
  joint <- proportions(table(x, y))
  sum(joint * log(joint / outer(rowSums(joint), colSums(joint))), na.rm = TRUE)
}

shapes <- c("unrelated", "line", "parabola", "fast sine", "circle", "step", "rounded", "noiseless")
minerva_mic <- alist(`minerva::mine_stat` = minerva::mine_stat(x, y))
fnn_information <- alist(`FNN::mutinfo` = FNN::mutinfo(x, y, k = 3))

c(
  over(c(200, 1000, 5000, 20000), shapes, function(n, shape) {
    pair_job("headline: mic", n, shape, mic(x, y), minerva_mic,
             target = 50, agree = abs(ours - peer) < 1e-10)
  }),
  over(20000, shapes[1:6], function(n, shape) {
    pair_job("headline: mic on 2 threads", n, shape, mic(x, y),
             alist(`one thread` = mic(x, y, threads = 1)),
             target = 1.6, threads = 2, agree = identical(ours, peer))
  }),
  over(20000, c("unrelated", "parabola"), function(n, shape) {
    pair_job("headline: mutual_info, knn", n, shape, mutual_info(x, y), fnn_information,
             target = 50, agree = abs(ours - peer) < 0.04)
  }),
  over(c(23, 63), "line", function(n, shape) {
    pair_job("mic", n, shape, mic(x, y), minerva_mic, agree = abs(ours - peer) < 1e-10)
  }),
  over(c(200, 5000), "line", function(n, shape) {
    pair_job("mic, estimator e", n, shape, mic(x, y, estimator = "e"),
             alist(`minerva::mine_stat` = minerva::mine_stat(x, y, est = "mic_e")),
             agree = abs(ours - peer) < 1e-10)
  }),
  over(c(23, 200, 5000), "fast sine", function(n, shape) {
    pair_job("mic_fit", n, shape, mic_fit(x, y), alist(`minerva::mine` = minerva::mine(x, y)),
             agree = abs(ours$statistics[["tic"]] - peer$TIC) < 1e-9)
  }),
  over(c(30, 1000), "line", function(n, shape) {
    pair_job("mutual_info, knn", n, shape, mutual_info(x, y), fnn_information)
  }),
  over(c(30, 1000, 1e5), "rounded", function(n, shape) {
    pair_job("mutual_info, discrete", n, shape, mutual_info(x, y, method = "discrete"),
             list(`table() and sum()` = as.call(list(textbook_sum, quote(x), quote(y)))),
             agree = all.equal(ours, peer))
  }),
  over(c(30, 1000, 1e5), "line", function(n, shape) {
    pair_job("mutual_info, bins", n, shape, mutual_info(x, y, method = "bins", bins = 10),
             list(`cut(), table() and sum()` = bquote(.(textbook_sum)(cut(x, 10), cut(y, 10)))),
             agree = all.equal(ours, peer))
  }),
  over(c(1e4, 1e5, 1e6), c("line", "rounded", "sorted"), function(n, shape) {
    pair_job("growth: mutual_info, knn", n, shape, mutual_info(x, y))
  }),
  over(c(1e4, 1e5, 1e6), c("line", "rounded"), function(n, shape) {
    pair_job("growth: mutual_info, kde", n, shape, mutual_info(x, y, method = "kde"))
  }),
  over(c(1e3, 1e4, 1e5), "line", function(n, shape) {
    pair_job("growth: mutual_info given one", n, shape, mutual_info(x, y, given),
             more = given <- x + stats::rnorm(length(x)))
  }),
  over(c(1e3, 1e4, 1e5), "line", function(n, shape) {
    pair_job("growth: mutual_info of a category", n, shape, mutual_info(labels, y),
             more = labels <- letters[14 + floor(13 * x)])
  }),
  list(
    pair_job("mic, columns of a data frame", 200, "line", mic("x", "y", data), minerva_mic),
    pair_job("mic, columns of a matrix", 200, "line", mic("x", "y", matrix), minerva_mic,
             more = matrix <- as.matrix(data)),
    pair_job("mutual_info, a table", 1000, "rounded", mutual_info(counts),
             more = counts <- table(x, y)),
    pair_job("print of mic_fit", 1000, "fast sine", print(fit), more = fit <- mic_fit(x, y)),
    pair_job("glance of mic_fit", 1000, "fast sine", glance(fit), more = fit <- mic_fit(x, y)),
    pair_job("tidy of mic_fit", 1000, "fast sine", tidy(fit), more = fit <- mic_fit(x, y)),
    pair_job("plot of mic_fit", 1000, "fast sine", plot(fit), more = fit <- mic_fit(x, y)),
    pair_job("plot of mic_fit", 20000, "fast sine", plot(fit), more = fit <- mic_fit(x, y)),
    pair_job("plot of mic_fit's matrix", 20000, "fast sine", plot(fit, "matrix"),
             more = fit <- mic_fit(x, y))
  )
)
