reasons <- function(data, keep = NULL) {
  found <- reasons_to_set_aside(data, names(data), keep, FALSE, FALSE)
  found[!is.na(found)]
}

items <- function(rows = 200) {
  withr::local_seed(1)
  data.frame(a = rpois(rows, 5), b = rpois(rows, 5), c = rexp(rows), d = rnorm(rows))
}

test_that("plain measurements all stay", {
  for (data in list(items(), mtcars, iris, airquality, swiss, esoph)) {
    expect_length(reasons(data), 0)
  }
})

test_that("IDs and columns without information are set aside", {
  data <- cbind(
    items(), X = 200:1, patientID = rep(1:50 * 3, 4), name = paste("no.", letters, 1:200),
    town = paste0("t", rep(1:40, 5)), one = 1, none = NA, ratio = c(Inf, 2:200 / 7),
    paid = rep(0:3, 50), pid = (1:200 * 37) %% 401
  )
  data$nested <- as.list(1:200)
  expect_named(
    reasons(data), c("X", "patientID", "name", "town", "one", "none", "ratio", "pid", "nested")
  )
  expect_false(any(c("X", "town") %in% names(reasons(data, keep = c("X", "town")))))
})

test_that("of a column and its copies the plainest name stays, in any order", {
  data <- transform(items(), log_c = log(c), minus_d = -d, g = letters[1 + a %% 4])
  data$g_code <- c(3, 1, 4, 2)[1 + data$a %% 4]
  expect_named(reasons(data), c("log_c", "minus_d", "g_code"))
  expect_identical(rev(reasons(rev(data))), reasons(data))
  expect_true("c" %in% names(reasons(data, keep = "log_c")))
})

test_that("a total goes and its parts stay, also if it is rounded or wrong in one row", {
  data <- items()
  totals <- list(data$a + data$b, round((data$a + data$b) / 3, 2), data$a + data$b + (1:200 == 7))
  for (total in totals) {
    found <- reasons(data.frame(A = total, data))
    expect_identical(found, c(A = "It is a total or a weighted sum of a and b."))
  }
  expect_length(reasons(cbind(data, rest = 100 - data$a - data$b - data$c)), 1)
})

test_that("one enormous row makes no column a total", {
  expect_length(reasons(rbind(items(), 1e6)), 0)
})
