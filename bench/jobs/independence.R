# dep_test(), dep_scan(), dag_test() and ggm_check().

# Gives each job of a family its own size, as a literal in its setup.
sized <- function(sizes, make) {
  lapply(sizes, function(size) eval(do.call(substitute, list(make, list(size = size)))))
}

confounded <- function(n) {
  z <- rnorm(n)
  data.frame(x = z^2 + rnorm(n), y = sin(z) + rnorm(n), z)
}

categorical <- function(n) {
  z <- sample(6, n, TRUE)
  draw <- function() factor((z + rbinom(n, 3, 0.4)) %% 4)
  data.frame(x = draw(), y = draw(), z = factor(z))
}

alarm_setup <- quote({
  model <- alarm_model()
  dag <- as_dag(model)
  peer_dag <- dagitty::dagitty(dag_format(dag))
  data <- as.data.frame(dag_simulate(dag, 5000))
  implied <- dag_implied(dag)
  same_tests <- structure(class = "dagitty.cis", Map(function(x, y, given) {
    structure(list(X = x, Y = y, Z = given), class = "dagitty.ci")
  }, implied$x, implied$y, implied$given))
})

with_setup <- function(setup, job) replace(job, "setup", list(setup))

c(
  list(
    with_setup(alarm_setup, job(
      "headline: linear dag_test, alarm, 5,000 rows", NULL, dag_test(dag, data, "linear"),
      alist(`dagitty::localTests` = dagitty::localTests(peer_dag, data)), target = 20
    )),
    with_setup(alarm_setup, job(
      "headline: default dag_test, alarm, 5,000 rows", NULL, dag_test(dag, data),
      alist(`dagitty::localTests` = dagitty::localTests(peer_dag, data))
    )),
    with_setup(alarm_setup, job(
      "linear dag_test, alarm, the peer given the same tests", NULL, dag_test(dag, data, "linear"),
      alist(`dagitty::localTests` = dagitty::localTests(peer_dag, data, tests = same_tests))
    )),
    with_setup(bquote({
      .(alarm_setup)
      data <- bnlearn::alarm[1:5000, ]
    }), job(
      "default dag_test, alarm's categories, the peer given the same tests", NULL,
      dag_test(dag, data),
      alist(`bnlearn::ci.test` = for (test in same_tests) {
        if (length(test$Z) > 0) bnlearn::ci.test(test$X, test$Y, test$Z, data)
      })
    )),
    job("headline: distance correlation, n = 20,000", data <- shaped_pair(20000, "circle", 1),
        dep_scan(data, measures = "dcor", test = FALSE),
        alist(`energy::dcor2d` = energy::dcor2d(data$x, data$y)),
        agree = all.equal(ours$dcor^2, peer, check.attributes = FALSE)),
    job("headline: MIC of all pairs of Spellman", data <- as.matrix(minerva::Spellman),
        dep_scan(data, measures = "mic", test = FALSE)),
    job("headline: MIC of 400 columns of Spellman", data <- as.matrix(minerva::Spellman)[, 1:400],
        dep_scan(data, measures = "mic", test = FALSE),
        alist(`minerva::pstats` = minerva::pstats(data)), target = 10,
        agree = all.equal(sort(ours$mic), sort(peer[, "MIC"]))),
    job("headline: scan, 300 x 100", data <- unrelated_table(300, 100), dep_scan(data)),
    job("headline: scan, 300 x 100, 2 threads", data <- unrelated_table(300, 100), dep_scan(data),
        threads = 2),
    job("headline: scan, 300 x 100, no test", data <- unrelated_table(300, 100),
        dep_scan(data, test = FALSE)),
    job("scan, mixed columns with holes, 1,000 x 40", {
      data <- unrelated_table(1000, 40, names(column_kinds))
      data[] <- lapply(data, replace, sample(1000, 50), NA)
      data[] <- lapply(data, sample)
    }, dep_scan(data)),
    job("scan, tibble, against a target, 500 x 2,000",
        data <- tibble::as_tibble(unrelated_table(500, 2000)), dep_scan(data, "x1")),
    job("scan, correlations only, 300 x 100", data <- as.matrix(unrelated_table(300, 100)),
        dep_scan(data, measures = "spearman"),
        alist(`psych::corr.test` = psych::corr.test(data, method = "spearman", ci = FALSE))),
    job("scan, mtcars", NULL, dep_scan(mtcars), alist(`minerva::mine` = minerva::mine(mtcars))),
    job("MIC test, n = 200", data <- shaped_pair(200, "circle", 1),
        dep_test(data$x, data$y, method = "mic"),
        alist(`minerva::mine_stat` = replicate(
          1000, minerva::mine_stat(data$x, sample(data$y), C = 5, est = "mic_e", measure = "tic")
        ))),
    job("print of a scan", scan <- dep_scan(unrelated_table(30, 400)), print(scan)),
    job("plot of a scan", scan <- dep_scan(unrelated_table(30, 400)), plot(scan)),
    job("heat map of a scan", scan <- dep_scan(unrelated_table(30, 400)), plot(scan, "heatmap")),
    job("as.igraph of a scan", scan <- dep_scan(unrelated_table(30, 400)), igraph::as.igraph(scan)),
    with_setup(bquote({
      .(alarm_setup)
      result <- dag_test(dag, data, "linear")
    }), job("print and plot of a dag_test", NULL, plot(print(result)))),
    job("dag_test, 4 nodes as text, 100 rows", data <- dag_simulate("a -> b -> c -> d", 100),
        dag_test("a -> b -> c -> d", data),
        alist(`dagitty::localTests` = dagitty::localTests("dag { a -> b -> c -> d }", data))),
    job("dag_test, 100 nodes, matrix, 1,000 rows", {
      dag <- as_dag(layered_edges(100))
      data <- as.matrix(dag_simulate(dag, 1000))
    }, dag_test(dag, data))
  ),
  sized(c(100, 1e4, 1e6), quote(job(
    paste("nonlinear dep_test, n =", size), data <- shaped_pair(size, "circle", 3),
    dep_test(data$x, data$y),
    alist(`XICOR::xicor` = XICOR::xicor(data$x, data$y, pvalue = TRUE))
  ))),
  sized(c(100, 1e4, 1e5, 1e6), bquote(job(
    paste("nonlinear dep_test given a curved confounder, n =", size), data <- .(confounded)(size),
    dep_test("x", "y", "z", data),
    alist(`cor.test on spline residuals` = {
      residuals <- resid(lm(cbind(x, y) ~ splines::ns(z, 12), data))
      cor.test(residuals[, 1], residuals[, 2])
    }), target = NA
  ))),
  sized(c(100, 1e4, 1e6), bquote(job(
    paste("linear dep_test, n =", size), data <- .(confounded)(size),
    dep_test("x", "y", "z", data, "linear"),
    alist(`bnlearn::ci.test` = bnlearn::ci.test("x", "y", "z", data)),
    agree = all.equal(ours$p.value, peer$p.value, check.attributes = FALSE)
  ))),
  sized(c(100, 1e4, 1e6), bquote(job(
    paste("discrete dep_test, n =", size), data <- .(categorical)(size),
    dep_test("x", "y", "z", data),
    alist(`bnlearn::ci.test` = bnlearn::ci.test("x", "y", "z", data)),
    agree = all.equal(ours$statistic, peer$statistic, check.attributes = FALSE)
  ))),
  sized(c(100, 1e4), quote(job(
    paste("xi, n =", size), data <- shaped_pair(size, "line", 1),
    dep_scan(data, measures = "xi", test = FALSE),
    alist(`XICOR::xicor` = max(XICOR::xicor(data$x, data$y), XICOR::xicor(data$y, data$x))),
    agree = all.equal(ours$xi, peer)
  ))),
  sized(c(6, 30, 100), quote(job(
    paste("ggm_check, 500 rows, p =", size), {
      model <- gaussian_model(size, 500)
      fit <- ggm_fit(model$data, model$graph)
    }, ggm_check(fit)
  )))
)
