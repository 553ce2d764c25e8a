cor_methods <- c("pearson", "normal_scores", "spearman", "polychoric")

# What a Gaussian model needs to know about `x`, a table of observations or a matrix of moments.
#
#   variables, cor  the names, and a positive semidefinite correlation matrix
#   log_det         of `cor`; -Inf if it is singular, and then `null_vector` may say why
#   mean, sd        in the data's units, sd with divisor n - 1; 0 and 1 for ranks and latent
#                   variables; no mean from a matrix
#   n, pair_n       the rows used, and NULL or the effective number for each pair's edge
#   sparse_pair_n   the same for a search among sparse graphs; larger when rows are few
#   method, missing the options; the method of a matrix is "matrix"
#   notes           sentences on how the estimate came about
#   table           the as_table() of the rows used, or NULL
as_moments <- function(x, n = NULL, cor = "pearson", missing = "em", control = run_control(),
                       need_n = TRUE, call = caller_env()) {
  cor <- check_choice(cor, cor_methods, call = call)
  missing <- check_choice(missing, c("em", "complete"), call = call)
  if (!is.null(n)) {
    n <- check_number(n, min = 2, call = call)
  }
  check_limit(max(dim(x)[-1L], 1L), "variables", call = call)
  square <- as_square_matrix(x, n, call)
  moments <- if (is.null(square)) {
    table <- unshared(as_table(x, arg = "x", call = call), x)
    table_moments(table, n, cor, missing, control, call)
  } else {
    matrix_moments(square, n, need_n, control, call)
  }
  c(moments, list(missing = missing))
}

matrix_moments <- function(square, n, need_n, control, call) {
  standardized <- standardize_matrix(square, call)
  definiteness <- definiteness_cpp(standardized$cor, control)
  if (definiteness$indefinite) {
    abort_indefinite(standardized$cor, call)
  }
  if (need_n && is.null(n)) {
    abort_input(
      c("{.arg x} is a correlation or covariance matrix, so {.arg n} is needed.",
        i = "Set {.arg n} to the number of observations behind it."
      ),
      class = "missing_n", call = call
    )
  }
  list(
    variables = colnames(square), cor = standardized$cor, log_det = definiteness$log_det,
    null_vector = definiteness$null_vector, mean = NULL, sd = standardized$sd, n = n,
    pair_n = NULL, sparse_pair_n = NULL, method = "matrix", notes = character(), table = NULL
  )
}

table_moments <- function(table, n, cor, missing, control, call) {
  check_observations(table, n, cor, call)
  gaps <- if (anyNA(table$values, recursive = TRUE)) count_gaps(table, missing, call)
  if (!is.null(gaps) && gaps$left_out > 0L) {
    table <- subset_table(table, gaps$kept)
  }
  variables <- table$names
  estimate <- estimate_moments_cpp(table, cor, list(variables, variables), control)
  if (is_failure(estimate)) {
    abort_constant(variables[estimate$indices], gaps, missing, call)
  }
  definiteness <- if (table$rows > length(variables) || !is.null(estimate$pair_n)) {
    definiteness_cpp(estimate$cor, control)
  }
  inform_row_numbers(table)
  totals <- totals_row_cpp(table)
  if (totals > 0L) {
    inform_totals(gaps$kept[totals] %||% totals)
  } else if (cor == "pearson") {
    inform_distortion(table, estimate, gaps$kept, control)
  }
  names(estimate$mean) <- names(estimate$sd) <- variables
  list(
    variables = variables, cor = estimate$cor, log_det = definiteness$log_det %||% -Inf,
    null_vector = definiteness$null_vector, mean = estimate$mean,
    sd = estimate$sd, n = as.double(table$rows),
    pair_n = estimate$pair_n, sparse_pair_n = estimate$sparse_pair_n, method = cor,
    notes = moments_notes(estimate, gaps, cor, missing), table = table
  )
}

check_observations <- function(table, n, cor, call) {
  size <- length(table$names)
  if (size < 2L || table$rows < 2L) {
    abort_input(
      "{.arg x} has {table$rows} row{?s} and {size} column{?s}; correlations need two of each.",
      class = if (size < 2L) "too_few_columns" else "too_few_rows", call = call
    )
  }
  if (!is.null(n) && n != table$rows) {
    abort_input(
      c("{.arg n} is {n}, but {.arg x} is a table of {table$rows} observations.",
        i = "Leave {.arg n} out. It goes with a correlation or covariance matrix, which is square
             and symmetric."
      ),
      class = "conflicting_n", call = call
    )
  }
  if (cor == "polychoric") {
    check_limit(size, "polychoric_variables", "Use normal scores.", call = call)
  }
}

# What is missing from a table, and the rows that the option `missing` keeps.
count_gaps <- function(table, missing, call) {
  size <- length(table$names)
  counts <- count_missing_cpp(table)
  if (any(counts$columns == table$rows)) {
    empty <- table$names[counts$columns == table$rows]
    abort_input(
      c("{cli::qty(length(empty))}Column{?s} {.val {empty}} {?has/have} no values.",
        i = "Leave {cli::qty(length(empty))}{?it/them} out. A separator at the end of each line of
             a file makes an empty column."
      ),
      class = "empty_column", call = call, columns = empty
    )
  }
  kept <- which(counts$rows < if (missing == "complete") 1L else size)
  if (length(kept) < 2L) {
    abort_input(
      c("Only {length(kept)} of the {table$rows} rows can be used.",
        i = if (missing == "complete") "{.code missing = \"em\"} uses incomplete rows too."
      ),
      class = "too_few_rows", call = call
    )
  }
  list(
    kept = kept, left_out = table$rows - length(kept), values = sum(counts$rows[kept]),
    rows = sum(counts$rows[kept] > 0L)
  )
}

abort_constant <- function(constant, gaps, missing, call) {
  abort_input(
    c("{cli::qty(length(constant))}Column{?s} {.val {constant}} {?is/are} constant, so
       {cli::qty(length(constant))}{?it has/they have} no correlations.",
      i = if (missing == "complete" && !is.null(gaps)) "Only the complete rows were used.",
      i = "Leave {cli::qty(length(constant))}{?it/them} out."
    ),
    class = "constant_column", call = call, columns = constant
  )
}

abort_indefinite <- function(cor, call) {
  worst <- which.max(abs(cor) - diag(nrow(cor)))
  pair <- colnames(cor)[sort(arrayInd(worst, dim(cor)))]
  abort_input(
    c("The matrix is indefinite: no data have these correlations.",
      x = if (abs(cor[worst]) > 1) {
        "It gives {.val {pair}} a correlation of {signif(cor[worst], 4)}."
      },
      i = "Pairwise deletion, polychoric estimates, rounding and typing errors can do this. Pass
           the observations if you have them, or repair it with {.fn Matrix::nearPD}."
    ),
    class = "indefinite_matrix", call = call, columns = if (abs(cor[worst]) > 1) pair
  )
}
