test_that("the defaults give the textbook graphs", {
  expect_setequal(edge_names(ggm_select(video_cor, n = 63)), c(
    "duration-comments", "views-comments", "views-likes", "views-dislikes", "likes-dislikes",
    "comments-dislikes"
  ))
  expect_equal(deviance(ggm_select(video_cor, n = 63)), 6.511574, tolerance = 1e-6)
  expect_identical(edge_names(ggm_select(marks())), edge_names(ggm_fit(marks(), butterfly)))
  expect_equal(deviance(ggm_select(marks(), cor = "pearson")), 0.895712, tolerance = 1e-6)
})

test_that("no single edge improves any score", {
  withr::local_seed(1)
  for (score in c("adaptive", "bic", "ebic", "aic")) {
    for (data in awkward_samples(7)) {
      fit <- ggm_select(cor(data), n = nrow(data), score = score)
      expect_gt(single_edge_margin(fit, score = score), -1e-6)
    }
  }
  data <- awkward_samples(8)$ordinary
  expect_gt(single_edge_margin(ggm_select(data, gamma = 0.1), gamma = 0.1), -1e-6)
})

test_that("nor does one where bounds and batches decide nearly every move", {
  withr::local_seed(2)
  factors <- function(n, p) noise(n, 2) %*% noise(2, p) + 2 * noise(n, p)
  for (data in list(factors(150, 33), factors(25, 36))) {
    fit <- ggm_select(data)
    refit <- function(sample, adjacency) fitted(ggm_fit(sample, adjacency, n = nrow(data)))
    expect_true(fit$procedure$outcome$proved)
    expect_gt(single_edge_margin(fit, refit), -1e-6)
  }
})

test_that("the estimate is the exact fit of the selected graph", {
  withr::local_seed(3)
  fit <- ggm_select(awkward_samples(12)$one_factor)
  expect_within(fitted(fit), slow_fit(fit$moments$cor, adjacency_of(fit)), 1e-8)
})

test_that("the start from the complete graph finds edges that only work together", {
  # Every correlation is too weak for an edge, but the twelve variables nearly sum to a constant.
  sample <- diag(1.09, 12) - 0.09
  expect_identical(nrow(ggm_select(sample[1:2, 1:2], n = 200)$edges), 0L)
  expect_identical(nrow(ggm_select(sample, n = 200)$edges), 66L)
})

test_that("a chain is found from fewer rows than columns, and a hub however large", {
  withr::local_seed(4)
  fit <- ggm_select(chain_data(120, 300, 0.7), search = "likelihood")
  expect_lte(edge_errors(fit, chain_edges(300)), 15)
  expect_identical(deviance(fit), NA_real_)
  star <- noise(60, 100)
  star[, -1] <- star[, -1] + 1.5 * star[, 1]
  expect_gte(node_table(ggm_select(star, cor = "pearson"))$degree[1], 85)
})

test_that("pure noise keeps about one edge or none", {
  withr::local_seed(5)
  edges <- function(n, p) nrow(ggm_select(noise(n, p))$edges)
  expect_lte(mean(replicate(8, edges(20, 1000))), 1)
  expect_lte(mean(replicate(40, edges(100, 20))), 0.5)
  expect_lte(mean(replicate(40, edges(12, 10))), 1)
})

test_that("very few rows give a small graph, not a runaway", {
  withr::local_seed(6)
  for (n in c(3, 5, 8)) {
    fit <- suppressMessages(ggm_select(rnorm(n) + 0.1 * noise(n, 40), cor = "pearson"))
    expect_lte(nrow(fit$edges), 40 * n / 3)
    expect_gt(min(eigen(fitted(fit))$values), 0)
  }
})

test_that("skew, units and column order change nothing, and a wild row little", {
  withr::local_seed(7)
  data <- chain_data(400, 12)
  fit <- ggm_select(data)
  expect_identical(edge_table(ggm_select(exp(2 * data))), edge_table(fit))
  expect_identical(edge_names(ggm_select(1e9 * data, cor = "pearson")), edge_names(fit))
  expect_equal(partial_cor(ggm_select(data[, 12:1]))[12:1, 12:1], partial_cor(fit))
  with_totals <- suppressMessages(ggm_select(rbind(exp(data), colSums(exp(data)))))
  expect_lte(edge_errors(with_totals, edge_names(fit)), 1)
})

test_that("column order settles ties", {
  tied <- diag(3)
  tied[upper.tri(tied)] <- tied[lower.tri(tied)] <- 0.5 + c(0, 1e-14, 2e-14)
  expect_identical(ggm_steps(ggm_select(tied, n = 100))$to, c("V2", "V3", "V3"))
})

