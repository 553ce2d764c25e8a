# The files come from data-raw/fixtures.R. Neither they nor the values expected of them may change.
# Values for the video data and the DAG are from the article and by hand; the rest are as stored.

# format-1-more has those results of format 1 that the script did not yet store.

stored_file <- function(name) test_path("fixtures", "format-1", name)
stored <- function(name) readRDS(stored_file(paste0(name, ".rds")))

# What each format has under this file name.
in_every_format <- function(name, read = readRDS) {
  files <- list.files(test_path("fixtures"), recursive = TRUE, full.names = TRUE)
  files <- files[basename(files) == name]
  expect_match(files, "format-1", all = FALSE)
  lapply(files, read)
}

expect_close <- function(actual, expected, tolerance = 1e-5) {
  expect_equal(unname(actual), expected, tolerance = tolerance)
}

expect_shown <- function(result, title) {
  expect_identical(printed(result)[1], title)
  expect_tidy_plot(plot(result))
}

age <- "\u5e74\u9f62"

test_that("a stored pruned fit is read whole", {
  fit <- stored("pruned")
  pcor <- c(0.2469, 0.5025, 0.7401, 0.7541, -0.2766, -0.4002)
  expect_shown(fit, "Gaussian graph: 5 variables, 6 edges")
  expect_identical(tidy(fit)$term, c(
    "duration -- comments", "views -- comments", "views -- likes", "views -- dislikes",
    "comments -- dislikes", "likes -- dislikes"
  ))
  expect_close(edge_table(fit)$pcor, pcor, 1e-4)
  expect_close(igraph::E(igraph::as.igraph(fit))$pcor, pcor, 1e-4)
  expect_close(partial_cor(fit)["likes", "views"], 0.7401, 1e-4)
  expect_close(node_table(fit)$degree, c(1, 3, 3, 2, 3))
  expect_close(fitted(fit)["views", "likes"], 0.9103856)
  expect_close((fitted(fit) + residuals(fit))["duration", "likes"], 0.4100985)
  expect_close(c(deviance(fit), df.residual(fit), nobs(fit)), c(6.511574, 4, 63))
  expect_close(c(logLik(fit), AIC(fit), BIC(fit)), c(-295.3162, 612.6324, 636.2068))
  expect_close(c(summary(fit)$p_value, glance(fit)$p.value), c(0.164063, 0.195738))
  expect_close(ggm_steps(fit)$deviance[1:4], c(0.209761, 1.748628, 4.769125, 6.511574))
  expect_identical(ggm_steps(fit)$accepted, rep(c(TRUE, FALSE), c(4, 6)))
})

test_that("work goes on from a stored pruned fit", {
  fit <- stored("pruned")
  larger <- ggm_add(fit, "comments", "likes")
  expect_close(deviance(larger), 4.769125)
  expect_close(anova(fit, larger)$deviance, c(6.511574, 4.769125))
  expect_close(ggm_steps(ggm_drop(fit, "comments", "dislikes"))$step_deviance[11], 6.426549)
  expect_close(deviance(ggm_at(fit, 2)), 1.748628)
  expect_close(deviance(ggm_fit(video_cor, fit, n = 63)), 6.511574)
  expect_true(ggm_separated(fit, "duration", "likes", given = "comments"))
  expect_close(ggm_explain(fit, "duration", "comments")$weight, 0.4521013)
  expect_close(cor(simulate(fit, 5000, seed = 1))["views", "likes"], 0.91, 0.02)
  set.seed(1)
  edges <- edge_table(ggm_bootstrap(fit, times = 20))
  expect_identical(edges$inclusion[edges$from == "views" & edges$to == "likes"], 1)
})

