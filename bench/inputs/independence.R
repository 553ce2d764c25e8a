# Data with known dependence and independence. The caller sets the seed.

# Columns as people have them.
column_kinds <- list(
  continuous = function(n) stats::rnorm(n),
  rounded = function(n) round(stats::rnorm(n), 1),
  likert = function(n) sample(5, n, TRUE, c(1, 2, 4, 6, 3)),
  binary = function(n) stats::rbinom(n, 1, 0.4),
  counts = function(n) stats::rpois(n, 0.5),
  `90% zeros` = function(n) stats::rbinom(n, 1, 0.1) * stats::rexp(n),
  `5% events` = function(n) stats::rbinom(n, 1, 0.05),
  category = function(n) factor(sample(5, n, TRUE, 1 / 1:5))
)

unrelated_table <- function(n, p, kinds = "continuous") {
  columns <- lapply(rep_len(column_kinds[kinds], p), function(draw) draw(n))
  list2DF(stats::setNames(columns, paste0("x", seq_len(p))))
}

# y follows x in a shape, with noise in units of the signal's standard deviation.
shaped_pair <- function(n, shape, noise) {
  x <- stats::runif(n, -1, 1)
  signal <- switch(shape,
    line = x,
    step = sign(x),
    parabola = x^2,
    cubic = x^3 - 0.6 * x,
    circle = sample(c(-1, 1), n, TRUE) * sqrt(1 - x^2),
    cross = sample(c(-1, 1), n, TRUE) * x,
    `slow sine` = sin(2 * pi * x),
    `fast sine` = sin(8 * pi * x)
  )
  data.frame(x, y = signal + stats::rnorm(n, sd = noise * stats::sd(signal)))
}

# A DAG as a from/to table, in which each node has up to three earlier parents.
layered_edges <- function(p) {
  parents <- lapply(2:p, function(node) sample.int(node - 1, min(node - 1, sample(3, 1))))
  data.frame(from = paste0("x", unlist(parents)), to = paste0("x", rep(2:p, lengths(parents))))
}

# The ALARM network of Beinlich and others (1989), as bnlearn's help page for its data gives it.
alarm_model <- function() {
  found <- new.env()
  utils::capture.output(utils::example("alarm", "bnlearn", local = found, echo = FALSE))
  found$modelstring
}
