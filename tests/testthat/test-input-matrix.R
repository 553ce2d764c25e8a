awkward_cor <- video_cor
dimnames(awkward_cor) <- rep(list(c("Q 1", "2nd", "a-b", "{x}", "e")), 2)
matrix_cor <- function(x) as_moments(x, n = 63)$cor
saved <- function(x, ...) utils::capture.output(utils::write.csv(x, ...))

test_that("a covariance matrix gives its correlations and standard deviations", {
  moments <- as_moments(stats::cov(swiss), n = 47)
  expect_equal(moments$cor, stats::cor(swiss))
  expect_equal(moments$sd, sapply(swiss, stats::sd))
  expect_equal(moments$log_det, log(det(stats::cor(swiss))))
  expect_identical(moments$method, "matrix")
})

test_that("a matrix that was saved and read back keeps its values and names", {
  text <- saved(awkward_cor)
  expect_equal(matrix_cor(utils::read.csv(text = text)), awkward_cor)
  expect_equal(matrix_cor(utils::read.csv(text = text, row.names = 1)), awkward_cor)
  expect_equal(matrix_cor(utils::read.csv(text = c(text, ",,,,,", ",,,,,"))), awkward_cor)
  expect_equal(matrix_cor(utils::read.csv(text = saved(video_cor, row.names = FALSE))), video_cor)
  unnamed <- utils::read.csv(text = saved(unname(video_cor)))
  expect_equal(unname(partial_cor(unnamed)), unname(partial_cor(video_cor)))
  expect_equal(matrix_cor(awkward_cor[5:1, ]), awkward_cor)
})

test_that("one triangle is enough, with or without the unit diagonal", {
  for (blank in list(upper.tri(video_cor), lower.tri(video_cor), upper.tri(video_cor, TRUE))) {
    text <- saved(replace(video_cor, blank, NA), na = "")
    expect_equal(matrix_cor(utils::read.csv(text = text)), video_cor)
  }
})

test_that("a matrix is never taken for observations, nor square observations for a matrix", {
  for (x in list(video_cor, unname(stats::cov(swiss)), data.frame(video_cor, row.names = NULL))) {
    expect_refused(as_moments(x), "missing_n")
  }
  expect_refused(as_moments(video_cor[, 1:3]), "asymmetric_matrix", "5 rows and 3 columns")
  with_means <- utils::read.csv(text = saved(rbind(video_cor, mean = 1:5)))
  expect_refused(as_moments(with_means), "asymmetric_matrix", "6 rows and 5 columns")
  set.seed(1)
  expect_identical(as_moments(chain_rows(6, 6))$n, 6)
  expect_identical(quiet_moments(matrix(stats::rpois(900, 0.5), 30))$method, "pearson")
})

test_that("a faulty matrix is refused with its fault", {
  expect_refused(as_moments(replace(video_cor, 2, 0.1)), "asymmetric_matrix", "duration.*views")
  expect_refused(as_moments(unname(replace(stats::cov(swiss), 2, 1))), "asymmetric_matrix")
  expect_refused(matrix_cor(replace(video_cor, c(2, 6), -0.9)), "indefinite_matrix")
  expect_refused(matrix_cor(replace(video_cor, c(2, 6), 3.3)), "indefinite_matrix", "3.3")
  expect_refused(matrix_cor(replace(video_cor, c(2, 6), NA)), "incomplete_matrix", "views")
  expect_refused(matrix_cor(stats::cov(cbind(swiss, k = 1))), "constant_column", "\"k\"")
})

test_that("rounding is not a fault", {
  cor <- matrix_cor(solve(solve(video_cor)))
  expect_identical(cor, t(cor))
  set.seed(2)
  expect_identical(as_moments(stats::cor(chain_rows(5, 12)), n = 5)$log_det, -Inf)
})

test_that("a matrix's other attributes do not reach the results", {
  fit <- ggm_fit(structure(video_cor, source = "a paper"), n = 100)
  expect_named(attributes(residuals(fit)), c("dim", "dimnames"))
})

test_that("a paper's diagonal of reliabilities or standard deviations is pointed out", {
  paper <- replace(round(video_cor, 2), upper.tri(video_cor), NA)
  diag(paper) <- c(1.2, 3.4, 0.99, 2.5, 1.1)
  expect_message(fit <- ggm_fit(paper, n = 63), "reliab", class = "condep_message_odd_diagonal")
  expect_output(print(fit), "covariances")
  diag(paper) <- 0.6
  expect_refused(ggm_fit(paper, n = 63), "indefinite_matrix", "reliabilities")
  diag(paper) <- 1
  expect_identical(expect_silent(as_moments(paper, n = 63))$notes, character())
  expect_match(expect_silent(as_moments(stats::cov(swiss / 100), n = 47))$notes, "covariances")
})

test_that("a paper's stars and brackets are named as the cause", {
  starred <- utils::read.csv(text = c("v,a,b,c", "a,1,,", "b,-.43**,1,", "c,.10,.25*,1"))
  expect_refused(as_moments(starred, n = 99), "marked_matrix", "-.43")
  expect_refused(as_moments(as.matrix(starred[-1]), n = 99), "marked_matrix")
  bracketed <- utils::read.csv(text = c("a,b", "(.81),", ".3,(.77)"))
  expect_refused(as_moments(bracketed, n = 99), "marked_matrix", ".81")
})

test_that("a table of counts stands for its cases, never for covariances", {
  expect_equal(partial_cor(table(mtcars$am, mtcars$vs))[1, 2], cor(mtcars$am, mtcars$vs))
  expect_refused(partial_cor(table(c(1, 1, 2), c(1, 1, 2))), "collinear_columns")
  expect_equal(partial_cor(as.table(video_cor)), partial_cor(video_cor))
})

test_that("a function that needs rows can tell a matrix from them", {
  triangle <- replace(video_cor, upper.tri(video_cor), NA)
  read_back <- utils::read.csv(text = saved(video_cor))
  for (x in list(stats::cor(mtcars), unname(stats::cov(swiss)), triangle, read_back)) {
    expect_refused(check_not_moments(x), "needs_rows")
  }
  for (x in list(mtcars, mtcars[1:11, ], iris[1:5, ], iris[1:4, 5:1], diag(3), 1:4)) {
    expect_no_error(check_not_moments(x))
  }
})
