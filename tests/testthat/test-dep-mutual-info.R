# The estimator straight from its definition, with every distance written out.
brute_force_knn <- function(x, y, given = list(), k = 3) {
  apart <- function(column) {
    if (is.character(column)) {
      return(ifelse(outer(column, column, "=="), 0, Inf))
    }
    abs(outer(rank(column), rank(column), "-"))
  }
  in_given <- Reduce(pmax, lapply(given, apart), 0 * diag(length(x)))
  in_x <- pmax(in_given, apart(x))
  in_y <- pmax(in_given, apart(y))
  joint <- pmax(in_x, in_y)
  radius <- apply(joint, 1, function(distances) {
    others <- sort(distances)[1 + seq_len(k)]
    if (is.finite(others[1])) max(others[is.finite(others)]) else Inf
  })
  term <- function(distances) digamma(rowSums(distances < radius | distances == 0))
  max(mean(term(joint) + term(in_given) - term(in_x) - term(in_y)), 0)
}

direct_kde <- function(x, y) {
  n <- length(x)
  kernel <- function(column) {
    scores <- qnorm(rank(column) / (n + 1)) / (0.6 * n^(-1 / 6))
    exp(-outer(scores, scores, "-")^2 / 2) - diag(n)
  }
  expected <- rowSums(kernel(x)) * rowSums(kernel(y)) / (n - 1)
  mean(log((rowSums(kernel(x) * kernel(y)) + 0.25) / (expected + 0.25 / (1 + expected))))
}

test_that("knn equals its definition on ties, categories and given variables", {
  withr::local_seed(1)
  draw <- function(cause) {
    noisy <- cause + rnorm(length(cause), sd = 0.5)
    switch(sample(5, 1),
      noisy, round(noisy), round(4 * noisy), pmax(noisy, 0), paste("level", round(2 * noisy))
    )
  }
  for (trial in 1:120) {
    cause <- rnorm(sample(c(40, 90, 200), 1))
    x <- draw(cause)
    y <- draw(cause)
    given <- replicate(sample(0:2, 1), draw(rnorm(length(cause))), simplify = FALSE)
    k <- sample(c(1, 3, 3, 7), 1)
    expect_equal(mutual_info(x, y, given, method = "knn", k = k), brute_force_knn(x, y, given, k))
  }
})

test_that("the default is within 0.04 nats of closed forms at 4,000 rows", {
  withr::local_seed(2)
  n <- 4000
  expect_near <- function(truth, estimate) {
    expect_lt(abs(mean(replicate(5, estimate())) - truth), 0.04)
  }
  of_normal <- function(r, change = identity) {
    function() do.call(mutual_info, lapply(normal_pair(n, r), change))
  }
  expect_near(normal_information(0.5), of_normal(0.5))
  expect_near(normal_information(0.95), of_normal(0.95, exp))
  expect_near(normal_information(0.7), of_normal(0.7, function(x) round(x, 1)))
  # Two normal variables have the same sign with probability 1/2 + asin(r) / pi.
  same <- 0.5 + asin(0.7) / pi
  expect_near(log(2) - entropy_of(c(same, 1 - same)), of_normal(0.7, function(x) x > 0))
  expect_near(entropy_of(dpois(0:100, 20)), function() {
    counts <- rpois(n, 20)
    allow_copies(mutual_info(counts, counts))
  })
  expect_near(log(2), function() {
    present <- rbinom(n, 1, 0.5)
    mutual_info(present * rexp(n), present * rexp(n))
  })
  # Gao and others (2017): y is uniform on [x, x + 2] for x in 0 to 4.
  expect_near(log(5) - 0.8 * log(2), function() {
    x <- sample(0:4, n, TRUE)
    mutual_info(letters[x + 1], runif(n, x, x + 2))
  })
  expect_near(log(26), function() {
    labels <- sample(letters, n, TRUE)
    allow_copies(mutual_info(labels, toupper(labels)))
  })
})

test_that("the default averages under 0.1 on 60 independent rows", {
  withr::local_seed(3)
  columns <- list(
    function() rnorm(60), function() round(rnorm(60), 1), function() rpois(60, 5),
    function() pmax(rnorm(60), 0), function() sample(5, 60, TRUE),
    function() sample(letters[1:12], 60, TRUE)
  )
  for (x in columns) {
    for (y in columns) expect_lt(mean(replicate(40, mutual_info(x(), y()))), 0.1)
  }
})

test_that("given removes a common cause and keeps a direct link", {
  withr::local_seed(4)
  cause <- runif(3000, -2, 2)
  noise <- normal_pair(3000, 0.7)
  x <- cause^2 + noise$x
  for (method in c("auto", "kde")) {
    unlinked <- cause^2 + rnorm(3000)
    expect_gt(mutual_info(x, unlinked, method = method), 0.15)
    expect_lt(mutual_info(x, unlinked, cause, method = method), 0.04)
    linked <- mutual_info(x, cause^2 + noise$y, cause, method = method)
    expect_lt(abs(linked - normal_information(0.7)), 0.06)
  }
})

