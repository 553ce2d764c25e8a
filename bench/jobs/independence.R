# dep_test(), dep_scan(), dag_test() and ggm_check().

confounded <- function(n, kind = "continuous") {
  z <- rnorm(n)
  if (kind == "sorted") z <- sort(z)
  data <- data.frame(x = z^2 + rnorm(n), y = sin(z) + rnorm(n), z)
  switch(kind, tied = round(data, 1), holes = with_holes(data), data)
}

with_holes <- function(data) {
  data[] <- lapply(data, function(x) replace(x, runif(length(x)) < 0.05, NA))
  data
}

categorical <- function(n, strata = 6) {
  z <- sample(strata, n, TRUE)
  draw <- function() factor((z + rbinom(n, 3, 0.4)) %% 4)
  data.frame(x = draw(), y = draw(), z = factor(z))
}

# The plain way to allow for curved confounders.
spline_test <- function(data, x, y, given, df = 12) {
  splines <- lapply(given, function(z) splines::ns(data[[z]], df))
  design <- do.call(cbind, c(list(rep(1, nrow(data))), splines))
  residuals <- stats::.lm.fit(design, cbind(data[[x]], data[[y]]))$residuals
  stats::cor.test(residuals[, 1], residuals[, 2])
}

spline_check <- function(data, graph) {
  pairs <- which(graph == 0 & lower.tri(graph), arr.ind = TRUE)
  stats::p.adjust(apply(pairs, 1, function(pair) {
    given <- which(colSums(graph[pair, ]) > 0)
    spline_test(data, pair[1], pair[2], given, df = 4)$p.value
  }))
}

as_dagitty_tests <- function(implied) {
  structure(class = "dagitty.cis", Map(function(x, y, given) {
    structure(list(X = x, Y = y, Z = given), class = "dagitty.ci")
  }, implied$x, implied$y, implied$given))
}

same_p_value <- function(ours, peer) all.equal(ours$p.value, peer$p.value, check.attributes = FALSE)
same_statistic <- function(ours, peer) all.equal(ours$statistic[[1]], peer$statistic[[1]])

ci_test <- alist(`bnlearn::ci.test` = bnlearn::ci.test("x", "y", "z", data))
xi_test <- alist(`XICOR::xicor` = XICOR::xicor(data$x, data$y, pvalue = TRUE))
spline_residuals <- alist(`cor.test on spline residuals` = {
  residuals <- resid(lm(cbind(x, y) ~ splines::ns(z, 12), data))
  cor.test(residuals[, 1], residuals[, 2])
})
local_tests <- alist(`dagitty::localTests` = dagitty::localTests(peer_dag, data))
same_local_tests <- alist(
  `dagitty::localTests` = dagitty::localTests(peer_dag, as.data.frame(data), tests = same_tests)
)
# These find only the MIC, which is most of a default scan.
all_mics <- alist(
  `minerva::mine` = minerva::mine(data), `minerva::pstats` = minerva::pstats(as.matrix(data))
)
sizes <- data.frame(n = c(100, 1e4, 1e6))

