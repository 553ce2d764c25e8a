test_that("numbers keep their size in any units", {
  expect_identical(
    format_number(c(0.12345, -0, 1234.5, 2e-9, -3e12, NA, Inf)),
    c("0.123", "0.000", "1234.500", "2.00e-09", "-3.00e+12", "NA", "Inf")
  )
  expect_identical(format_number(pi, digits = 5), "3.14159")
})

test_that("a p-value is never shown as zero", {
  expect_identical(
    format_p_value(c(1, 0.0499, 0.001, 0.00042, 0, NA)),
    c("1.000", "0.050", "0.001", "4.2e-04", "<1e-300", "NA")
  )
})

test_that("counts have thousands marks", {
  expect_identical(format_count(c(0, 999, 2800, 1e10)), c("0", "999", "2,800", "10,000,000,000"))
})