test_that("discrete is the textbook sum, stratum by stratum", {
  expect_equal(mutual_info(c(0, 0, 1, 1), c(0, 0, 1, 1), method = "discrete", base = 2), 1)
  strata <- split(mtcars, mtcars[c("am", "vs")])
  within <- vapply(strata, function(rows) textbook_information(table(rows$gear, rows$carb)), 0)
  expect_equal(
    mutual_info("gear", "carb", c("am", "vs"), mtcars, method = "discrete"),
    weighted.mean(within, vapply(strata, nrow, 0))
  )
  # Each of two fair coins says nothing about their sum modulo 2, until the other is known.
  coins <- expand.grid(a = 0:1, b = 0:1)
  expect_identical(mutual_info(coins$a, xor(coins$a, coins$b), method = "discrete"), 0)
  expect_equal(mutual_info(coins$a, xor(coins$a, coins$b), coins$b, method = "discrete"), log(2))
})

test_that("on a full table the default takes away the mean under independence", {
  withr::local_seed(5)
  counts <- matrix(c(30, 8, 5, 9, 25, 7, 4, 6, 16), 3)
  shuffled <- vapply(r2dtable(5000, rowSums(counts), colSums(counts)), textbook_information, 0)
  expect_equal(textbook_information(counts) - mutual_info(counts), mean(shuffled), tolerance = 0.04)
  # Twice the sum of a large table is chi-square, here with 4 degrees of freedom.
  large <- counts * 1e5
  chance <- textbook_information(large) - mutual_info(large)
  expect_equal(2 * sum(large) * chance, 4, tolerance = 1e-4)
})

test_that("a table gives what its rows give, and probabilities the exact sum", {
  counts <- table(mtcars$cyl, mtcars$gear)
  expect_equal(mutual_info(counts), mutual_info(mtcars$cyl, mtcars$gear))
  expect_equal(mutual_info(counts, method = "discrete"), textbook_information(counts))
  expect_equal(mutual_info(unclass(counts) / 32), textbook_information(counts))
  expect_equal(mutual_info(counts * 100 / 32), textbook_information(counts))
  expect_equal(mutual_info(rbind(cbind(counts, 0), 0)), mutual_info(counts))
  # Cover and Thomas, example 2.2.1.
  joint <- rbind(c(4, 2, 1, 1), c(2, 4, 1, 1), c(2, 2, 2, 2), c(8, 0, 0, 0)) / 32
  expect_equal(mutual_info(joint, base = 2), 3 / 8)
  expect_identical(mutual_info(0 * counts), NA_real_)
})

test_that("counts too large to add up exactly are taken as proportions", {
  expect_equal(mutual_info(diag(2) * 1e308), log(2))
  expect_equal(mutual_info(matrix(c(1e17, 2, 1, 1), 2)), 0)
})

test_that("what is not a table of counts is refused", {
  for (x in list(Titanic, as.matrix(iris), as.matrix(iris[1:2]), -diag(2), NA * diag(2))) {
    expect_error(mutual_info(x), class = "condep_error_not_a_table")
  }
  expect_error(mutual_info(diag(2), method = "knn"), class = "condep_error_argument")
})

test_that("bins are of equal width, with the maximum in the last", {
  x <- seq(-10, 10, length.out = 15)
  expect_equal(mutual_info(x, plogis(x), method = "bins", bins = 20), 1.635, tolerance = 1e-3)
  withr::local_seed(6)
  pair <- normal_pair(1000, 0.6)
  cuts <- lapply(pair, function(values) {
    edges <- seq(min(values), max(values), length.out = 11)
    cut(values, edges, right = FALSE, include.lowest = TRUE)
  })
  expect_equal(mutual_info(pair$x, pair$y, method = "bins"), textbook_information(table(cuts)))
})

test_that("kde on a grid agrees with the sums written out", {
  withr::local_seed(7)
  for (n in c(30, 1000)) {
    pair <- normal_pair(n, 0.8)
    pair$y <- round(pair$y, 1)
    expect_lt(abs(mutual_info(pair$x, pair$y, method = "kde") - direct_kde(pair$x, pair$y)), 0.002)
  }
})

