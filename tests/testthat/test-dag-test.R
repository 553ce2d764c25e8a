chain <- "a -> b -> c -> d"

test_that("the tests are dep_test() of each implied independence", {
  dag <- "Month -> Temp -> Ozone; Wind -> Ozone; Solar.R -> Ozone; Month -> Wind"
  for (method in c("auto", "linear")) {
    result <- dag_test(dag, airquality, method, conf_level = 0.9)
    tests <- result$tests
    expect_setequal(paste(tests$x, tests$y), with(dag_implied(dag), paste(x, y)))
    for (i in seq_len(nrow(tests))) {
      one <- dep_test(tests$x[i], tests$y[i], tests$given[[i]], airquality, method, 0.9)
      expect_equal(
        unlist(tests[i, c("n", "estimate", "conf_low", "conf_high", "p_value")]),
        c(one$n, one$estimate, one$conf.int, one$p.value),
        ignore_attr = TRUE
      )
    }
    expect_equal(tests$p_adjusted, p.adjust(tests$p_value, "holm"))
    expect_equal(result$p_value, min(tests$p_adjusted))
  }
})

test_that("Fisher's C adds up the sequential regressions", {
  withr::local_seed(1)
  data <- dag_simulate(chain, 60)
  last_p <- function(formula) tail(coef(summary(lm(formula, data)))[, 4], 1)
  p_values <- c(last_p(c ~ b + a), last_p(d ~ c + a), last_p(d ~ c + a + b))
  result <- dag_test(chain, data, "linear")
  expect_equal(result$fisher_c[1:2], list(statistic = -2 * sum(log(p_values)), df = 6))
  expect_equal(result$p_value, min(1, 2 * min(result$fisher_c$p_value, result$tests$p_adjusted)))

  expect_null(dag_test(paste(chain, "; a <-> b"), data, "linear")$fisher_c)
  expect_null(dag_test(chain, transform(data, b = a), "linear")$fisher_c)
})

test_that("a true graph is rejected at about the nominal rate", {
  withr::local_seed(1)
  dag <- as_dag("a -> b -> c -> d; a -> e -> d; f -> c")
  for (method in c("auto", "linear")) {
    rate <- mean(replicate(300, dag_test(dag, dag_simulate(dag, 100), method)$p_value) <= 0.05)
    expect_gte(rate, 0.02)
    expect_lte(rate, 0.08)
  }
})

test_that("a missing curved edge is found in mixed data with holes", {
  withr::local_seed(1)
  a <- rnorm(400)
  b <- cut(a + rnorm(400), 3, labels = c("low", "middle", "high"))
  c <- runif(400) < c(0.2, 0.7, 0.4)[b]
  data <- data.frame(id = paste("case", 1:400), d = c + a^2 + rnorm(400), c, b, a)
  data[-1] <- lapply(data[-1], function(x) replace(x, sample(400, 30), NA))
  result <- dag_test(chain, data)
  expect_lt(result$p_value, 1e-6)
  expect_identical(with(result$tests, paste(x, y, pattern))[1], "a d curved")
  expect_match(printed(result), "^a +d .* curved$", all = FALSE)
  expect_gt(dag_test(paste(chain, "; a -> d"), data)$p_value, 0.05)
})

test_that("threads, column order and the form of the table change nothing", {
  withr::local_seed(1)
  data <- dag_simulate(chain, 3000)
  expect_identical(
    dag_test(chain, as.matrix(data)[, 4:1], threads = 2), dag_test(chain, data, threads = 1)
  )
})

test_that("only latent and selected nodes may lack a column", {
  withr::local_seed(1)
  data <- dag_simulate(chain, 50)
  expect_error(dag_test(chain, data[-2]), "\"b\"", class = "condep_error_no_column")
  hidden <- dag_test(as_dag(chain, latent = "b"), data[-2])
  expect_identical(c(hidden$tests$x, hidden$tests$y, hidden$tests$given[[1]]), c("a", "d", "c"))

  selected <- paste(chain, "; b [selected]")
  expect_equal(
    with(dag_test(selected, data)$tests, p_value[x == "a" & y == "c"]),
    dep_test("a", "c", "b", data)$p.value
  )
  expect_equal(
    with(dag_test(selected, data[-2])$tests, p_value[x == "a" & y == "c"]),
    dep_test("a", "c", data = data)$p.value
  )
})

