cor_methods <- c("pearson", "normal_scores", "spearman", "polychoric")

# What a Gaussian model needs to know about `x`, a table of observations or a matrix of moments.
#
#   variables, cor  the names, and a positive semidefinite correlation matrix
#   log_det         of `cor`; -Inf if it is singular
#   mean, sd        in the data's units, sd with divisor n - 1; 0 and 1 for ranks and latent
#                   variables; no mean from a matrix
#   n, pair_n       the cases used, less `spent`; and NULL or each pair's effective number
#   sparse_pair_n   the same for a search among sparse graphs; larger when rows are few
#   spent           NULL, or the degrees of freedom that went into `given` and earlier rows
#   design_df       NULL, or those of the effective sizes under weights or clusters
#   time            NULL, or the lagged part of rows in time order
#   method, missing the options; the method of a matrix is "matrix"
#   notes           sentences on how the estimate came about
#   table           the as_table() of the rows used, or NULL; a copy of its own if it is `stored`
#
# Unless the moments are `for_tests`, `n` may be unknown and the effective sizes are rough.
as_moments <- function(x, n = NULL, cor = "pearson", missing = "em", control = run_control(),
                       for_tests = TRUE, stored = TRUE, given = NULL, arg = "x") {
  call <- control$frame
  cor <- check_choice(cor, cor_methods, call = call)
  missing <- check_choice(missing, c("em", "complete"), call = call)
  if (!is.null(n)) {
    n <- check_number(n, min = 2, call = call)
  }
  check_limit(max(dim(x)[-1L], 1L), "variables", call = call)
  square <- as_square_matrix(x, n, call)
  if (is.null(square)) {
    source <- as_source(x, call)
    table <- as_table(source, FALSE, arg, call, honours = all_roles, given = given)
    check_observations(table, n, cor, arg, call)
    if (for_tests) {
      check_rows(table, call)
    } else if (length(table$wandering) > 0L) {
      warn_data(wandering_message, class = "undeclared_time")
    }
    # data.table sorts columns in place, and any data frame can become one later.
    if (stored && is.list(x) && is.null(table$roles$steps)) table <- rlang::duplicate(table)
    return(observed_moments(table, source$rows, cor, missing, for_tests, control))
  }
  if (length(given) > 0L) {
    abort_input(
      c("{.arg given} needs the observations, but {.arg {arg}} is a correlation or covariance
         matrix.",
        i = "Leave {.arg given} out: each variable is then held fixed as a node."),
      class = "needs_rows", call = call
    )
  }
  moments <- matrix_moments(square, n, missing, control, call)
  if (for_tests && is.null(n)) {
    abort_input(
      c("{.arg {arg}} is a correlation or covariance matrix, so {.arg n} is needed.",
        i = "Set {.arg n} to the number of observations behind it."
      ),
      class = "missing_n", call = call
    )
  }
  moments
}

new_moments <- function(estimate, log_det, n, method, missing, notes = character(), table = NULL) {
  variables <- colnames(estimate$cor)
  named <- function(values) if (!is.null(values)) stats::setNames(values, variables)
  list(
    variables = variables, cor = estimate$cor, log_det = log_det, mean = named(estimate$mean),
    sd = named(estimate$sd), n = n, pair_n = estimate$pair_n,
    sparse_pair_n = estimate$sparse_pair_n, method = method, notes = notes, table = table,
    missing = missing
  )
}

matrix_moments <- function(square, n, missing, control, call) {
  estimate <- standardize_matrix(square, control, call)
  rank <- definiteness_cpp(estimate$cor, control)
  if (rank$indefinite) {
    abort_indefinite(square, estimate$cor, call)
  }
  inform_odd_diagonal(square)
  notes <- if (any(abs(estimate$sd - 1) > mirror_tolerance)) {
    "Its diagonal is not all 1, so the matrix was read as covariances."
  }
  new_moments(estimate, rank$log_det, n, "matrix", missing, c(character(), notes))
}

