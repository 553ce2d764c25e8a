mixed_table <- function() {
  withr::local_seed(1)
  x <- rnorm(80)
  data.frame(
    x, curve = replace(x^2 + rnorm(80, sd = 0.3), 1:7, NA), rounded = round(x + rnorm(80)),
    flag = runif(80) < 0.4, group = sample(c("a", "b", "c", NA), 80, TRUE), noise = runif(80)
  )
}

# Applies `measure` to the complete rows of each pair of a scan.
by_pair <- function(scan, data, measure) {
  unlist(Map(function(from, to) {
    pair <- na.omit(data[c(from, to)])
    unname(measure(pair[[1]], pair[[2]]))
  }, scan$from, scan$to), use.names = FALSE)
}

test_that("each measure is that of its own function", {
  data <- mixed_table()[-5]
  scan <- dep_scan(data)
  expect_named(
    scan,
    c("from", "to", "n", "pearson", "spearman", "mi", "mic", "p_value", "p_adjusted", "pattern")
  )
  expect_setequal(paste(scan$from, scan$to), combn(names(data), 2, paste, collapse = " "))
  expect_identical(scan$n, by_pair(scan, data, function(x, y) length(x)))
  expect_equal(scan$pearson, by_pair(scan, data, cor))
  expect_equal(scan$spearman, by_pair(scan, data, function(x, y) cor(x, y, method = "spearman")))
  expect_equal(scan$mi, by_pair(scan, data, mutual_info))
  expect_equal(scan$mic, by_pair(scan, data, mic))
  expect_equal(scan$p_value, by_pair(scan, data, function(x, y) dep_test(x, y)$p.value))
  expect_equal(scan$p_adjusted, p.adjust(scan$p_value, "BH"))
  expect_false(is.unsorted(scan$p_value))
})

test_that("distance correlation is that of the double-centred distances", {
  data <- mixed_table()[-5]
  centred <- function(x) scale(t(scale(as.matrix(dist(x)), scale = FALSE)), scale = FALSE)
  expected <- function(x, y) sqrt(cor(c(centred(x)), c(centred(y))))
  scan <- dep_scan(data, measures = "dcor", test = FALSE)
  expect_equal(scan$dcor, by_pair(scan, data, expected))
  expect_false(is.unsorted(-scan$dcor))
})