test_that("no method depends on units, row order, argument order or threads", {
  withr::local_seed(8)
  x <- sample(0:20, 50000, TRUE)
  y <- round(x + rnorm(50000, sd = 3), 1)
  rows <- sample(50000)
  seed <- .Random.seed
  for (method in information_methods) {
    estimate <- function(x, y, ...) {
      mutual_info(x, y, method = method, bins = if (method == "bins") 10, ...)
    }
    expected <- estimate(x, y, threads = 1)
    expect_equal(estimate(x * 1e-9, y * 1e9), expected)
    expect_equal(estimate(x / 10 + 1e9, y), expected)
    expect_equal(estimate(y[rows], x[rows]), expected)
    expect_identical(estimate(x, y, threads = 2), expected)
  }
  expect_identical(.Random.seed, seed)
})

test_that("missing rows are left out, too few give NA, and a constant gives 0", {
  complete <- na.omit(airquality)
  for (method in information_methods) {
    expect_equal(
      mutual_info("Ozone", "Temp", "Solar.R", airquality, method = method),
      mutual_info("Ozone", "Temp", "Solar.R", complete, method = method)
    )
    expect_identical(mutual_info(1:30, rep(NA, 30), method = method), NA_real_)
    expect_identical(mutual_info(1, 2, method = method), NA_real_)
    expect_identical(mutual_info(complete$Wind, rep(7, 111), method = method), 0)
  }
  expect_identical(mutual_info(1:3, 1:3), NA_real_)
})

test_that("a long sample of rounded values has the information of its table", {
  withr::local_seed(9)
  pair <- lapply(normal_pair(30000, 0.87), round, 1)
  expect_lt(abs(mutual_info(pair$x, pair$y) + log(1 - 0.87^2) / 2), 0.025)
})

test_that("values that repeat by design are levels", {
  design <- rep(1:100, 20)
  expect_silent(found <- mutual_info(design, design %% 7))
  expect_equal(found, log(7), tolerance = 0.02)
  state <- rep(1:50, 20)
  found <- allow_copies(mutual_info(state.name[state], state.area[state]))
  expect_equal(found, log(50), tolerance = 0.01)
  for (data in list(mtcars, iris, quakes, ChickWeight, npk)) {
    of_pair <- function(pair) mutual_info(pair[1], pair[2], data = data)
    expect_silent(utils::combn(names(data), 2, of_pair))
  }
})

test_that("settings that are wrong, or that the method would ignore, are refused", {
  x <- 1:10
  expect_snapshot(error = TRUE, mutual_info(x, x, bins = 5))
  expect_error(mutual_info(x, x, method = "kde", k = 5), "`k`", class = "condep_error_argument")
  expect_error(mutual_info(x, x, method = "bins", bins = 1), class = "condep_error_argument")
  expect_error(mutual_info(x, x, k = 2.5), class = "condep_error_argument")
  expect_error(mutual_info(x, x, base = 1), class = "condep_error_argument")
  expect_error(mutual_info(x, x, method = "ksg"), class = "condep_error_argument")
  expect_error(mutual_info(x, x, k = 5000), class = "condep_error_limit")
  many <- as.double(1:40000)
  given <- cbind(many, many)
  expect_error(mutual_info(many, many, given, method = "kde"), class = "condep_error_limit")
})

test_that("a matrix of whole observations is not taken for counts", {
  expect_error(mutual_info(as.matrix(cars)), "observations", class = "condep_error_not_a_table")
  counts <- cbind(rep(1:0, 6), rep(0:1, 6))
  expect_equal(mutual_info(as.table(counts), method = "discrete"), log(2))
  expect_equal(mutual_info(proportions(counts)), log(2))
})

test_that("factors and logicals give the same as the numbers that they stand for", {
  withr::local_seed(31)
  for (trial in 1:60) {
    n <- sample(c(2, 3, 8, 40, 500), 1)
    x <- sample(sample(9, 1), n, TRUE)
    y <- replace(x %% 3 + sample(0:1, n, TRUE) > 1, stats::runif(n) < 0.1, NA)
    for (method in c("auto", "discrete")) {
      expect_equal(
        mutual_info(ordered(x), y, method = method), mutual_info(x, y + 0, method = method)
      )
    }
  }
})

test_that("threads do not change a search among many rows", {
  withr::local_seed(32)
  given <- stats::rnorm(25000)
  x <- round(given + stats::rnorm(25000), 1)
  y <- x + stats::rnorm(25000)
  expect_identical(mutual_info(x, y, threads = 2), mutual_info(x, y, threads = 1))
  expect_identical(mutual_info(x, y, given, threads = 2), mutual_info(x, y, given, threads = 1))
})

test_that("on tied real data, order and units do not matter", {
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  for (data in list(MASS::Boston, MASS::survey, mtcars)) {
    for (method in rep(information_methods, 4)) {
      names <- sample(names(data), sample(2:5, 1))
      given <- names[-(1:2)]
      expect_equal(
        mutual_info(names[2], names[1], rev(given), rearranged(data), method),
        mutual_info(names[1], names[2], given, data, method)
      )
    }
  }
})