test_that("a stored selected fit keeps its graph, its steps and its rows", {
  fit <- stored("selected")
  expect_shown(fit, "Gaussian graph: 4 variables, 4 edges")
  expect_match(printed(fit), "44 values are missing", all = FALSE)
  expect_close(edge_table(fit)$pcor, c(0.3399423, -0.4588630, 0.6309870, 0.2679297))
  expect_close(node_table(fit)$r_squared, c(0.6594303, 0.1921253, 0.3499385, 0.5389697))
  expect_close(c(deviance(fit), glance(fit)$p.value, nobs(fit)), c(1.986022, 0.3802031, 153))
  expect_identical(ggm_steps(fit)$to, c("Temp", "Wind", "Solar.R", "Wind"))
  expect_close(ggm_steps(fit)$deviance, c(71.152797, 28.370667, 11.679323, 1.986022))
  expect_close(edge_table(ggm_at(fit, 1))$pcor, 0.7341456)
  expect_close(ggm_check(fit)$n, c(111, 111))
  set.seed(1)
  expect_identical(edge_table(ggm_bootstrap(fit, times = 20, type = "rows"))$inclusion[3], 1)
})

test_that("a stored DAG and its files keep every name, role and attribute", {
  dags <- c(
    in_every_format("dag.rds"), in_every_format("dag.dag", dag_read),
    in_every_format("dag.dot", dag_read)
  )
  nodes <- c("smoking", "lung cancer", "tar", age, "gene", "volunteer", "cough")
  for (dag in dags) {
    expect_equal(as.data.frame(node_table(dag)), data.frame(
      node = nodes, exposure = 1:7 == 1, outcome = 1:7 == 2, latent = 1:7 == 5,
      adjusted = 1:7 == 4, selected = 1:7 == 6, x = c(0, 2, 1, 1, 2, 0, 1),
      y = c(1, 1, 1, 0, 0, 0, 2), label = c(NA, NA, "Tar in the lungs", NA, NA, NA, NA)
    ))
    expect_equal(as.data.frame(edge_table(dag)), data.frame(
      from = nodes[c(1, 3, 5, 4, 4, 4, 3, 7)], to = nodes[c(3, 2, 2, 1, 2, 6, 7, 2)],
      type = rep(c("->", "<->"), c(7, 1)), beta = c(0.5, 2, rep(NA, 6))
    ))
  }
})

test_that("a stored DAG answers every question", {
  dag <- stored("dag")
  given <- list("tar", c("tar", age), c("tar", age, "cough"))
  expect_shown(dag, "DAG with 7 nodes and 8 edges")
  expect_true(suppressMessages(d_separated(dag, "smoking", "lung cancer", given[[2]])))
  expect_identical(
    suppressMessages(d_separated_each(dag, "smoking", "lung cancer", given)), c(FALSE, TRUE, TRUE)
  )
  expect_identical(dag_explain(dag)$paths$open, c(TRUE, TRUE, FALSE))
  expect_identical(dag_relatives(dag, "lung cancer", "parents"), c("tar", age, "gene"))
  expect_identical(dag_separators(dag)[[1]], c("tar", age))
  expect_identical(dag_adjust(dag)[[1]], age)
  expect_false(c(dag_valid_adjustment(dag, given = "tar")))
  expect_identical(dag_implied(dag)$y, c("tar", "lung cancer", "cough", "cough"))
  expect_equal(c(igraph::ecount(igraph::as.igraph(dag)), igraph::ecount(dag_moral(dag))), c(8, 13))
  expect_identical(edge_table(as_dag(dag_format(dag))), edge_table(dag))
  for (refusal in list(dag_cpdag, dag_alternatives, function(x) dag_equivalent(x, x))) {
    expect_error(refusal(dag), "gene", class = "condep_error")
  }

  set.seed(1)
  data <- dag_simulate(dag, 2000)
  expect_gt(dag_test(dag, data, "linear")$p_value, 0.001)
  expect_close(dag_effects(dag, data)$estimate[1], 0.5 * 2, 0.2)
})

test_that("a DAG of format 1 becomes today's, by its edges and not by its old index", {
  old <- stored("dag")
  expect_identical(as_dag(old), as_dag(igraph::as.igraph(old)))
  expect_identical(old$type, rep(c("->", "<->"), c(7, 1)))
  old$from[2] <- 1L
  expect_identical(dag_relatives(old, "lung cancer", "parents"), c("smoking", age, "gene"))
})

