test_that("complete data give base R's correlations, whatever the shape", {
  set.seed(1)
  for (shape in list(c(3, 2), c(63, 5), c(10, 41), c(1100, 75), c(70001, 9))) {
    x <- round(chain_rows(shape[1], shape[2]), 2)
    moments <- as_moments(x)
    expect_equal(moments$cor, stats::cor(x), tolerance = 1e-12)
    expect_equal(moments$mean, colMeans(x))
    expect_equal(moments$sd, apply(x, 2, stats::sd))
    expect_null(moments$pair_n)
    ranks <- apply(x, 2, rank)
    expect_equal(as_moments(x, cor = "spearman")$cor, stats::cor(ranks), tolerance = 1e-12)
    scores <- stats::qnorm(ranks / (nrow(x) + 1))
    expect_equal(as_moments(x, cor = "normal_scores")$cor, stats::cor(scores), tolerance = 1e-12)
  }
})

test_that("units, row order, column order and threads do not matter", {
  set.seed(2)
  x <- chain_rows(400, 6)
  x[, 4:6] <- cut_into_items(x[, 4:6], c(0.3, 0.6, 0.8))
  for (data in list(x, with_holes(x, 0.1))) {
    rescaled <- t(t(data) * c(1e-200, 1e200, 1, 1e-9, 1e9, 1) + c(0, 0, 1e9, 0, 0, 1e9))
    for (cor in cor_methods) {
      expected <- as_moments(data, cor = cor)
      for (same in list(rescaled, data[400:1, 6:1])) {
        moments <- as_moments(same, cor = cor)
        expect_equal(moments$cor[colnames(x), colnames(x)], expected$cor, tolerance = 1e-6)
        expect_equal(moments$pair_n[colnames(x), colnames(x)], expected$pair_n, tolerance = 1e-5)
      }
    }
  }
  large <- with_holes(cut_into_items(chain_rows(2000, 80), 1:4 / 5), 0.05)
  for (cor in cor_methods) {
    expect_identical(
      as_moments(large, cor = cor, control = run_control(1)),
      as_moments(large, cor = cor, control = run_control(2))
    )
  }
})

test_that("EM gives the closed-form estimate when one column has the gaps", {
  set.seed(3)
  x <- chain_rows(200, 2)
  x[x[, 1] > 0.2, 2] <- NA
  line <- stats::lm(V2 ~ V1, as.data.frame(x))
  slope <- stats::coef(line)[[2]]
  first <- mean((x[, 1] - mean(x[, 1]))^2)
  second <- mean(stats::resid(line)^2) + slope^2 * first
  moments <- as_moments(x)
  expect_equal(moments$cor[1, 2], slope * sqrt(first / second), tolerance = 1e-7)
  expect_equal(moments$mean[[2]], sum(stats::coef(line) * c(1, mean(x[, 1]))), tolerance = 1e-7)
  expect_equal(moments$sd[[2]], sqrt(second * 200 / 199), tolerance = 1e-7)
})

test_that("EM agrees with lavaan's full-information estimate", {
  skip_if_not_installed("lavaan")
  set.seed(4)
  for (x in list(as.data.frame(scale(airquality)), with_holes(chain_rows(300, 8), 0.35))) {
    peer <- suppressWarnings(lavaan::lavCor(as.data.frame(x), missing = "fiml"))
    expect_lt(max(abs(as_moments(x)$cor - unclass(peer))), 1e-4)
  }
})

test_that("EM solves the likelihood equations when rows lack most of their values", {
  set.seed(8)
  x <- chain_rows(900, 20)
  x <- rbind(with_holes(x[1:400, ], 0.7), with_holes(x[401:900, ], 0.05))
  moments <- as_moments(x)
  covariance <- moments$cor * tcrossprod(moments$sd) * (moments$n - 1) / moments$n
  gradient <- 0 * covariance
  for (row in asplit(sweep(x, 2, moments$mean), 1)) {
    seen <- which(!is.na(row))
    if (length(seen) == 0) next
    precision <- solve(covariance[seen, seen])
    gradient[seen, seen] <- gradient[seen, seen] + tcrossprod(precision %*% row[seen]) - precision
  }
  expect_lt(max(abs(gradient)) / moments$n, 1e-7)
})

