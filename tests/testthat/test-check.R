test_that("a failed check names the argument, its value and what would do", {
  f <- function(times = 1, alpha = 0.5, exact = TRUE, type = c("a", "b")) {
    list(
      check_count(times), check_number(alpha, 0, 1), check_flag(exact),
      check_choice(type, c("a", "b"))
    )
  }
  expect_identical(f(), list(1L, 0.5, TRUE, "a"))
  expect_snapshot(error = TRUE, {
    f(times = 1.5)
    f(times = 1e10)
    f(alpha = c(0.1, 0.2))
    f(exact = NA)
    f(type = "{x}")
  })
})
