chain_data <- function(rows) {
  data <- random_table(rows, 6)
  for (j in 2:6) data[[j]] <- data[[j]] + 0.6 * data[[j - 1]]
  data
}
chain_graph <- ~ x1:x2 + x2:x3 + x3:x4 + x4:x5 + x5:x6

test_that("each missing edge is tested given the neighbours of both ends", {
  withr::local_seed(1)
  data <- chain_data(200)
  check <- ggm_check(ggm_fit(data, chain_graph))
  expect_identical(nrow(check), 10L)
  expect_equal(
    check$p_value[check$from == "x2" & check$to == "x6"],
    dep_test("x2", "x6", c("x1", "x3", "x5"), data)$p.value
  )
  expect_equal(check$p_adjusted, p.adjust(check$p_value, "holm"))
  expect_identical(ggm_check(ggm_fit(data, chain_graph), threads = 2), check)

  few <- ggm_check(ggm_fit(data[1:25, ], chain_graph))
  expect_equal(
    few$p_value[few$from == "x2" & few$to == "x6"], dep_test("x2", "x6", "x5", data[1:25, ])$p.value
  )
})

test_that("a planted curved link is flagged", {
  withr::local_seed(1)
  data <- chain_data(300)
  data$x6 <- data$x6 + 0.6 * data$x1^2
  check <- ggm_check(ggm_fit(data, chain_graph))
  expect_identical(with(check, paste(from, to, pattern))[1], "x1 x6 curved")
  expect_lt(check$p_adjusted[1], 0.001)
  expect_true("missed curved link" %in% expect_legible(plot(check)))
  expect_tidy_plot(plot(check))
})

test_that("Gaussian data are seldom flagged", {
  withr::local_seed(1)
  smallest <- replicate(200, min(ggm_check(ggm_fit(chain_data(150), chain_graph))$p_adjusted))
  expect_lte(mean(smallest <= 0.05), 0.08)
})

test_that("empty and complete graphs work, and a matrix is refused", {
  expect_identical(nrow(ggm_check(ggm_fit(trees))), 0L)
  empty <- ggm_check(ggm_fit(cars, ~ speed + dist))
  expect_equal(empty$p_value, dep_test(cars$speed, cars$dist)$p.value)
  expect_error(ggm_check(ggm_fit(video_cor, n = 63)), class = "condep_error_needs_rows")
  expect_error(ggm_check(mtcars), class = "condep_error_argument")
})

test_that("the check prints its verdict", {
  expect_snapshot({
    ggm_check(ggm_fit(airquality[1:5], ~ Ozone:Temp:Wind + Ozone:Solar.R + Month, cor = "spearman"))
    ggm_check(ggm_fit(trees, ~ Girth:Volume + Height:Volume))
    ggm_check(ggm_fit(trees))
  })
})

test_that("the order of rows and columns, and the units, do not matter", {
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  for (data in list(MASS::Boston, mtcars)) {
    # A ring, so that the two ends of a pair have equally many neighbours.
    graph <- data.frame(from = names(data), to = c(names(data)[-1], names(data)[1]))
    check <- function(data) by_sorted_pair(ggm_check(suppressMessages(ggm_fit(data, graph))))
    expect_equal(check(rearranged(data)), check(data), tolerance = 1e-6)
  }
})

test_that("a pair that cannot be tested has its reason, and there is no all-clear", {
  withr::local_seed(1)
  data <- data.frame(town = rep(1:4, 25), x = rnorm(100), y = rnorm(100))
  data$tax <- c(3, 9, 4, 7)[data$town]
  check <- ggm_check(ggm_fit(data, ~ town:tax + town:x + town:y))
  expect_identical(is.na(check$p_value), check$to == "tax")
  expect_match(check$reason[check$to == "tax"], "determine")
  expect_output(print(check), "The check is incomplete")
})
