# Fitting and pruning Gaussian graphs, and the methods of a fit.

# The peers are handed the correlation matrix and their own form of the graph, untimed. Their
# tolerances are as loose as still matches condep to 1e-6.
fit_inputs <- function(p, shape, degree, slack) {
  model <- gaussian_model(p, 2 * p + 100, shape, degree, slack)
  list(
    sample = stats::cor(model$data), n = nrow(model$data), graph = model$graph,
    gaps = which(model$graph == 0 & upper.tri(model$graph), arr.ind = TRUE),
    edges = unname(t(which(model$graph == 1 & upper.tri(model$graph), arr.ind = TRUE)))
  )
}

glasso_fit <- function(sample, gaps, ...) {
  suppressWarnings(glasso::glasso(sample, 0, zero = if (nrow(gaps) > 0) gaps, thr = 1e-6, ...))
}

grim_fit <- function(input, method, eps) {
  gRim::fit_ggm_grips(input$sample, input$edges, input$n, method = method, eps = eps)$Sigma
}

# The procedure of ggm_prune(), with each trial started from the model before.
glasso_prune <- function(sample, n, alpha = 0.05) {
  log_det <- function(x) 2 * sum(log(diag(chol(x))))
  untried <- which(upper.tri(sample), arr.ind = TRUE)
  gaps <- untried[0, ]
  fit <- list(w = sample, wi = solve(sample))
  full <- before <- log_det(sample)
  while (nrow(untried) > 0) {
    pick <- which.min(abs(stats::cov2cor(fit$wi)[untried]))
    more <- rbind(gaps, untried[pick, ])
    trial <- glasso_fit(sample, more, start = "warm", w.init = fit$w, wi.init = fit$wi)
    after <- log_det(trial$w)
    deviances <- n * (after - c(before, full))
    if (all(stats::pchisq(deviances, c(1, nrow(more)), lower.tail = FALSE) > alpha)) {
      gaps <- more
      fit <- trial
      before <- after
    }
    untried <- untried[-pick, , drop = FALSE]
  }
  fit$w
}

same_fit <- function(ours, peer) max(abs(stats::fitted(ours) - peer)) < 1e-6

fits <- data.frame(
  label = c(rep("headline: ", 4), "badly conditioned "),
  p = c(300, 400, 1000, 100, 100), shape = c("random", "lattice", "random", "random", "lattice"),
  degree = c(3, 4, 4, 70, 4), slack = c(rep(0.15, 4), 0.001), target = c(10, 10, 10, 2, 2)
)

prunings <- data.frame(
  label = c("", "", "headline: ", "headline: "), p = c(5, 20, 50, 100), target = c(2, 2, 20, 50)
)

# The baselines for the methods of a fit are what an analyst would write in R, given its matrices.
base_edges <- function(precision, sample, graph) {
  ends <- which(graph == 1 & upper.tri(graph), arr.ind = TRUE)
  data.frame(
    from = rownames(graph)[ends[, 1]], to = rownames(graph)[ends[, 2]],
    pcor = -stats::cov2cor(precision)[ends], cor = sample[ends]
  )
}

base_nodes <- function(precision, graph) {
  pcor <- -stats::cov2cor(precision) * graph
  data.frame(rowSums(graph), rowSums(abs(pcor)), rowSums(pcor), 1 - 1 / diag(precision))
}

base_deviance <- function(fitted, sample, n) {
  n * c(determinant(fitted)$modulus - determinant(sample)$modulus)
}

base_tests <- function(deviance, df) {
  data.frame(deviance, df, p_value = stats::pchisq(deviance, df, lower.tail = FALSE))
}

from_data <- alist("glasso::glasso" = glasso_fit(stats::cor(data), gaps))
refit <- alist("glasso::glasso" = glasso_fit(sample, gaps))
list_edges <- alist("base R" = base_edges(precision, sample, adjacency))