test_that("bad data are refused by their cause", {
  withr::local_seed(1)
  data <- dag_simulate(chain, 50)
  expect_error(dag_test(chain, cor(data)), class = "condep_error_needs_rows")
  expect_error(dag_test(chain, cbind(data, a = 1)), class = "condep_error_bad_names")
  expect_error(dag_test(chain, data, "discrete"), class = "condep_error_not_discrete")
  expect_error(dag_test(chain, data, "mic"), class = "condep_error_argument")
  expect_error(dag_test(chain, "data.csv"), class = "condep_error_not_a_table")
})

test_that("tidy() and glance() use broom's names", {
  result <- dag_test("wt -> hp -> mpg", mtcars)
  expect_identical(tidy(result)$given, "hp")
  expect_identical(tidy(result)$conf.low, result$tests$conf_low)
  expect_equal(
    unlist(glance(result)), c(p.value = result$p_value, n.tests = 1, n.rejected = 1, nobs = 32)
  )
})

test_that("tidy() takes broom's arguments for intervals", {
  result <- dag_test("wt -> hp -> mpg", mtcars, "linear")
  partial <- cor(resid(lm(cbind(wt, mpg) ~ hp, mtcars)))[1, 2]
  expect_equal(
    tidy(result, conf.int = TRUE, conf.level = 0.9)$conf.high,
    tanh(atanh(partial) + qnorm(0.95) / sqrt(32 - 4))
  )
  expect_false("conf.low" %in% names(tidy(result, conf.int = FALSE)))

  # Format 1 has neither column.
  result$tests[c("std_error", "reason")] <- NULL
  expect_identical(tidy(result)$conf.low, result$tests$conf_low)
  expect_error(tidy(result, conf.level = 0.9), "again", class = "condep_error_argument")
})

test_that("the order of rows and columns, and the units, do not matter", {
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  dag <- "dis -> zn -> rm -> medv; rad -> tax -> medv; dis -> lstat -> medv; chas -> rm"
  for (method in c("auto", "linear")) {
    expect_equal(
      dag_test(dag, dep_data(rearranged(MASS::Boston)), method),
      dag_test(dag, dep_data(MASS::Boston), method),
      tolerance = 1e-6
    )
  }
})

test_that("a correlation matrix with its n gives the tests of the rows", {
  withr::local_seed(11)
  data <- dag_simulate("a -> {b c} -> d -> e; a -> e; f", 80)
  dags <- c("a -> {b c} -> d -> e", "b -- a -- c; {b c} -> d", "u [latent]; u -> {a b}; b -> c; d")
  for (dag in dags) {
    expected <- dag_test(dag, data, "linear")
    for (moments in list(cor(data), cov(rev(data)))) {
      found <- dag_test(dag, moments, n = 80)
      fields <- c("p_value", "tests", "fisher_c", "nobs")
      expect_equal(unclass(found)[fields], unclass(expected)[fields])
    }
  }
  found <- dag_test("a -> b -> d", cor(data), n = 80)
  expect_equal(found$p_value, coef(summary(lm(d ~ a + b, data)))["a", 4])

  data$twin <- 2 * data$b
  twins <- "a -> {b twin} -> d; e -> twin"
  expect_equal(dag_test(twins, cor(data), n = 80)$tests, dag_test(twins, data, "linear")$tests)

  expect_error(dag_test(dag, cor(data)), "Set `n`", class = "condep_error_needs_rows")
  expect_error(dag_test(dag, cor(data), "nonlinear", n = 80), class = "condep_error_needs_rows")
  expect_error(dag_test(dag, data, n = 80), class = "condep_error_argument")
  expect_error(dag_test("a -> z", cor(data), n = 80), class = "condep_error_no_column")
})
