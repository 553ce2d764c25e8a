# What dep_test(), dag_test() and ggm_check() share: checking columns, and reading results.

# In the order of the enumerations in src/core/independence/result.h.
test_methods <- c("auto", "linear", "discrete", "nonlinear")
link_patterns <- c("monotone", "curved", "wavy", "groups")
test_obstacles <- c(
  "fewer than 4 complete rows", "a variable is constant",
  "the given variables determine one of the two", "too few rows for the given variables"
)

single_test_methods <- c(test_methods, "mic")

# The columns that the core returns, with words for its codes and with `p_value`.
named_tests <- function(tests) {
  tests$method <- test_methods[tests$method + 1L]
  tests$pattern <- c(NA, link_patterns)[tests$pattern + 1L]
  tests$reason <- c(NA, test_obstacles)[tests$reason + 1L]
  tests$p_value <- p_from_log(tests$log_p)
  tests
}

# No finite sample rules chance out, so a p-value too small for a double is not rounded to 0.
p_from_log <- function(log_p) pmax.int(exp(log_p), .Machine$double.xmin)

# The lower (`side` -1) or upper (1) ends of the intervals. A correlation is near normal on Fisher's
# scale, and an association between groups when squared.
confidence_bound <- function(tests, conf_level, side) {
  margin <- side * stats::qnorm((1 + conf_level) / 2) * tests$std_error
  bound <- tanh(atanh(tests$estimate) + margin)
  groups <- tests$pattern %in% "groups"
  if (any(groups)) {
    bound[groups] <- sqrt(pmin.int(pmax.int(tests$estimate^2 + margin, 0), 1))[groups]
  }
  bound
}

# Evidence that differs only by rounding keeps its order.
by_evidence <- function(columns, log_p) rows_of(columns, order(round(log_p, 9)))

# How a pattern reads in a sentence, as in "a curved link".
pattern_words <- function(pattern, estimate = NULL) {
  switch(pattern,
    monotone = if (is.null(estimate)) {
      "a monotone link"
    } else if (estimate > 0) {
      "a rising link"
    } else {
      "a falling link"
    },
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

untested_note <- function(p_values, reasons = NULL) {
  if (anyNA(p_values)) {
    reasons <- reasons %||% "too few complete rows, or no variation left"
    paste0(
      count_of(sum(is.na(p_values)), "pair"), " could not be tested: ",
      paste(unique(reasons[!is.na(reasons)]), collapse = "; "), "."
    )
  }
}

is_categorical <- function(j, table) {
  kind <- table$kinds[j]
  kind == "category" || (kind == "ordered" && max(0, table_column(table, j), na.rm = TRUE) <= 2)
}

# Each statement holds the positions in `table` of x, y and the given columns.
check_test_columns <- function(table, statements, method, call) {
  if (method == "discrete") {
    for (j in intersect(which(table$kinds == "number"), unlist(statements))) {
      check_few_values(table_column(table, j), table$names[j], call)
    }
    return()
  }
  is_long <- method != "linear" && table$rows > limits$conditional_rows$most
  is_adjusted <- function(columns) {
    length(columns) > 2L && (method != "auto" || !all(vapply(columns, is_categorical, NA, table)))
  }
  if (is_long && any(vapply(statements, is_adjusted, NA))) {
    check_limit(table$rows, "conditional_rows", "Use a sample, or `method = \"linear\"`.", call)
  }
  # Where the levels are at hand, their number mostly settles it.
  levels <- table$levels
  if (is.null(levels) || sum(lengths(levels)) > limits$contrasts$most) {
    check_contrasts(table, statements, method, call)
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
  is_category <- table$kinds == "category"
  levels <- numeric(length(is_category))
  levels[is_category] <- vapply(table$values[is_category], max, 0, 0, na.rm = TRUE)
  if (sum(levels) <= limits$contrasts$most) {
    return()
  }
  for (statement in statements) {
    if (method == "auto" && all(is_category[statement])) next
    given <- levels[statement[-(1:2)]]
    terms <- sum(given) - max(given, 0) + if (method == "linear") sum(levels[statement[1:2]]) else 0
    check_limit(terms, "contrasts", "Merge rare levels.", call)
  }
}
