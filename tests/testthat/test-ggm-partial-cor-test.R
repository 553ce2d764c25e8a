test_that("the p-value is that of the regression coefficient", {
  tests <- suppressMessages(partial_cor_test(swiss))
  regression <- summary(stats::lm(Fertility ~ ., swiss))$coefficients[-1, ]
  expect_identical(tests$to[tests$from == "Fertility"], rownames(regression))
  expect_equal(tests$p_value[tests$from == "Fertility"], unname(regression[, 4]))
  expect_equal(tests$p_adjusted, stats::p.adjust(tests$p_value, "holm"))
  expect_equal(partial_cor_test(stats::cov(swiss), n = 47), tests)
})

test_that("two variables give cor.test()", {
  test <- partial_cor_test(cars, conf_level = 0.9, p_adjust = "none")
  peer <- stats::cor.test(cars$speed, cars$dist, conf.level = 0.9)
  expect_equal(c(test$conf_low, test$conf_high), c(peer$conf.int))
  expect_equal(test$p_adjusted, peer$p.value)
})

test_that("the effective sample size of a pair is near that of the exact information", {
  set.seed(1)
  x <- with_holes(chain_rows(400, 5), 0.3)
  moments <- as_moments(x)
  cells <- which(lower.tri(moments$cor, TRUE), arr.ind = TRUE)
  a <- cells[, 1]
  b <- cells[, 2]
  half <- ifelse(a == b, 0.5, 1)
  information <- function(observed) {
    k <- 0 * moments$cor
    if (any(observed)) k[observed, observed] <- solve(moments$cor[observed, observed])
    (k[a, a] * k[b, b] + k[a, b] * k[b, a]) * outer(half, half)
  }
  incomplete <- Reduce(`+`, lapply(asplit(!is.na(x), 1), information))
  k <- solve(moments$cor)
  for (pair in list(c(1, 3), c(2, 4), c(1, 5))) {
    gradient <- (k[a, pair[1]] * k[b, pair[2]] + k[b, pair[1]] * k[a, pair[2]]) * half
    variance <- function(information) sum(gradient * solve(information, gradient))
    exact <- variance(information(rep(TRUE, 5))) / variance(incomplete)
    expect_equal(moments$sparse_pair_n[pair[1], pair[2]], exact, tolerance = 0.06)
  }
})

test_that("a test at 5% keeps few absent edges of incomplete, ranked or ordinal data", {
  set.seed(2)
  absent <- abs(outer(1:8, 1:8, "-"))[lower.tri(diag(8))] > 1
  false_share <- function(observe, cor) {
    mean(replicate(80, {
      tests <- suppressMessages(partial_cor_test(observe(chain_rows(600, 8)), cor = cor))
      tests$p_value[absent] < 0.05
    }))
  }
  shares <- c(
    false_share(function(x) with_holes(x, 0.35), "pearson"),
    false_share(cut_into_items, "polychoric"),
    false_share(exp, "spearman")
  )
  expect_lt(max(shares), 0.08)
  expect_gt(min(shares), 0.02)
})

test_that("arguments are checked", {
  expect_refused(partial_cor_test(video_cor), "missing_n")
  expect_refused(partial_cor_test(video_cor, n = 5), "too_few_rows")
  expect_refused(partial_cor_test(cars, conf_level = 95), "argument", "conf_level")
  expect_refused(partial_cor_test(cars, p_adjust = "sidak"), "argument", "p_adjust")
})

test_that("the table prints well", {
  expect_snapshot(partial_cor_test(video_cor, n = 63))
})