test_that("DAGs inside stored results are read", {
  for (why in in_every_format("explanation.rds")) {
    expect_shown(why, "Is x independent of y given m?")
    expect_match(paste(printed(why), collapse = " "), "m is a mediator")
    expect_identical(why$paths$path, "x <-> y")
    expect_identical(edges_of(why$dag), c("x -> m", "m -> y", "x <-> y"))
  }
  for (dags in in_every_format("alternatives.rds")) {
    expect_match(printed(dags), "b -> a, c -> b", all = FALSE)
    expect_identical(edges_of(dags[[2]]), c("b -> a", "b -> c"))
    expect_true(dag_equivalent(dags[[3]], "a -> b -> c"))
  }
})

test_that("stored effects give intervals at any level", {
  peer <- confint(lm(mpg ~ wt + cyl, mtcars), "wt", level = 0.8)
  for (effects in in_every_format("effects.rds")) {
    expect_identical(printed(effects)[1], "Effect of wt on mpg, from 32 rows")
    expect_equal(confint(effects, "adjusted", level = 0.8), peer, ignore_attr = TRUE)
    expect_equal(tidy(effects)$conf.low, effects$conf_low)
    expect_tidy_plot(plot(effects))
  }
})

test_that("a stored scan keeps its rows and its data", {
  scan <- stored("scan")
  expect_shown(scan, "Scan of 6 pairs of 4 columns")
  expect_tidy_plot(plot(scan, type = "heatmap"))
  expect_equal(as.list(data.frame(scan)[2, 1:7]), tolerance = 1e-6, list(
    from = "Ozone", to = "Wind", n = 116L, pearson = -0.6015465, spearman = -0.5901551,
    mi = 0.1922996, mic = 0.3947960
  ))
  expect_close(log10(c(scan$p_value[1], scan$p_adjusted[1])), log10(c(6.213538e-21, 3.728123e-20)))
  expect_equal(igraph::ecount(igraph::as.igraph(scan, alpha = 0.001)), 5)
  expect_shown(scan[scan$n == 153, ], "Scan of 6 pairs of 4 columns")
})

test_that("a stored bootstrap keeps its draws", {
  boot <- stored("bootstrap")
  expect_shown(boot, "Bootstrap of a Gaussian graph: 4 variables, 4 edges")
  for (what in c("inclusion", "strength")) expect_tidy_plot(plot(boot, what = what))
  expect_close(edge_table(boot)$inclusion, c(40, 39, 40, 31, 1, 6) / 40)
  expect_close(tidy(boot)$conf.low[1:3], c(0.1483400, -0.5165686, 0.5229010))
  expect_close(node_table(boot)$strength_high, c(1.5496722, 0.8590618, 1.0105807, 0.9019797))
  expect_close(c(summary(boot)$times, summary(boot)$failed), c(40, 0))

  dropped <- stored("case-drop")
  expect_tidy_plot(plot(dropped))
  expect_close(summary(dropped)$stability$coefficient, c(103, 103, 115) / 153)
})

test_that("a stored comparison and stored differences keep their tests", {
  comparison <- readRDS(test_path("fixtures", "format-2", "comparison.rds"))
  expect_shown(comparison, "Comparison of Gaussian graphs by Species: 4 variables, 3 groups")
  expect_close(comparison$p_value, 0.01)
  expect_close(edge_table(comparison)$pcor_setosa[1], 0.739, 1e-3)

  differences <- readRDS(test_path("fixtures", "format-2", "differences.rds"))
  expect_shown(differences, "Differences in partial correlations: 6 pairs of edges")
  expect_close(differences$difference[1], 0.6309870 - 0.3399423)
})

test_that("a stored mixed graph and its bootstrap keep their edges", {
  boot <- readRDS(test_path("fixtures", "format-2", "mixed-bootstrap.rds"))
  expect_shown(boot$fit, "Mixed graph: 4 variables, 5 edges")
  expect_identical(edge_table(boot$fit)$df, c(3L, 3L, 3L, 1L, 1L))
  expect_equal(coef(boot$fit)[["Sex[Female] -- Survived[Yes]"]], 2.42, tolerance = 0.02)
  expect_shown(boot, "Bootstrap of a mixed graph: 4 variables, 5 edges")
  expect_identical(edge_table(boot)$inclusion[1:3], c(1, 1, 1))
  expect_error(print(replace(boot$fit, "format", 99L)), class = "condep_error_later_format")
})

