# What dep_test(), dag_test() and ggm_check() share: running tests, and reading their results.

# In the order of TestMethod and LinkPattern in src/core/independence/result.h.
test_methods <- c("auto", "linear", "discrete", "nonlinear")
test_patterns <- c(NA, "monotone", "curved", "wavy", "groups")

# Each statement holds the positions in `table` of x, y and the given columns.
run_tests <- function(table, statements, method, control) {
  check_test_columns(table, statements, method, control$frame)
  read_tests(test_statements_cpp(table, statements, match(method, test_methods) - 1L, control))
}

read_tests <- function(tests) {
  if (any(tests$copies > 0L)) {
    inform_copies(max(tests$copies))
  }
  tests$method <- test_methods[tests$method + 1L]
  tests$pattern <- test_patterns[tests$pattern + 1L]
  tests$p_value <- p_from_log_cpp(tests$log_p)
  tests
}

by_evidence <- function(columns, log_p) {
  lapply(columns, `[`, strongest_first_cpp(-log_p, run_control()))
}

# A correlation is near normal on Fisher's scale, and an association between groups when squared.
test_intervals <- function(tests, conf_level) {
  margin <- stats::qnorm((1 + conf_level) / 2) * tests$std_error
  of_groups <- which(tests$pattern == "groups")
  bound <- function(margin) {
    value <- tanh(atanh(tests$estimate) + margin)
    if (length(of_groups) > 0L) {
      value[of_groups] <- sqrt(pmin.int(pmax.int(tests$estimate^2 + margin, 0), 1)[of_groups])
    }
    value
  }
  list(conf_low = bound(-margin), conf_high = bound(margin))
}

# How a pattern reads in a sentence, as in "a curved link".
pattern_words <- function(pattern, estimate = NULL) {
  direction <- if (is.null(estimate)) "monotone" else if (estimate > 0) "rising" else "falling"
  switch(pattern,
    monotone = paste("a", direction, "link"),
    curved = "a curved link",
    wavy = "a wavy link",
    groups = "a difference between groups"
  )
}

error_rate_words <- function(p_adjust) {
  if (p_adjust == "none") {
    "not adjusted"
  } else if (p_adjust %in% c("BH", "BY", "fdr")) {
    "false discovery rate"
  } else {
    "family-wise"
  }
}

untested_note <- function(p_values) {
  count <- sum(is.na(p_values))
  if (count > 0L) {
    paste(
      count_of(count, "pair"), "could not be tested:",
      "too few complete rows, or no variation left."
    )
  }
}

check_test_columns <- function(table, statements, method, call) {
  if (method == "discrete") {
    for (j in intersect(which(table$kinds == "number"), unlist(statements))) {
      check_few_values(table_column(table, j), table$names[j], call)
    }
    return()
  }
  conditional <- statements[lengths(statements) > 2L]
  if (method != "linear" && length(conditional) > 0L) {
    check_limit(table$rows, "conditional_rows", "Use a sample, or `method = \"linear\"`.", call)
  }
  if (any(table$kinds == "category")) {
    check_contrasts(table, if (method == "linear") statements else conditional, method, call)
  }
}

# Strata of one row each would hide any dependence.
check_few_values <- function(values, name, call) {
  values <- values[!is.na(values)]
  distinct <- length(unique(values))
  if (distinct > 10L && distinct > length(values) / 2) {
    abort_input(
      c("Column {.val {name}} has {distinct} different values in {length(values)} rows.",
        i = "The discrete test needs a few values that repeat.",
        i = "Use {.code method = \"nonlinear\"}, or group the values with {.fn cut}."),
      class = "not_discrete", call = call
    )
  }
}

# A regression takes its largest given category as strata, and needs a term for each level of the
# other categories in it.
check_contrasts <- function(table, statements, method, call) {
  levels <- numeric(length(table$names))
  categories <- which(table$kinds == "category")
  levels[categories] <- vapply(table$values[categories], function(x) max(x, 0, na.rm = TRUE), 0)
  if (sum(levels) <= limits$contrasts$most) {
    return()
  }
  for (statement in statements) {
    if (method == "auto" && all(levels[statement] > 0)) next
    given <- levels[statement[-(1:2)]]
    terms <- sum(given) - max(given, 0) + if (method == "linear") sum(levels[statement[1:2]]) else 0
    check_limit(terms, "contrasts", "Merge rare levels.", call)
  }
}

# The tests need rows, and would take a correlation matrix for a few of them.
check_not_correlations <- function(data, call = caller_env()) {
  labelled <- nrow(data) == ncol(data) && !is.null(match_row_names(rownames(data), colnames(data)))
  values <- if (labelled) unname(as.matrix(data))
  if (is.numeric(values) && isSymmetric(values)) {
    abort_input(
      c("{.arg data} looks like a correlation or covariance matrix.",
        i = "These tests need the observations themselves, one in each row."),
      class = "needs_rows", call = call
    )
  }
}