list(
  for_each(fits, job(
    "{label}ggm_fit, {shape} graph of degree {degree}, p = {p}",
    input <- fit_inputs(p, shape, degree, slack), ggm_fit(input$sample, input$graph, n = input$n),
    alist(
      "glasso::glasso" = glasso_fit(input$sample, input$gaps)$w,
      "gRim::ncd" = grim_fit(input, "ncd", if (slack < 0.01) 1e-4 else 1e-3),
      "gRim::covips" = grim_fit(input, "covips", 1e-4)
    ),
    target = target, agree = same_fit(ours, peer)
  )),
  for_each(prunings, job(
    "{label}ggm_prune, p = {p}", data <- gaussian_model(p, 10 * p)$data, ggm_prune(data),
    alist("glasso::glasso" = glasso_prune(stats::cor(data), nrow(data))),
    target = target, agree = same_fit(ours, peer)
  )),
  job(
    "ggm_prune by deviance, p = 8", data <- gaussian_model(8, 80)$data,
    ggm_prune(data, rank = "deviance"),
    alist("gRim::stepwise" = gRbase::stepwise(gRim::cmod(~ .^., data), type = "unrestricted"))
  ),
  for_each(
    data.frame(p = c(5, 30, 300)),
    setup = {
      n <- 10 * p
      model <- gaussian_model(p, n)
      data <- model$data
      adjacency <- model$graph
      sample <- stats::cor(data)
      graph <- igraph::graph_from_adjacency_matrix(adjacency, "undirected")
      pairs <- igraph::as_data_frame(graph)
      gaps <- which(adjacency == 0 & upper.tri(sample), arr.ind = TRUE)
      fit <- ggm_fit(data, graph)
      from <- pairs$from[1]
      to <- pairs$to[1]
      smaller <- ggm_drop(fit, from, to)
      fitted <- stats::fitted(fit)
      precision <- solve(fitted)
      pcor <- partial_cor(fit)
    },
    job("ggm_fit, data frame and igraph, p = {p}", NULL, ggm_fit(data, graph), from_data),
    job(
      "ggm_fit, tibble and table, p = {p}", data <- tibble::as_tibble(data), ggm_fit(data, pairs),
      from_data
    ),
    job(
      "ggm_fit, matrix and formula, p = {p}",
      setup = {
        data <- as.matrix(data)
        formula <- stats::reformulate(paste(pairs$from, pairs$to, sep = ":"))
      },
      ggm_fit(data, formula), from_data
    ),
    job(
      "ggm_fit, correlations and adjacency, p = {p}", NULL, ggm_fit(sample, adjacency, n = n),
      c(refit, alist("ggm::fitConGraph" = ggm::fitConGraph(adjacency, sample, n)))
    ),
    job("ggm_drop, p = {p}", NULL, ggm_drop(fit, from, to), refit),
    job("ggm_add, p = {p}", NULL, ggm_add(smaller, from, to), refit),
    job("ggm_at, p = {p}", NULL, ggm_at(smaller, 0), refit),
    job(
      "ggm_steps, p = {p}", steps <- as.list(ggm_steps(smaller)), ggm_steps(smaller),
      alist("data.frame()" = data.frame(steps))
    ),
    job("edge_table of a fit, p = {p}", NULL, edge_table(fit), list_edges),
    job(
      "node_table of a fit, p = {p}", NULL, node_table(fit),
      alist("base R" = base_nodes(precision, adjacency))
    ),
    job(
      "partial_cor of a fit, p = {p}", NULL, partial_cor(fit),
      alist("cov2cor()" = 2 * diag(p) - stats::cov2cor(precision))
    ),
    job(
      "glance of a fit, p = {p}", NULL, glance(fit),
      alist("qgraph::ggmFit" = qgraph::ggmFit(pcor, sample, n, refit = FALSE))
    ),
    job(
      "anova of two fits, p = {p}", both <- list(stats::fitted(smaller), fitted),
      stats::anova(smaller, fit),
      alist("base R" = {
        deviances <- vapply(both, base_deviance, 0, sample, n)
        base_tests(c(deviances, -diff(deviances)), c(nrow(gaps) + 1:0, 1))
      })
    ),
    job(
      "fitted, residuals, deviance and logLik, p = {p}", NULL,
      list(stats::fitted(fit), stats::residuals(fit), stats::deviance(fit), stats::logLik(fit)),
      alist("base R" = list(
        fitted, sample - fitted, base_deviance(fitted, sample, n),
        -n / 2 * (p * log(2 * pi) + c(determinant(fitted)$modulus) + p)
      ))
    ),
    job(
      "as.igraph of a fit, p = {p}", NULL, igraph::as.igraph(fit),
      alist("igraph::graph_from_data_frame" = {
        igraph::graph_from_data_frame(base_edges(precision, sample, adjacency), FALSE, names(data))
      })
    ),
    job(
      "simulate from a fit, p = {p}", NULL, stats::simulate(fit),
      alist("MASS::mvrnorm" = as.data.frame(MASS::mvrnorm(n, numeric(p), fitted)))
    )
  )
)