single_tests <- list(
  for_each(
    sizes,
    job(
      "nonlinear dep_test, n = {n}", data <- shaped_pair(n, "circle", 3), dep_test(data$x, data$y),
      xi_test
    ),
    job(
      "linear dep_test, n = {n}", data <- confounded(n), dep_test("x", "y", "z", data, "linear"),
      ci_test, agree = same_p_value(ours, peer)
    ),
    job(
      "discrete dep_test, n = {n}", data <- categorical(n), dep_test("x", "y", "z", data), ci_test,
      agree = same_statistic(ours, peer)
    )
  ),
  for_each(
    data.frame(n = c(100, 1e4, 1e5, 1e6)),
    job(
      "nonlinear dep_test given a curved confounder, n = {n}", data <- confounded(n),
      dep_test("x", "y", "z", data), spline_residuals
    )
  ),
  for_each(
    data.frame(n = 1e4, kind = c("tied", "sorted", "holes")),
    setup = data <- confounded(n, kind),
    job("nonlinear dep_test, {kind}, n = {n}", NULL, dep_test(data$z, data$x),
        alist(`XICOR::xicor` = with(na.omit(data), XICOR::xicor(z, x, pvalue = TRUE)))),
    job(
      "nonlinear dep_test given a curved confounder, {kind}, n = {n}", NULL,
      dep_test("x", "y", "z", data), spline_residuals
    ),
    job("linear dep_test, {kind}, n = {n}", NULL, dep_test("x", "y", "z", data, "linear"), ci_test,
        agree = same_p_value(ours, peer))
  ),
  for_each(
    data.frame(n = 1e4),
    job(
      "discrete dep_test, holes, n = {n}", data <- with_holes(categorical(n)),
      dep_test("x", "y", "z", data), ci_test, agree = same_statistic(ours, peer)
    ),
    job(
      "discrete dep_test, 1,000 strata, n = {n}", data <- categorical(n, 1000),
      dep_test("x", "y", "z", data), ci_test, agree = same_statistic(ours, peer)
    ),
    job(
      "discrete dep_test, text, n = {n}",
      data <- data.frame(lapply(categorical(n), function(x) letters[x])),
      dep_test("x", "y", "z", data),
      alist(`bnlearn::ci.test` = bnlearn::ci.test("x", "y", "z", list2DF(lapply(data, factor)))),
      agree = same_statistic(ours, peer)
    ),
    job(
      "linear dep_test given 20 columns of a matrix, n = {n}",
      {
        data <- unrelated_table(n, 22)
        matrix <- as.matrix(data)
        given <- names(data)[-(1:2)]
      },
      dep_test("x1", "x2", given, matrix, "linear"),
      alist(`bnlearn::ci.test` = bnlearn::ci.test("x1", "x2", given, data)),
      agree = same_p_value(ours, peer)
    ),
    job(
      "linear dep_test of a category, n = {n}",
      data <- unrelated_table(n, 3, c("category", "continuous", "continuous")),
      dep_test("x1", "x2", "x3", data, "linear"),
      alist(`anova(lm())` = anova(lm(x2 ~ x3 + x1, data))),
      agree = all.equal(ours$p.value, peer["x1", "Pr(>F)"])
    ),
    job(
      "nonlinear dep_test given five, tibble, n = {n}",
      data <- tibble::as_tibble(gaussian_model(7, n)$data),
      dep_test("x1", "x2", names(data)[3:7], data),
      alist(`cor.test on spline residuals` = spline_test(data, 1, 2, 3:7))
    )
  ),
  job(
    "MIC test, n = 200", data <- shaped_pair(200, "circle", 1),
    dep_test(data$x, data$y, method = "mic"),
    alist(`minerva::mine_stat` = replicate(
      1000, minerva::mine_stat(data$x, sample(data$y), C = 5, est = "mic_e", measure = "tic")
    ))
  )
)