test_that("EM stays exact on nearly collinear columns", {
  set.seed(5)
  x <- chain_rows(300, 4)
  x[, 4] <- x[, 1] + x[, 2] + 1e-4 * x[, 4]
  moments <- as_moments(replace(x, 1:5, NA))
  expect_named(moments$notes, c("", "collinear"))
  expect_equal(moments$log_det, as_moments(x)$log_det, tolerance = 0.01)
})

test_that("with too few rows for the likelihood, the estimate is still close and says so", {
  set.seed(6)
  for (shape in list(c(100, 30), c(150, 200))) {
    x <- chain_rows(shape[1], shape[2], r = 0.7)
    neighbours <- cbind(2:shape[2], 2:shape[2] - 1)
    for (cor in c("pearson", "normal_scores", "spearman")) {
      moments <- quiet_moments(with_holes(x, 0.25), cor = cor)
      # Filling in means would give 0.52.
      expect_equal(mean(moments$cor[neighbours]), 0.7, tolerance = 0.07)
      expect_gt(min(eigen(moments$cor, only.values = TRUE)$values), 0)
      expect_match(moments$notes[["shrinkage"]], "too few")
    }
  }
})

test_that("rows are left out only when empty or on request", {
  complete <- as_moments(airquality, missing = "complete")
  expect_equal(complete$cor, stats::cor(airquality, use = "complete.obs"))
  expect_identical(complete$n, 111)
  padded <- quiet_moments(rbind(NA, swiss[1:4], NA))
  expect_equal(padded$cor, stats::cor(swiss[1:4]))
  expect_identical(padded[c("n", "pair_n")], list(n = 47, pair_n = NULL))
})

test_that("a polychoric correlation maximises the likelihood of its table", {
  # Cut at the medians, the share of agreements is 1/2 + asin(rho) / pi.
  for (agree in c(10, 55, 80, 99)) {
    counts <- c(agree, 100 - agree, 100 - agree, agree)
    x <- cbind(rep(c(0, 1, 0, 1), counts), rep(c(0, 0, 1, 1), counts))
    expect_equal(as_moments(x, cor = "polychoric")$cor[1, 2], sin(pi * (agree / 100 - 0.5)))
  }
})

test_that("polychoric and polyserial correlations agree with lavaan", {
  skip_if_not_installed("lavaan")
  set.seed(7)
  for (r in c(-0.5, 0.9)) {
    x <- chain_rows(1500, 6, r)
    x[, 1:2] <- cut_into_items(x[, 1:2], c(0.4, 0.8))
    x[, 3:4] <- cut_into_items(x[, 3:4], c(0.05, 0.3, 0.5, 0.6, 0.9))
    peer <- suppressWarnings(lavaan::lavCor(as.data.frame(x), ordered = colnames(x)[1:4]))
    expect_lt(max(abs(as_moments(x, cor = "polychoric")$cor - unclass(peer))), 1e-5)
  }
})

test_that("an empty cell does not send a polychoric correlation to 1, nor flip its sign", {
  table_cor <- function(counts) {
    x <- cbind(rep(c(0, 1, 0, 1), counts), rep(c(0, 0, 1, 1), counts))
    as_moments(x, cor = "polychoric")$cor[1, 2]
  }
  expect_true(all(findInterval(table_cor(c(60, 20, 0, 20)), c(0.8, 0.99)) == 1))
  expect_true(all(findInterval(table_cor(c(96, 2, 2, 0)), c(-0.3, 0)) == 1))
})

