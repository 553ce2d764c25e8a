# MIC and mutual information of one pair.

# A shape of shaped_pair(), or a variation on the line.
information_pair <- function(n, shape) {
  switch(shape,
    unrelated = data.frame(x = stats::runif(n), y = stats::rnorm(n)),
    noiseless = shaped_pair(n, "line", 0),
    rounded = round(shaped_pair(n, "line", 0.5), 1),
    sorted = list2DF(lapply(shaped_pair(n, "line", 0.5), sort)),
    shaped_pair(n, shape, 0.5)
  )
}

# The jobs in `...` for every size and shape, with `data`, `x` and `y` made.
for_pairs <- function(n, shape, ...) {
  cases <- expand.grid(shape = shape, n = n, stringsAsFactors = FALSE)
  for_each(cases, ..., setup = {
    data <- information_pair(n, shape)
    x <- data$x
    y <- data$y
  })
}

textbook_sum <- function(counts) {
  joint <- counts / sum(counts)
  sum(joint * log(joint / outer(rowSums(joint), colSums(joint))), na.rm = TRUE)
}

kernel_sum <- function(x, y) {
  n <- length(x)
  weights <- lapply(list(x, y), function(values) {
    scores <- stats::qnorm(rank(values) / (n + 1)) / (0.6 * n^(-1 / 6))
    `diag<-`(exp(-outer(scores, scores, "-")^2 / 2), 0)
  })
  margins <- rowSums(weights[[1]]) * rowSums(weights[[2]])
  mean(log((n - 1) * rowSums(weights[[1]] * weights[[2]]) / margins))
}

entropy_within <- function(labels, y) {
  entropy <- function(values) FNN::entropy(values, k = min(3, length(values) - 1))[1]
  groups <- Filter(function(group) length(group) > 1, split(y, labels))
  entropy(y) - stats::weighted.mean(vapply(groups, entropy, 0), lengths(groups))
}

shapes <- c("unrelated", "line", "parabola", "fast sine", "circle", "step", "rounded", "noiseless")
minerva_mic <- alist(`minerva::mine_stat` = minerva::mine_stat(x, y))
minerva_columns <- alist(`minerva::mine_stat` = minerva::mine_stat(data[["x"]], data[["y"]]))
fnn_information <- alist(`FNN::mutinfo` = FNN::mutinfo(x, y, k = 3))
base_discrete <- alist(`table() and sum()` = textbook_sum(table(x, y)))
same_mic <- function(ours, peer) abs(ours - peer) < 1e-11
tenth <- function(n) grows(n = n / 10, by = 10 * log(n) / log(n / 10))

