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
                       need_n = TRUE) {
  call <- control$frame
  cor <- check_choice(cor, cor_methods, call = call)
  missing <- check_choice(missing, c("em", "complete"), call = call)
  if (!is.null(n)) {
    n <- check_number(n, min = 2, call = call)
  }
  shape <- dim(x)
  check_limit(max(shape[-1L], 1L), "variables", call = call)
  square <- as_square_matrix(x, shape, n, call)
  if (is.null(square)) {
    table <- as_table(x, FALSE, "x", call)
    if (is.list(x)) table <- unshared(table, x)
    return(table_moments(table, n, cor, missing, control, call))
  }
  moments <- matrix_moments_cpp(square, n, missing, control)
  if (is_failure(moments)) {
    abort_matrix(moments, square, call)
  }
  if (need_n && is.null(n)) {
    abort_input(
      c("{.arg x} is a correlation or covariance matrix, so {.arg n} is needed.",
        i = "Set {.arg n} to the number of observations behind it."
      ),
      class = "missing_n", call = call
    )
  }
  moments
}

table_moments <- function(table, n, cor, missing, control, call) {
  check_observations(table, n, cor, call)
  gaps <- if (anyNA(table$values, recursive = TRUE)) count_gaps(table, missing, call)
  if (!is.null(gaps) && gaps$left_out > 0L) {
    table <- subset_table(table, gaps$kept)
  }
  estimate <- table_moments_cpp(table, cor, missing, control)
  if (is_failure(estimate)) {
    abort_constant(table$names[estimate$indices], gaps, missing, call)
  }
  if (any(table$names[1L] == row_number_names)) {
    inform_row_numbers(table)
  }
  moments <- estimate$moments
  if (!is.null(estimate$suspects)) {
    inform_distortion(table, moments$cor, estimate$suspects, gaps$kept, control)
  }
  if (!is.null(gaps) || cor == "polychoric") {
    moments$notes <- moments_notes(estimate, gaps, cor, missing)
  }
  moments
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
