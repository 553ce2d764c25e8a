test_that("a partial correlation is the correlation of two residuals", {
  residuals <- stats::resid(stats::lm(cbind(Fertility, Catholic) ~ ., swiss))
  partial <- suppressMessages(partial_cor(swiss))
  expect_equal(partial["Fertility", "Catholic"], stats::cor(residuals)[1, 2])
  expect_identical(partial, t(partial))
  expect_identical(unname(diag(partial)), rep(1, 6))
  expect_equal(partial_cor(stats::cov(swiss)), partial)
})

test_that("large matrices are inverted correctly", {
  set.seed(1)
  x <- chain_rows(400, 151)
  expect_equal(partial_cor(x), plain_partial_cor(stats::cor(x)), tolerance = 1e-10)
})

test_that("a fit gives its fitted partial correlations", {
  fit <- ggm_fit(video_cor, ~ duration:comments + comments:views:likes:dislikes, n = 63)
  expect_equal(partial_cor(fit), plain_partial_cor(fitted(fit)))
  expect_identical(partial_cor(fit)["duration", "views"], 0)
  expect_refused(partial_cor(fit, cor = "spearman"), "argument", "cor")
})

test_that("the video file gives the shipped matrices however it was saved", {
  path <- shared_file("data/videos/AIcia_videos.csv")
  skip_unless_utf8()
  videos <- utils::read.csv(path)
  expect_video <- function(data) {
    for (cor in c("pearson", "normal_scores")) {
      shipped <- if (cor == "pearson") video_cor else video_cor_normal
      expect_equal(unname(quiet_moments(data[c(2, 6:9)], cor = cor)$cor), unname(shipped))
    }
  }
  expect_video(videos)
  expect_video(utils::read.csv(path, stringsAsFactors = TRUE))
  lines <- readLines(path, warn = FALSE)
  expect_video(utils::read.csv(text = append(lines, rep(strrep(",", 11), 2), after = 10)))
  titled <- utils::read.csv(text = c(paste0("Videos", strrep(",", 11)), lines))
  expect_refused(partial_cor(titled[c(2, 6:9)]), "stored_as_text", "skip")
  expect_message(partial_cor(videos[c(2, 6:9)]), class = "condep_message_skewed_column")
  skip_if_not_installed("readr")
  expect_video(readr::read_csv(path, show_col_types = FALSE, progress = FALSE))
})

test_that("the later video exports need only a choice of columns and rows", {
  paths <- shared_file("data/videos", paste0("AIcia_videos_", c("20210410", "20220219"), ".csv"))
  skip_unless_utf8()
  expect_identical(quiet_moments(utils::read.csv(paths[1])[c(2, 6:9)])$n, 109)
  latest <- utils::read.csv(paths[2])[4:11]
  expect_message(partial_cor(latest, cor = "normal_scores"), "Row 1 .*totals")
  expect_silent(partial_cor(latest[-1, ], cor = "normal_scores"))
})

test_that("a damaged fit is reported from the user's call", {
  fit <- ggm_fit(video_cor, n = 100)
  fit$precision <- NULL
  error <- expect_error(partial_cor(fit), class = "condep_error_damaged_result")
  expect_identical(conditionCall(error), quote(partial_cor(fit)))
})
