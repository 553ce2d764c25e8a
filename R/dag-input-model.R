# Graphs that are written as regressions: formulas and lavaan syntax.

is_formula_list <- function(x) {
  is.list(x) && length(x) > 0L && all(vapply(x, inherits, NA, "formula"))
}

formula_fields <- function(formulas, call) {
  parts <- lapply(formulas, formula_edges, call)
  gather <- function(name) unlist(lapply(parts, `[[`, name), use.names = FALSE)
  named_edge_fields(
    as.character(gather("nodes")), gather("from"), gather("to"), as.logical(gather("bidirected")),
    as.double(gather("beta")), call
  )
}

formula_edges <- function(formula, call) {
  effects <- if (length(formula) == 3L) all.vars(formula[[2L]]) else character()
  right <- formula[[length(formula)]]
  # R parses `y ~~ x` as `y ~ (~x)`.
  bidirected <- rlang::is_call(right, "~", n = 1L)
  terms <- operands(if (bidirected) right[[2L]] else right, "+")
  if (any(vapply(terms, removes_variable, NA))) {
    abort_formula(formula, "List the causes with `+`.", call)
  }
  variables <- lapply(terms, all.vars)
  causes <- as.character(unlist(variables))
  if ("." %in% c(effects, causes)) abort_formula(formula, "Name each node in place of `.`.", call)
  if (length(effects) == 0L && any(lengths(variables) > 1L)) {
    abort_formula(formula, "Put the effect on the left of `~`.", call)
  }
  if (rlang::is_call(formula[[2L]], "~") || "|" %in% all.names(right)) {
    abort_formula(formula, "Write one formula `effect ~ causes` for each effect.", call)
  }
  edges <- length(effects) * length(causes)
  list(
    nodes = c(causes, effects), from = rep(causes, length(effects)),
    to = rep(effects, each = length(causes)), bidirected = rep(bidirected, edges),
    beta = rep_len(rep(vapply(terms, coefficient_of, 0), lengths(variables)), edges)
  )
}

# The `x - z` of a model formula, but not `x - 1`.
removes_variable <- function(term) {
  rlang::is_call(term, "-") && length(all.vars(term[[length(term)]])) > 0L
}

# The 0.5 of `0.5 * x`, or NA.
coefficient_of <- function(term) {
  if (!rlang::is_call(term, "*", n = 2L) || !is.name(term[[3L]])) {
    return(NA_real_)
  }
  factor <- term[[2L]]
  sign <- if (rlang::is_call(factor, "-", n = 1L)) -1 else 1
  if (sign < 0) factor <- factor[[2L]]
  if (is_number(factor)) sign * factor else NA_real_
}

abort_formula <- function(formula, advice, call) {
  abort_input(
    c("Cannot read {.code {deparse1(formula)}} as edges of a DAG.", i = "{advice}"),
    class = "syntax", call = call
  )
}

lavaan_fields <- function(text, call) {
  rows <- lavaan_rows(text, call)
  # An interaction a:b makes both a and b causes.
  factors <- strsplit(rows$rhs, ":", fixed = TRUE)
  fixed <- suppressWarnings(as.double(rows$fixed))
  beta <- replace(fixed, lengths(factors) > 1L, NA)
  row <- rep(seq_along(factors), lengths(factors))
  left <- rows$lhs[row]
  right <- unlist(factors)
  op <- rows$op[row]
  is_edge <- op %in% c("~", "=~", "<~", "~~") & (left != right | op == "~") & !fixed[row] %in% 0
  measures <- op == "=~"
  fields <- named_edge_fields(
    c(rows$lhs, right[op != "|"]), ifelse(measures, left, right)[is_edge],
    ifelse(measures, right, left)[is_edge], op[is_edge] == "~~", beta[row][is_edge], call
  )
  fields$latent <- which(fields$nodes %in% rows$lhs[rows$op %in% c("=~", "<~")])
  fields
}

lavaan_rows <- function(text, call) {
  if (!requireNamespace("lavaan", quietly = TRUE)) {
    abort_input(
      c("Reading lavaan syntax needs the package lavaan.",
        i = "Install it, or write formulas without quotes, as in {.code list(y ~ x, x ~ z)}."),
      class = "needs_package", call = call
    )
  }
  rows <- tryCatch(
    lavaan::lavParseModelString(gsub("\r\n?", "\n", text), as.data.frame. = TRUE),
    error = function(error) {
      abort_input(
        c("lavaan cannot read this model.", x = "{conditionMessage(error)}"),
        class = "syntax", call = call
      )
    }
  )
  if (any(rows$op == ":")) {
    abort_input(
      "This lavaan model has several groups or levels, and a DAG holds one.",
      class = "syntax", call = call
    )
  }
  rows
}