estimate_moments <- function(table, cor, for_tests, control) {
  table_moments_cpp(table, cor, for_tests, list(table$names, table$names), control)
}

# Of an as_table(). `rows` are those of its as_source().
observed_moments <- function(table, rows, cor, missing, for_tests, control) {
  if (!is.null(table$roles$steps)) {
    return(series_moments(table, cor, missing, for_tests, control))
  }
  rows <- rows %||% seq_len(table$rows)
  table_moments(with_given_sorted(table), rows, cor, missing, for_tests, control)
}

# The moments of what the earlier rows leave unexplained.
series_moments <- function(table, cor, missing, for_tests, control) {
  series <- time_residuals(table, cor, control)
  # Indicators keep their levels; see lasting_levels().
  cor <- if (isTRUE(table$has_indicators)) "pearson" else series$cor
  moments <- table_moments(
    series$table, NULL, cor, missing, for_tests, control, series$time$row_notes
  )
  spent <- series$table$spent %||% 0
  left <- max(moments$n - spent, 2)
  # The spread between clusters shows what their means cost.
  if (!is.null(moments$pair_n) && is.null(series$table$roles$cluster)) {
    sizes <- c("pair_n", "sparse_pair_n")
    moments[sizes] <- lapply(moments[sizes], `*`, left / moments$n)
  }
  moments[c("n", "spent", "time")] <- list(left, moments$n - left, series$time)
  moments
}

# `rows` are NULL, or the places of the table's rows in the user's data.
table_moments <- function(table, rows, cor, missing, for_tests, control,
                          on_rows = row_notes(table)) {
  call <- control$frame
  on_rows <- c(on_rows, given_note(table$given))
  lacking <- given_gaps(table, call)
  if (!is.null(lacking)) {
    table <- subset_table(table, lacking$kept)
    rows <- rows[lacking$kept]
  }
  gaps <- if (anyNA(table$values, recursive = TRUE)) count_gaps(table, missing, call)
  if (!is.null(gaps) && gaps$left_out > 0L) {
    table <- subset_table(table, gaps$kept)
    rows <- rows[gaps$kept]
  }
  # Rows that were left out may have been whole clusters.
  if (for_tests && !is.null(rows)) check_rows(table, call)
  estimate <- estimate_moments(table, cor, for_tests, control)
  if (is_failure(estimate)) {
    check_adjusted(estimate, table, call)
    abort_constant(table$names[estimate$indices], gaps, missing, call)
  }
  incomplete <- isTRUE(gaps$values > 0)
  can_invert <- estimate$n > length(table$names) || incomplete || cor == "polychoric"
  rank <- if (can_invert) definiteness_cpp(estimate$cor, control) else list(log_det = -Inf)
  moments <- new_moments(estimate, rank$log_det, estimate$n, cor, missing, table = table)
  if (estimate$spent > 0) moments$spent <- estimate$spent
  if (is.finite(estimate$design_df)) moments$design_df <- estimate$design_df
  known <- if (cor == "pearson" && !incomplete) c(estimate, rank)
  nearly_collinear <- check_values_independent(moments, known, control, call)
  if (!is.null(rows)) inform_distortion(table, estimate, rows)
  moments$notes <- c(
    on_rows, lacking$note, moments_notes(moments, estimate, gaps, nearly_collinear)
  )
  moments
}

check_observations <- function(table, n, cor, arg, call) {
  size <- length(table$names)
  check_limit(size, "variables", call = call)
  if (size < 2L || table$rows < 2L) {
    abort_input(
      "{.arg {arg}} has {table$rows} row{?s} and {size} column{?s}; correlations need two of
       each.",
      class = if (size < 2L) "too_few_columns" else "too_few_rows", call = call
    )
  }
  if (!is.null(n) && n != table_cases(table)) {
    abort_input(
      c("{.arg n} is {n}, but {.arg {arg}} is a table of {format_count(table_cases(table))}
         observations.",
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