test_that("holes and coarse items do not bring false edges", {
  withr::local_seed(8)
  false_edges <- function(spoil, cor = "normal_scores") {
    mean(replicate(12, {
      fit <- ggm_select(spoil(chain_data(300, 12)), cor = cor)
      length(setdiff(edge_names(fit), chain_edges(12)))
    }))
  }
  expect_lt(false_edges(function(x) replace(x, runif(length(x)) < 0.35, NA)), 1)
  expect_lt(false_edges(function(x) (x > 0.3) + (x > 1.1), cor = "polychoric"), 1)
})

test_that("each edge is judged with its own pair's sample size", {
  withr::local_seed(9)
  data <- chain_data(300, 8, 0.3)
  data[1:220, 1:3][runif(660) < 0.8] <- NA
  fit <- ggm_select(data, score = "bic")
  adjacency <- adjacency_of(fit)
  pairs <- which(upper.tri(adjacency), arr.ind = TRUE)
  statistic <- fit$moments$sparse_pair_n[pairs] * apply(pairs, 1, function(pair) {
    other <- replace(adjacency, rbind(pair, rev(pair)), 1 - adjacency[pair[1], pair[2]])
    abs(c(determinant(slow_fit(fit$moments$cor, other))$modulus) - fit$log_det)
  })
  expect_identical(statistic > log(300), adjacency[pairs] == 1)

  apart <- chain_data(200, 4, 0.9)
  apart[1:100, 1] <- apart[101:200, 2] <- NA
  expect_false("V1-V2" %in% edge_names(ggm_select(apart)))
})

test_that("keep_edges and drop_edges hold, from either start", {
  fit <- ggm_select(video_cor, n = 63, keep_edges = ~ duration:views, drop_edges = ~ views:likes)
  expect_true("duration-views" %in% edge_names(fit))
  expect_false("views-likes" %in% edge_names(fit))
  withr::local_seed(10)
  wide <- ggm_select(chain_data(40, 50, 0.9), keep_edges = ~ V1:V50, drop_edges = ~ V2:V3)
  expect_identical(c("V1-V50", "V2-V3") %in% edge_names(wide), c(TRUE, FALSE))
  expect_error(
    ggm_select(video_cor, n = 63, keep_edges = ~ views:likes, drop_edges = ~ likes:views),
    class = "condep_error_edge_conflict"
  )
  expect_error(
    ggm_select(noise(4, 6), keep_edges = ~ V1:V2:V3:V4:V5, cor = "pearson"),
    class = "condep_error_no_estimate"
  )
})

test_that("threads do not change the result, and no random number is drawn", {
  withr::local_seed(11)
  data <- chain_data(60, 750)
  seed <- .Random.seed
  select <- function(threads) ggm_select(data, threads = threads, search = "likelihood")
  expect_identical(select(2), select(1))
  expect_identical(.Random.seed, seed)
})

test_that("bad input is refused with its cause", {
  withr::local_seed(12)
  wide <- noise(15, 20)
  expect_error(ggm_select(wide, score = "bic"), "15 rows", class = "condep_error_too_few_rows")
  expect_error(ggm_select(wide, score = "aic"), class = "condep_error_too_few_rows")
  expect_error(ggm_select(wide, score = "ebic", gamma = 0), class = "condep_error_too_few_rows")
  expect_error(ggm_select(swiss, score = "bic", gamma = 1), class = "condep_error_argument")
  expect_error(ggm_select(swiss, gamma = -1), "gamma", class = "condep_error_argument")
  expect_error(ggm_select(swiss, score = "BIC"), class = "condep_error_argument")
  expect_error(ggm_select(video_cor), class = "condep_error_missing_n")
  expect_error(
    ggm_select(cbind(wide, copy = wide[, 3])), "copy",
    class = "condep_error_collinear_columns"
  )
})

test_that("real tables go from file to plot", {
  expect_tidy_plot(plot(ggm_select(airquality)))
  skip_if_not_installed("psych")
  bfi <- ggm_select(psych::bfi[1:25])
  expect_identical(edge_names(bfi)[which.max(edge_table(bfi)$pcor)], "N1-N2")
  expect_tidy_plot(plot(bfi))
})

test_that("the later video exports go from file to plot", {
  skip_unless_utf8()
  read <- function(name) {
    read.csv(shared_file("data", "videos", name), check.names = FALSE, encoding = "UTF-8")
  }
  exports <- list(
    read("AIcia_videos_20210410.csv")[c(2, 6:9)], read("AIcia_videos_20220219.csv")[-1, 4:11]
  )
  for (data in exports) {
    fit <- ggm_select(data)
    expect_identical(node_table(fit)$node, names(data))
    expect_gt(nrow(fit$edges), 3)
    expect_tidy_plot(plot(fit))
  }
})

test_that("a selected fit says how it was chosen", {
  expect_snapshot(ggm_select(video_cor, n = 63))
  expect_snapshot(ggm_select(airquality[1:4], score = "ebic"))
  fit <- ggm_select(swiss, score = "aic")
  fit$procedure$outcome$proved <- FALSE
  expect_match(describe_selection(fit), "AIC.*score statistics")
})