test_that("xi is the mean of Chatterjee's formula over all ways to break ties", {
  xi <- function(x, y, breaker) {
    y <- y[order(x, breaker)]
    above <- rank(-y, ties.method = "max")
    steps <- sum(abs(diff(rank(y, ties.method = "max"))))
    1 - length(y) * steps / (2 * sum(above * (length(y) - above)))
  }
  orders <- as.matrix(expand.grid(rep(list(1:6), 6)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  mean_xi <- function(x, y) mean(apply(orders, 1, xi, x = x, y = y))
  data <- data.frame(a = c(1, 1, 1, 2, 2, 3), b = c(5, 2, 2, 7, 3, 7), c = c(3, 1, 2, 6, 4, 5))
  scan <- dep_scan(data, measures = "xi", test = FALSE)
  expect_equal(scan$xi, by_pair(scan, data, function(x, y) max(mean_xi(x, y), mean_xi(y, x))))
})

test_that("a measure that does not apply is NA", {
  data <- cbind(mixed_table(), empty = NA, constant = 1)
  scan <- dep_scan(data, target = "x", measures = scan_measures)
  row <- function(name) unlist(scan[scan$to == name, c(scan_measures, "p_value", "p_adjusted")])
  expect_named(which(!is.na(row("group"))), c("mi", "p_value", "p_adjusted"))
  expect_true(all(is.na(row("empty"))))
  expect_identical(row("constant")[c("pearson", "p_value")], c(pearson = NA_real_, p_value = NA))
  expect_setequal(tail(scan$to, 2), c("empty", "constant"))
})

test_that("a target ranks the other columns, wherever it stands", {
  data <- mixed_table()
  whole <- dep_scan(data)
  for (target in names(data)) {
    scan <- dep_scan(data, target)
    expect_identical(unique(scan$from), target)
    expect_setequal(scan$to, setdiff(names(data), target))
    expect_equal(scan$p_value, whole$p_value[whole$from == target | whole$to == target])
  }
})

test_that("order follows size, then the columns, and survives p-values that underflow", {
  x <- as.double(1:9)
  scan <- dep_scan(data.frame(a = x^2, b = x, c = -x, d = x), measures = "pearson", test = FALSE)
  expect_identical(paste0(scan$from, scan$to), c("bc", "bd", "cd", "ab", "ac", "ad"))

  withr::local_seed(1)
  x <- rnorm(5000)
  data <- data.frame(x, far = x + rnorm(5000, sd = 0.5), near = x + rnorm(5000, sd = 0.2))
  expect_identical(dep_scan(data, "x", NULL)$to, c("near", "far"))
})

test_that("p-values of unrelated columns are uniform into the tail, tied or not", {
  withr::local_seed(1)
  for (draw in list(rnorm, function(n) sample(5, n, TRUE), function(n) rpois(n, 0.7))) {
    p_values <- dep_scan(random_table(100, 500, draw), measures = NULL)$p_value
    for (level in c(0.5, 0.05, 1e-3)) {
      expect_equal(mean(p_values <= level) / level, 1, tolerance = 0.25)
    }
    expect_lte(sum(p_values <= 1e-5), 5)
  }
})

test_that("four shapes are found among 10,000 unrelated pairs", {
  withr::local_seed(1)
  data <- random_table(300, 142, function(n) runif(n, -1, 1))
  signals <- with(data, list(x1, x2^2, sign(rnorm(300)) * sqrt(1 - x3^2), sin(8 * pi * x4)))
  data[5:8] <- lapply(signals, function(signal) signal + rnorm(300, sd = 0.3 * sd(signal)))
  scan <- dep_scan(data, measures = NULL, p_adjust = "holm")
  found <- scan[scan$p_adjusted <= 0.05, ]
  expect_setequal(paste(found$from, found$to), paste0("x", 1:4, " x", 5:8))
})

test_that("names are kept, and a matrix gives the scan of its data frame", {
  data <- stats::setNames(mtcars[c(1, 6, 7)], c("{x}", "2nd Q", japanese_names[1]))
  scan <- dep_scan(data)
  expect_setequal(c(scan$from, scan$to), names(data))
  expect_equal(data.frame(dep_scan(as.matrix(data))), data.frame(scan))
})

test_that("as.igraph() keeps every column and the significant pairs", {
  scan <- dep_scan(mixed_table())
  graph <- igraph::as.igraph(scan)
  expect_identical(igraph::V(graph)$name, names(mixed_table()))
  expect_identical(igraph::E(graph)$mic, scan$mic[scan$p_adjusted <= 0.05])
  expect_true(igraph::are_adjacent(graph, "x", "curve"))
  expect_equal(igraph::ecount(igraph::as.igraph(scan, alpha = 0)), 0)
  expect_error(igraph::as.igraph(dep_scan(cars, test = FALSE)), class = "condep_error_no_test")
})

test_that("bad input is refused by its cause", {
  refused <- function(code, class) expect_error(code, class = paste0("condep_error_", class))
  refused(dep_scan(cars[1]), "too_few_columns")
  refused(dep_scan(cars, "sped"), "unknown_name")
  refused(dep_scan(cars, measures = "kendall"), "unknown_name")
  refused(dep_scan(cars, measures = NULL, test = FALSE), "argument")
  refused(dep_scan(cor(mtcars)), "needs_rows")
  refused(dep_scan(matrix(0, 2, 20000)), "limit")
})

test_that("a scan prints its verdict and its first rows", {
  expect_snapshot({
    dep_scan(airquality, measures = c("spearman", "mic"))
    dep_scan(cbind(iris, empty = NA), "Species", "mi")
    dep_scan(trees, test = FALSE)
    dep_scan(airquality, measures = NULL)[14:15, ]
  })
})

test_that("a long scan is in the order that order() gives, on one thread or two", {
  withr::local_seed(1)
  # With few rows, most pairs tie with others.
  data <- matrix(rnorm(7 * 1300), 7, dimnames = list(NULL, paste0("v", 1:1300)))
  correlations <- cor(data, method = "spearman")
  pairs <- which(lower.tri(correlations), arr.ind = TRUE)
  pairs <- pairs[order(-round(abs(correlations[pairs]), 9)), ]
  for (threads in 1:2) {
    scan <- dep_scan(data, measures = "spearman", test = FALSE, threads = threads)
    expect_true(identical(scan$from, colnames(data)[pairs[, 2]]))
    expect_true(identical(scan$to, colnames(data)[pairs[, 1]]))
    expect_lt(max(abs(scan$spearman - correlations[pairs])), 1e-12)
  }
})

test_that("no measure depends on the order of rows and columns, or on units", {
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  for (data in list(MASS::Boston, MASS::survey, mtcars)) {
    scan <- function(data) by_sorted_pair(dep_scan(data, measures = scan_measures))
    expect_equal(scan(rearranged(data)), scan(data))
  }
})
