test_that("every picture is legible and leaves the device as it was", {
  withr::local_seed(1)
  for (size in c(5, 30)) {
    data <- chain_data(150, size, 0.4)
    colnames(data) <- long_names(size)
    boot <- ggm_bootstrap(ggm_select(data), 30, "case_drop")
    for (what in c("edges", "inclusion", "strength", "stability")) {
      expect_legible(plot(boot, what))
      expect_tidy_plot(plot(boot, what))
    }
  }
})

test_that("the pictures show how often edges were chosen", {
  boot <- seeded_bootstrap(ggm_select(video_cor, n = 63), 100)
  edges <- edge_table(boot)
  expect_true("views -- likes (100%)" %in% expect_legible(plot(boot)))
  shares <- sprintf("%.0f%%", 100 * edges$inclusion[edges$pcor != 0])
  expect_true(all(shares %in% expect_legible(plot(boot, "inclusion"))))
  expect_length(grep(" -- ", expect_legible(plot(boot, min_inclusion = 1))), 6)
})

test_that("a graph without edges can be drawn", {
  boot <- seeded_bootstrap(ggm_fit(trees, ~1), 10, "case_drop")
  for (what in c("edges", "inclusion", "degree", "stability")) expect_tidy_plot(plot(boot, what))
})

test_that("bad options are refused", {
  boot <- seeded_bootstrap(ggm_select(swiss), 10)
  expect_error(plot(boot, "stability"), "case_drop", class = "condep_error_argument")
  expect_error(plot(boot, "nodes"), "strength", class = "condep_error_argument")
  expect_error(plot(boot, colour = "red"), class = "condep_error_argument")
})

test_that("a figure without room for every edge keeps the doubtful ones", {
  boot <- seeded_bootstrap(ggm_select(mtcars), 50)
  edges <- edge_table(boot)
  edges <- edges[edges$pcor != 0 | edges$inclusion >= 0.25, ]
  text <- expect_legible(plot(boot), 7, 2.5)
  shown <- paste(edges$from, "--", edges$to) %in% sub(" \\(.*", "", text)
  doubt <- ifelse(edges$pcor != 0, 1 - edges$inclusion, edges$inclusion)
  expect_gte(min(doubt[shown]), max(doubt[!shown]) - 1e-6)
  expect_match(text, "the most doubtful", all = FALSE)
})

test_that("the graph of inclusion takes groups", {
  boot <- seeded_bootstrap(ggm_select(swiss), 10)
  groups <- list(schooling = c("Education", "Examination"))
  expect_true("schooling" %in% expect_legible(plot(boot, "inclusion", groups = groups)))
  expect_error(plot(boot, groups = groups), "inclusion", class = "condep_error_argument")
})