test_that("smooth spectra, with fewer rows than columns, have an estimate", {
  withr::local_seed(13)
  peaks <- sapply(runif(6, 1, 28), function(centre) dnorm(1:28, centre, 6))
  fit <- ggm_select(noise(20, 6) %*% t(peaks) + 2e-4 * noise(20, 28), cor = "pearson")
  expect_true(igraph::is_connected(igraph::as.igraph(fit)))
  expect_within(fitted(fit)[fit$edges], fit$moments$cor[fit$edges], 1e-12)
  expect_within(partial_cor(ggm_fit(fit$moments$cor, fit, n = 20)), partial_cor(fit), 1e-3)
})

test_that("a large search has the determinant of its fit, and the same bits on any threads", {
  withr::local_seed(11)
  p <- 1101
  data <- noise(300, p)
  for (j in 2:p) data[, j] <- data[, j] + 0.6 * data[, j - 1]
  chords <- random_adjacency(p, 1 / p)
  select <- function(...) ggm_select(data, keep_edges = chords, search = "likelihood", ...)
  fit <- select(threads = 2)
  expect_gt(nrow(fit$edges), p)
  expect_within(fit$log_det, 2 * sum(log(diag(chol(fitted(fit))))), 1e-9)
  expect_identical(select(threads = 1), fit)
})

test_that("close calls among many variables end in an exact fit that no dropped edge improves", {
  withr::local_seed(12)
  data <- noise(200, 2) %*% noise(2, 181) + 2 * noise(200, 181)
  fit <- ggm_select(data, score = "ebic", cor = "pearson")
  graph <- (partial_cor(fit) != 0) - diag(181)
  expect_within(fitted(fit)[graph == 1], cor(data)[graph == 1], 1e-12)
  expect_lt(max(abs(solve(fitted(fit))[graph + diag(181) == 0])), 1e-8)
  edges <- edge_table(fit)
  for (k in order(abs(edges$pcor))[1:10]) {
    smaller <- fitted(ggm_drop(fit, edges$from[k], edges$to[k]))
    rise <- 200 * c(determinant(smaller)$modulus - determinant(fitted(fit))$modulus)
    expect_gt(rise, log(200) + 2 * log(181))
  }
})

test_that("another order of the columns gives the same search and the same test", {
  withr::local_seed(14)
  for (p in c(12, 25, 40, 110)) {
    data <- noise(300, 4) %*% noise(4, p) + 3 * noise(300, p)
    if (p == 12) data[sample(length(data), 200)] <- NA
    fit <- ggm_select(data, drop_edges = ~ V1:V2, keep_edges = ~ V3:V4)
    shuffled <- ggm_select(data[300:1, sample(p)], drop_edges = ~ V1:V2, keep_edges = ~ V3:V4)
    expect_within(partial_cor(shuffled)[colnames(data), colnames(data)], partial_cor(fit), 1e-6)
    expect_equal(shuffled$bartlett, fit$bartlett)
  }
})

test_that("exchanges reach the best of all graphs where single moves stop short", {
  skip_if_not_installed("carData")
  sample <- ggm_select(carData::Prestige[1:5])$moments$cor
  pairs <- which(upper.tri(sample), arr.ind = TRUE)
  scores <- vapply(0:1023, function(code) {
    upper <- replace(0 * sample, pairs, as.integer(intToBits(code))[1:10])
    stated_score(slow_fit(sample, upper + t(upper)), sum(upper), 102)
  }, 0)
  fit <- ggm_select(sample, n = 102)
  expect_equal(stated_score(fitted(fit), nrow(fit$edges), 102), min(scores))
  expect_identical(ggm_at(ggm_at(fit, nrow(ggm_steps(fit)) - 1), 0)$edges, ggm_at(fit, 0)$edges)
})

test_that("a questionnaire gives one graph, forwards or backwards", {
  skip_if_not_installed("psych")
  forwards <- partial_cor(ggm_select(psych::bfi[1:25]))
  expect_within(partial_cor(ggm_select(psych::bfi[25:1]))[25:1, 25:1], forwards, 1e-6)
})

test_that("spectra that are collinear to ten digits give a graph, and its exact fit", {
  skip_on_cran()
  skip_if_not(nzchar(system.file(package = "caret")), "caret is not installed")
  utils::data("tecator", package = "caret", envir = environment())
  spectra <- absorp[, round(seq(1, 100, length.out = 29))]
  score <- function(fit) stated_score(fitted(fit), nrow(fit$edges), 215)
  fit <- suppressMessages(ggm_select(spectra, cor = "pearson"))
  expect_lt(score(fit), score(suppressMessages(ggm_prune(spectra))))
  expect_within(fitted(fit)[fit$edges], cor(spectra)[fit$edges], 1e-12)
  expect_within(-cov2cor(chol2inv(chol(fitted(fit)))) + 2 * diag(29), partial_cor(fit), 1e-3)
})