test_that("an indefinite polychoric matrix is repaired, and that is reported", {
  moments <- as_moments(mtcars, cor = "polychoric")
  expect_gt(min(eigen(moments$cor)$values), 0.005)
  expect_identical(unname(diag(moments$cor)), rep(1, 11))
  expect_match(moments$notes[["repair"]], "indefinite")
  expect_match(capture_messages(partial_cor(mtcars, cor = "polychoric")), "repaired", all = FALSE)
})

test_that("a repair raises the small eigenvalues and keeps the rest", {
  set.seed(9)
  x <- cut_into_items(chain_rows(60, 25))
  pairwise <- diag(25)
  pairwise[lower.tri(pairwise)] <- utils::combn(25, 2, function(pair) {
    quiet_moments(x[, pair], cor = "polychoric")$cor[1, 2]
  })
  spectrum <- eigen(pairwise, symmetric = TRUE)
  raised <- spectrum$vectors %*% (pmax(spectrum$values, 0.1) * t(spectrum$vectors))
  moments <- quiet_moments(x, cor = "polychoric")
  expect_lt(max(abs(moments$cor - stats::cov2cor(raised))), 1e-3)
  expect_match(moments$notes[["repair"]], sprintf("%.2g", min(spectrum$values)), fixed = TRUE)
})

test_that("columns without correlations are refused by name", {
  for (cor in cor_methods) {
    expect_refused(as_moments(cbind(swiss, `{k}` = 2), cor = cor), "constant_column", "\\{k\\}")
    expect_refused(as_moments(cbind(swiss, none = NA), cor = cor), "empty_column", "none")
  }
  expect_refused(as_moments(cbind(a = 1:4, b = c(0.3, 0.1 + 0.2))), "constant_column")
  x <- cbind(a = c(1, 2, 3, NA), b = c(1, 1, 1, 2))
  expect_refused(as_moments(x, missing = "complete"), "constant_column", "complete rows")
})

test_that("arguments and sizes are checked", {
  expect_refused(as_moments(swiss, cor = "kendall"), "argument", "cor")
  expect_refused(as_moments(swiss, missing = "pairwise"), "argument", "missing")
  expect_refused(as_moments(video_cor, n = 1), "argument", "`n`")
  expect_refused(as_moments(swiss, n = 100), "conflicting_n", "47")
  expect_refused(as_moments(swiss[1]), "too_few_columns")
  expect_refused(as_moments(swiss[1, ]), "too_few_rows")
  expect_refused(as_moments(matrix(0, 2, 20000)), "limit")
  expect_refused(as_moments(matrix(0, 2, 2000), cor = "polychoric"), "limit")
})

test_that("ggm_select() finds a chain in wide data that are incomplete or ordinal", {
  set.seed(10)
  x <- chain_rows(100, 120, r = 0.75)
  inputs <- list(
    normal_scores = with_holes(exp(x), 0.15), spearman = with_holes(x, 0.15),
    polychoric = with_holes(cut_into_items(x, 1:4 / 5), 0.05)
  )
  for (cor in names(inputs)) {
    edges <- ggm_select(inputs[[cor]], cor = cor)$edges
    in_chain <- abs(edges[, 1] - edges[, 2]) == 1
    expect_gt(sum(in_chain), 105)
    expect_lt(sum(!in_chain), 15)
  }
})

test_that("a long narrow table, which is summed in blocks, has the textbook's correlations", {
  withr::local_seed(1)
  x <- chain_rows(70001, 30)
  one <- as_moments(x, control = run_control(1))$cor
  expect_equal(one, stats::cor(x), tolerance = 1e-13, ignore_attr = TRUE)
  expect_identical(as_moments(x, control = run_control(2))$cor, one)
})

test_that("a fit's table shares no memory with the data", {
  data <- swiss[1:3]
  stored <- ggm_fit(data)$moments$table$values
  addresses <- function(columns) vapply(columns, rlang::obj_address, "")
  expect_false(any(addresses(stored) %in% addresses(data)))
})