test_that("a stored learned diagram and its bootstrap are whole, and can be resampled", {
  boot <- readRDS(test_path("fixtures", "format-2", "dag-bootstrap.rds"))
  expect_output(print(boot), "Bootstrap of a learned diagram: 4 nodes, 3 edges")
  expect_output(print(boot$dag), "Learned from normal scores (effective n = 150", fixed = TRUE)
  expect_identical(edges_of(boot$dag), c("Ozone -> Temp", "Solar.R -> Ozone", "Wind -> Ozone"))
  expect_identical(lag_table(boot$dag)$to, c("Ozone", "Wind", "Temp"))
  expect_equal(sum(edge_table(boot)$inclusion), sum(boot$draws$count) / 20)
  expect_identical(dag_bootstrap(boot$dag, 5)$draws$failure, character(5))
})

test_that("a result of a later format is refused, not misread", {
  later <- function(name) replace(stored(name), "format", result_format + 1L)
  expect_refused <- function(result, ...) {
    for (use in list(print, plot, ...)) {
      expect_error(use(result), "later version", class = "condep_error_later_format")
    }
  }
  expect_refused(
    later("selected"), edge_table, node_table, summary, tidy, glance, fitted, residuals, deviance,
    df.residual, logLik, nobs, anova, simulate, partial_cor, igraph::as.igraph, ggm_steps,
    ggm_check, ggm_bootstrap, function(fit) ggm_at(fit, 0),
    function(fit) ggm_drop(fit, "Ozone", "Temp"), function(fit) ggm_explain(fit, "Ozone", "Temp"),
    function(fit) ggm_separated(fit, "Ozone", "Temp"), function(fit) ggm_fit(airquality, fit)
  )
  expect_refused(later("bootstrap"), edge_table, node_table, summary, tidy)

  dag <- later("dag")
  dag["selected"] <- list(integer())
  expect_refused(
    dag, edge_table, node_table, igraph::as.igraph, dag_format, dag_implied, dag_moral, dag_cpdag,
    dag_alternatives, dag_adjust, dag_explain, dag_separators, dag_valid_adjustment,
    function(dag) d_separated(dag, "tar", "gene"), function(dag) dag_simulate(dag, 5),
    function(dag) d_separated_each(dag, "tar", "gene"),
    function(dag) dag_relatives(dag, "tar", "parents")
  )

  scan <- stored("scan")
  attr(scan, "scan")$format <- result_format + 1L
  expect_refused(scan, igraph::as.igraph, function(scan) plot(scan, type = "heatmap"))
})

test_that("scans of format 1 plot, though their data would now declare roles", {
  withr::local_pdf(NULL)
  for (scan in readRDS(test_path("fixtures", "format-1-more", "declared-scans.rds"))) {
    expect_no_error(plot(scan))
    expect_output(print(scan), "Scan of")
  }
})

test_that("a stored report keeps its findings and its parts", {
  report <- readRDS(test_path("fixtures", "format-2", "report.rds"))
  expect_output(print(report), "Higher Ozone goes with higher Temp")
  expect_identical(report$set_aside$column, "twice")
  expect_shown(report$fit, "Gaussian graph: 4 variables, 4 edges")
})

test_that("undirected edges and possible effects open", {
  read <- function(name) readRDS(test_path("fixtures", "format-2", paste0(name, ".rds")))
  expect_equal(edges_of(read("pdag")), c("a -- b", "b -- c", "b -> d", "e -> d"))
  expect_length(dag_alternatives(read("pdag")), 3)
  effects <- read("possible-effects")
  slopes <- c(coef(lm(mpg ~ wt, mtcars))[["wt"]], coef(lm(mpg ~ wt + cyl, mtcars))[["wt"]], 0)
  expect_close(effects$estimate[effects$type == "possible"], slopes)
  expect_shown(effects, "Effect of wt on mpg, from 32 rows")
})
