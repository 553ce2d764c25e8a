# Whether the correlations can be inverted, and if not, which columns are to blame.

# A weight this small beside the largest is rounding, and its column takes no part in a dependence.
negligible_weight <- 1e-6
# With fewer complete rows to spare, columns of small whole numbers are collinear by chance.
spare_rows <- 10L

# For a method that starts from the complete graph.
check_full_rank <- function(moments, call = parent.frame()) {
  size <- length(moments$variables)
  # A positive definite matrix is accepted with any n.
  is_data <- !is.null(moments$table)
  if ((is_data || !is.finite(moments$log_det)) && !is.null(moments$n) && moments$n <= size) {
    abort_input(
      c("There are {moments$n} rows for {size} variables, and this needs more rows than variables.",
        i = "{.fn ggm_select} finds a sparse graph from so few rows."
      ),
      class = "too_few_rows", call = call
    )
  }
  check_collinear(moments, call)
  if (!is.null(moments$pair_n)) {
    check_observed_together(moments, call)
    inform_little_information(moments)
  }
  invisible(moments)
}

# Refuses exact linear dependence, except that which comes of having no more rows than columns.
check_collinear <- function(moments, call = parent.frame()) {
  if (!is.finite(moments$log_det)) {
    involved <- if ((moments$n %||% Inf) <= length(moments$variables)) {
      copied_columns(moments$cor)
    } else {
      weighted_columns(moments$null_vector)
    }
    if (length(involved) > 0L) abort_collinear(moments, involved, moments$method, call)
  }
  # Ranks, thresholds and shrinkage all hide a column that is the sum of others.
  if (!is.null(moments$table) && (moments$method != "pearson" || !is.null(moments$pair_n))) {
    involved <- dependent_values(moments$table)
    if (length(involved) > 0L) abort_collinear(moments, involved, "pearson", call)
  }
  invisible(moments)
}

weighted_columns <- function(weights) which(abs(weights) > negligible_weight * max(abs(weights)))

copied_columns <- function(cor) {
  cells <- arrayInd(which(abs(cor) > 1 - 1e-12), dim(cor))
  copies <- cells[cells[, 1L] < cells[, 2L], , drop = FALSE]
  if (nrow(copies) > 0L) copies[1L, ]
}

# The columns of which a linear combination is constant, if there are any.
dependent_values <- function(table) {
  complete <- complete_table(table)
  if (complete$rows < length(table$names) + spare_rows) {
    return(NULL)
  }
  estimate <- table_moments_cpp(complete, "pearson", "em", run_control(1L))$moments
  weights <- estimate$null_vector
  if (length(weights) == 0L) {
    return(NULL)
  }
  # One enormous row also makes the matrix singular, so the other rows must bear the weights out.
  involved <- weighted_columns(weights)
  values <- stats::na.omit(table_matrix(subset_table(table, columns = involved)))
  terms <- scale(values, apply(values, 2L, stats::median), (estimate$sd / weights)[involved])
  total <- rowSums(terms)
  misfit <- abs(total - stats::median(total)) > 1e-4 * stats::quantile(rowSums(abs(terms)), 0.75)
  if (mean(misfit) < 0.01) involved
}

abort_collinear <- function(moments, involved, method, call) {
  columns <- moments$variables[involved]
  cause <- if (length(columns) > 2L) {
    "one is a linear combination of the others"
  } else if (method %in% c("normal_scores", "spearman")) {
    "they have the same ranks, as a column and its logarithm do"
  } else {
    "one is a copy of the other, up to units"
  }
  abort_input(
    c(paste0("Columns {.val {columns}} are collinear: ", cause, "."),
      i = "Leave one of them out, such as a total or a column worked out from the others.",
      i = if (is.null(moments$n)) {
        "A matrix from no more rows than columns is singular too; {.fn ggm_select} takes one."
      }
    ),
    class = "collinear_columns", call = call, columns = columns
  )
}

check_observed_together <- function(moments, call) {
  if (min(moments$pair_n) > 0) {
    return(invisible())
  }
  pair <- moments$variables[sort(arrayInd(which.min(moments$pair_n), dim(moments$pair_n)))]
  abort_input(
    c("No row has both {.val {pair[1]}} and {.val {pair[2]}}, so their correlation is unknown.",
      i = "Leave one of them out, or use {.fn ggm_select}, which gives such a pair no edge."
    ),
    class = "unobserved_pair", call = call, columns = pair
  )
}

# Tests that hold every other variable fixed stay valid as the information runs out, by finding
# nothing. That must not pass for an absence of edges.
inform_little_information <- function(moments) {
  size <- length(moments$variables)
  typical <- (sum(moments$pair_n) - sum(diag(moments$pair_n))) / (size * (size - 1))
  if (typical < size) {
    inform_data(
      c(
        "!" = paste(
          "Given all the other variables, the", format_count(moments$n),
          "rows tell as much about an edge as", count_of(round(typical), "complete Gaussian row"),
          "would, so real edges may be missed."
        ),
        i = "`ggm_select()` needs fewer rows."
      ),
      class = "little_information"
    )
  }
}
