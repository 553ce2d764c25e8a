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

fit_job <- function(p, shape, degree, target, label = "headline: ", slack = 0.15) {
  eval(bquote(job(
    .(sprintf("%sggm_fit, %s graph of degree %g, p = %d", label, shape, degree, p)),
    input <- fit_inputs(.(p), .(shape), .(degree), .(slack)),
    ggm_fit(input$sample, input$graph, n = input$n),
    alist(
      "glasso::glasso" = glasso_fit(input$sample, input$gaps)$w,
      "gRim::ncd" = grim_fit(input, "ncd", 1e-3),
      "gRim::covips" = grim_fit(input, "covips", 1e-4)
    ),
    target = .(target), agree = same_fit(ours, peer)
  )))
}

prune_job <- function(p, target, label = "headline: ") {
  eval(bquote(job(
    .(sprintf("%sggm_prune, p = %d", label, p)),
    data <- gaussian_model(.(p), 10 * .(p))$data,
    ggm_prune(data),
    alist("glasso::glasso" = glasso_prune(stats::cor(data), nrow(data))),
    target = .(target), agree = same_fit(ours, peer)
  )))
}

# Every function of a fit, on a graph of `p` variables. The baselines are what an analyst would
# write in R, given the fitted matrices.
fit_method_jobs <- function(p) {
  setup <- bquote({
    model <- gaussian_model(.(p), 10 * .(p))
    data <- model$data
    table <- tibble::as_tibble(data)
    values <- as.matrix(data)
    sample <- stats::cor(values)
    n <- nrow(data)
    graph <- igraph::graph_from_adjacency_matrix(model$graph, "undirected")
    pairs <- igraph::as_data_frame(graph)
    formula <- stats::reformulate(paste(pairs$from, pairs$to, sep = ":"))
    gaps <- which(model$graph == 0 & upper.tri(sample), arr.ind = TRUE)
    fit <- ggm_fit(data, graph)
    from <- pairs$from[1]
    to <- pairs$to[1]
    smaller <- ggm_drop(fit, from, to)
    from_data <- function(x) glasso_fit(stats::cor(x), gaps)
    precision <- solve(stats::fitted(fit))
  })
  row <- function(name, ours, ...) {
    peers <- eval(substitute(alist(...)))
    eval(bquote(job(.(sprintf("%s, p = %d", name, p)), .(setup), .(substitute(ours)), .(peers))))
  }
  list(
    row("ggm_fit, data frame and igraph", ggm_fit(data, graph), "glasso::glasso" = from_data(data)),
    row("ggm_fit, tibble and table", ggm_fit(table, pairs), "glasso::glasso" = from_data(table)),
    row(
      "ggm_fit, matrix and formula", ggm_fit(values, formula),
      "glasso::glasso" = from_data(values)
    ),
    row(
      "ggm_fit, correlations and adjacency", ggm_fit(sample, model$graph, n = n),
      "ggm::fitConGraph" = ggm::fitConGraph(model$graph, sample, n)
    ),
    row("ggm_drop", ggm_drop(fit, from, to), "glasso::glasso" = glasso_fit(sample, gaps)),
    row("ggm_add", ggm_add(smaller, from, to), "glasso::glasso" = glasso_fit(sample, gaps)),
    row("ggm_at", ggm_at(smaller, 0), "glasso::glasso" = glasso_fit(sample, gaps)),
    row("ggm_steps", ggm_steps(smaller)),
    row("edge_table of a fit", edge_table(fit), "base R" = {
      edges <- which(model$graph == 1 & upper.tri(sample), arr.ind = TRUE)
      data.frame(edges, pcor = -stats::cov2cor(precision)[edges], cor = sample[edges])
    }),
    row("node_table of a fit", node_table(fit), "base R" = {
      pcor <- -stats::cov2cor(precision) * model$graph
      data.frame(rowSums(model$graph), rowSums(abs(pcor)), rowSums(pcor), 1 - 1 / diag(precision))
    }),
    row("tidy of a fit", tidy(fit)),
    row("glance of a fit", glance(fit)),
    row("print of a fit", print(fit)),
    row("summary of a fit, printed", print(summary(fit))),
    row("anova of two fits", stats::anova(smaller, fit)),
    row("fitted, residuals, deviance and logLik", {
      list(stats::fitted(fit), stats::residuals(fit), stats::deviance(fit), stats::logLik(fit))
    }),
    row("as.igraph of a fit", igraph::as.igraph(fit)),
    row(
      "simulate from a fit", stats::simulate(fit),
      "MASS::mvrnorm" = as.data.frame(MASS::mvrnorm(n, numeric(ncol(data)), stats::fitted(fit)))
    )
  )
}

c(
  list(
    fit_job(300, "random", 3, 10),
    fit_job(400, "lattice", 4, 10),
    fit_job(1000, "random", 4, 10),
    fit_job(100, "random", 70, 2),
    prune_job(50, 20),
    prune_job(100, 50),
    fit_job(100, "lattice", 4, 2, label = "badly conditioned ", slack = 0.001),
    prune_job(5, 2, label = ""),
    prune_job(20, 2, label = ""),
    job(
      "ggm_prune by deviance, p = 8", data <- gaussian_model(8, 80)$data,
      ggm_prune(data, rank = "deviance"),
      alist("gRim::stepwise" = gRbase::stepwise(gRim::cmod(~ .^., data), type = "unrestricted"))
    )
  ),
  unlist(lapply(c(5, 30, 300), fit_method_jobs), recursive = FALSE)
)