test_that("two rare events are tested about as the G statistic of their table does", {
  for (both in 1:4) {
    counts <- c(both, 10 - both, 10 - both, 980 + both)
    x <- cbind(rep(c(1, 1, 0, 0), counts), rep(c(1, 0, 1, 0), counts))
    g <- 2 * sum(counts * log(counts / c(0.1, 9.9, 9.9, 980.1)))
    expect_equal(stats::qnorm(partial_cor_test(x)$p_value / 2)^2, g, tolerance = 0.12)
  }
})

test_that("rare events and mostly-zero columns give hardly a false edge, and keep a real one", {
  set.seed(11)
  draws <- list(
    events = function(n) stats::rbinom(n, 1, 0.01),
    counts = function(n) stats::rbinom(n, 1, 0.05) * (1 + stats::rpois(n, 2)),
    signed = function(n) stats::rbinom(n, 1, 0.02) * stats::rnorm(n)
  )
  for (draw in draws) {
    false <- replicate(10, {
      x <- matrix(draw(500 * 40), 500)
      x <- x[, colSums(x != 0) > 1]
      c(nrow(ggm_select(x)$edges), sum(suppressMessages(partial_cor_test(x))$p_adjusted < 0.05))
    })
    expect_lt(mean(false[1, ]), 1)
    expect_lt(mean(false[2, ] > 0), 0.25)
  }
  x <- matrix(draws$events(2000 * 20), 2000)
  x[, 2] <- ifelse(x[, 1] == 1, stats::rbinom(2000, 1, 0.5), x[, 2])
  expect_identical(tidy(ggm_select(x))$term, "V1 -- V2")
})

test_that("one odd row in a near-total leaves every kind of correlation its strong edges", {
  set.seed(12)
  x <- data.frame(school = stats::rbinom(500, 30, 0.5), work = stats::rpois(500, 4)^2, sex = 0:1)
  x$age <- x$school + x$work + 6 + 4 * (seq_len(500) == 9)
  for (cor in cor_methods) {
    fit <- suppressMessages(ggm_select(x, cor = cor))
    edges <- edge_table(fit)
    expect_setequal(paste(edges$from, edges$to), c("school work", "school age", "work age"))
    expect_gt(min(fit$moments$pair_n, fit$moments$sparse_pair_n, 500), 50)
  }
})

test_that("a search finds a strong chain of two-level items", {
  set.seed(13)
  wrong <- replicate(10, {
    edges <- ggm_select(cut_into_items(chain_rows(300, 10, 0.85), 0.5), cor = "polychoric")$edges
    in_chain <- abs(edges[, 1] - edges[, 2]) == 1
    9 - sum(in_chain) + sum(!in_chain)
  })
  expect_lt(mean(wrong), 1)
})

test_that("a column that is nearly empty does not cost the others their edges", {
  set.seed(14)
  for (observed in c(3, 6, 12, 30)) {
    x <- chain_rows(2000, 8, r = 0.7)
    x[-seq_len(observed), 8] <- NA
    edges <- edge_table(ggm_select(x))
    edges <- edges[edges$to != "V8", ]
    expect_identical(paste(edges$from, edges$to), paste0("V", 1:6, " V", 2:7))
  }
})

test_that("long columns get R's ranks, with ties, crowds and wild values", {
  withr::local_seed(21)
  n <- 3e5
  z <- rnorm(n)
  data <- cbind(
    plain = z, tied = round(z + rnorm(n), 4), wild = exp(8 * (z + rnorm(n))),
    crowded = c(1 + 1e-12 * z[1:2e5], runif(1e5)), sorted = sort(z)
  )
  expect_within(ggm_fit(data, cor = "spearman")$moments$cor, cor(data, method = "spearman"), 1e-12)
})