scans <- list(
  job(
    "headline: distance correlation, n = 20,000", data <- shaped_pair(20000, "circle", 1),
    dep_scan(data, measures = "dcor", test = FALSE),
    alist(`energy::dcor2d` = energy::dcor2d(data$x, data$y)),
    agree = all.equal(ours$dcor^2, peer, check.attributes = FALSE)
  ),
  for_each(
    data.frame(p = ncol(minerva::Spellman)),
    job(
      "headline: MIC of all pairs of Spellman", data <- as.matrix(minerva::Spellman)[, 1:p],
      dep_scan(data, measures = "mic", test = FALSE),
      growth = grows(p = 1000, by = choose(p, 2) / choose(1000, 2))
    )
  ),
  job(
    "headline: MIC of 400 columns of Spellman", data <- as.matrix(minerva::Spellman)[, 1:400],
    dep_scan(data, measures = "mic", test = FALSE),
    alist(`minerva::pstats` = minerva::pstats(data)), target = 10,
    agree = all.equal(sort(ours$mic), sort(peer[, "MIC"]))
  ),
  for_each(
    data.frame(p = 100),
    setup = data <- unrelated_table(300, p),
    job("headline: scan, 300 x {p}", NULL, dep_scan(data), growth = grows(p = 25, by = 16.5)),
    job(
      "headline: scan, 300 x {p}, 2 threads", NULL, dep_scan(data), threads = 2,
      alist(`ours on one thread` = dep_scan(data, threads = 1)), target = 1.6
    ),
    job(
      "headline: scan, 300 x {p}, no test", NULL, dep_scan(data, test = FALSE),
      growth = grows(p = 25, by = 16.5)
    ),
    job(
      "scan, correlations only, 300 x {p}", data <- as.matrix(data),
      dep_scan(data, measures = "spearman"),
      alist(`psych::corr.test` = psych::corr.test(data, method = "spearman", ci = FALSE))
    )
  ),
  job("scan, mtcars", data <- mtcars, dep_scan(data), all_mics),
  for_each(
    data.frame(kind = c("continuous", "rounded", "likert")),
    job("scan, {kind}, 300 x 25", data <- unrelated_table(300, 25, kind), dep_scan(data), all_mics)
  ),
  job(
    "scan, sorted, 300 x 25", data <- list2DF(lapply(unrelated_table(300, 25), sort)),
    dep_scan(data), all_mics
  ),
  job(
    "scan, mixed columns with holes, 1,000 x 40",
    data <- with_holes(unrelated_table(1000, 40, names(column_kinds))), dep_scan(data),
    alist(`minerva::mine` = minerva::mine(
      data[vapply(data, is.numeric, NA)], use = "pairwise.complete.obs"
    ))
  ),
  for_each(
    data.frame(p = 2000),
    job(
      "scan, tibble, against a target, 500 x {p}",
      data <- tibble::as_tibble(unrelated_table(500, p)), dep_scan(data, "x1"),
      growth = grows(p = 200, by = 10)
    )
  ),
  job(
    "scan, correlations without a test, 30 x 2,000", data <- as.matrix(unrelated_table(30, 2000)),
    dep_scan(data, measures = "pearson", test = FALSE),
    alist(`cor() and order()` = {
      r <- cor(data)
      pairs <- which(lower.tri(r), arr.ind = TRUE)
      pairs <- pairs[order(-abs(r[pairs])), ]
      data.frame(from = colnames(r)[pairs[, 2]], to = colnames(r)[pairs[, 1]], pearson = r[pairs])
    })
  ),
  for_each(
    data.frame(n = c(100, 1e4)),
    job(
      "xi, n = {n}", data <- shaped_pair(n, "line", 1),
      dep_scan(data, measures = "xi", test = FALSE),
      alist(`XICOR::xicor` = max(XICOR::xicor(data$x, data$y), XICOR::xicor(data$y, data$x))),
      agree = all.equal(ours$xi, peer)
    )
  )
)

graph_tests <- list(
  for_each(
    data.frame(n = 5000),
    setup = {
      dag <- as_dag(alarm_model())
      peer_dag <- dagitty::dagitty(dag_format(dag))
      data <- as.data.frame(dag_simulate(dag, n))
      same_tests <- as_dagitty_tests(dag_implied(dag))
    },
    job(
      "headline: linear dag_test, alarm, {n} rows", NULL, dag_test(dag, data, "linear"),
      local_tests, target = 20
    ),
    job("headline: default dag_test, alarm, {n} rows", NULL, dag_test(dag, data), local_tests),
    job(
      "linear dag_test, alarm, the peer given the same tests", NULL, dag_test(dag, data, "linear"),
      same_local_tests
    ),
    job(
      "default dag_test, alarm's categories, the peer given the same tests",
      data <- bnlearn::alarm[1:n, ], dag_test(dag, data),
      alist(`bnlearn::ci.test` = for (test in same_tests) {
        if (length(test$Z) > 0) bnlearn::ci.test(test$X, test$Y, test$Z, data)
      })
    )
  ),
  job(
    "dag_test, 4 nodes as text, 100 rows", data <- dag_simulate("a -> b -> c -> d", 100),
    dag_test("a -> b -> c -> d", data),
    alist(`dagitty::localTests` = dagitty::localTests("dag { a -> b -> c -> d }", data))
  ),
  job(
    "dag_test, 100 nodes, matrix, 1,000 rows",
    {
      dag <- as_dag(layered_edges(100))
      data <- as.matrix(dag_simulate(dag, 1000))
      peer_dag <- dagitty::dagitty(dag_format(dag))
      same_tests <- as_dagitty_tests(dag_implied(dag))
    },
    dag_test(dag, data), same_local_tests
  ),
  for_each(
    data.frame(p = c(6, 30, 100)),
    setup = {
      model <- gaussian_model(p, 500)
      fit <- ggm_fit(model$data, model$graph)
    },
    if (p < 100) {
      job(
        "ggm_check, 500 rows, p = {p}", NULL, ggm_check(fit),
        alist(`cor.test on spline residuals` = spline_check(model$data, model$graph))
      )
    } else {
      job("ggm_check, 500 rows, p = {p}", NULL, ggm_check(fit), growth = grows(p = 30, by = 12.3))
    }
  )
)

list(single_tests, scans, graph_tests)