list(
  for_pairs(
    c(200, 1000, 5000, 20000), shapes,
    job("headline: mic, {shape}, n = {n}", NULL, mic(x, y), minerva_mic,
        target = 50, agree = same_mic(ours, peer))
  ),
  for_pairs(
    20000, shapes[1:6],
    job("headline: mic on 2 threads, {shape}, n = {n}", NULL, mic(x, y),
        alist(`one thread` = mic(x, y, threads = 1)),
        target = 1.6, threads = 2, agree = identical(ours, peer))
  ),
  for_pairs(
    20000, c("unrelated", "parabola"),
    job("headline: mutual_info, knn, {shape}, n = {n}", NULL, mutual_info(x, y), fnn_information,
        target = 50, agree = abs(ours - peer) < 0.04)
  ),
  for_pairs(
    c(23, 63), c("line", "rounded", "sorted"),
    job("mic, {shape}, n = {n}", NULL, mic(x, y), minerva_mic, agree = same_mic(ours, peer))
  ),
  for_pairs(
    c(23, 200), "line",
    job("mic, columns of a data frame, {shape}, n = {n}", NULL, mic("x", "y", data),
        minerva_columns, agree = same_mic(ours, peer)),
    job("mic, columns of a tibble, {shape}, n = {n}", data <- tibble::as_tibble(data),
        mic("x", "y", data), minerva_columns),
    job("mic, columns of a matrix, {shape}, n = {n}", data <- as.matrix(data), mic("x", "y", data),
        alist(`minerva::mine_stat` = minerva::mine_stat(data[, "x"], data[, "y"])))
  ),
  for_pairs(
    c(200, 5000), "line",
    job("mic, estimator e, {shape}, n = {n}", NULL, mic(x, y, estimator = "e"),
        alist(`minerva::mine_stat` = minerva::mine_stat(x, y, est = "mic_e")),
        agree = same_mic(ours, peer))
  ),
  for_pairs(
    c(23, 200, 5000), c("fast sine", "rounded"),
    job("mic_fit, {shape}, n = {n}", NULL, mic_fit(x, y),
        alist(`minerva::mine` = minerva::mine(x, y)),
        agree = abs(ours$statistics[["tic"]] - peer$TIC) < 1e-9)
  ),
  for_pairs(
    c(30, 1000), c("line", "rounded", "sorted"),
    job("mutual_info, knn, {shape}, n = {n}", NULL, mutual_info(x, y), fnn_information)
  ),
  for_pairs(
    c(30, 1000), "line",
    job("mutual_info, columns of a data frame, {shape}, n = {n}", NULL,
        mutual_info("x", "y", data = data),
        alist(`FNN::mutinfo` = FNN::mutinfo(data[["x"]], data[["y"]], k = 3))),
    job("mutual_info, kde, {shape}, n = {n}", NULL, mutual_info(x, y, method = "kde"),
        alist(`outer() and rowSums()` = kernel_sum(x, y))),
    job("mutual_info given one, {shape}, n = {n}", given <- x + stats::rnorm(n),
        mutual_info(x, y, given),
        alist(`FNN::mutinfo` = FNN::mutinfo(x, cbind(y, given), 3) - FNN::mutinfo(x, given, 3))),
    job("mutual_info of a category, {shape}, n = {n}", labels <- letters[4 + floor(3 * x)],
        mutual_info(labels, y), alist(`FNN::entropy` = entropy_within(labels, y)))
  ),
  for_pairs(
    c(30, 1000, 1e5), "rounded",
    job("mutual_info, discrete, {shape}, n = {n}", NULL, mutual_info(x, y, method = "discrete"),
        base_discrete, agree = all.equal(ours, peer)),
    job("mutual_info, discrete, factors, n = {n}", {
      x <- factor(round(2 * x))
      y <- factor(round(2 * y))
    }, mutual_info(x, y, method = "discrete"), c(base_discrete, alist(
      `bnlearn::ci.test` = bnlearn::ci.test(x, y, test = "mi")$statistic[[1]] / (2 * n)
    )), agree = all.equal(ours, peer))
  ),
  for_pairs(
    c(30, 1000, 1e5), "line",
    job("mutual_info, bins, {shape}, n = {n}", NULL, mutual_info(x, y, method = "bins", bins = 10),
        alist(`cut(), table() and sum()` = textbook_sum(table(cut(x, 10), cut(y, 10)))),
        agree = all.equal(ours, peer))
  ),
  for_pairs(
    c(1e4, 1e5, 1e6), c("line", "rounded", "sorted"),
    job("growth: mutual_info, knn, {shape}, n = {n}", NULL, mutual_info(x, y), growth = tenth(n))
  ),
  for_pairs(
    c(1e4, 1e5, 1e6), c("line", "rounded"),
    job("growth: mutual_info, kde, {shape}, n = {n}", NULL, mutual_info(x, y, method = "kde"),
        growth = tenth(n))
  ),
  for_pairs(
    c(1e4, 1e5), "line",
    job("growth: mutual_info given one, {shape}, n = {n}", given <- x + stats::rnorm(n),
        mutual_info(x, y, given), growth = tenth(n))
  ),
  for_pairs(
    c(1e3, 1e4, 1e5), "line",
    job("growth: mutual_info of a category, {shape}, n = {n}",
        labels <- letters[14 + floor(13 * x)], mutual_info(labels, y), growth = tenth(n))
  )
)
