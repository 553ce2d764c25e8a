# Graphs that are written as regressions: formulas and lavaan syntax.

formula_fields <- function(formulas, call, control) {
  fields <- formula_fields_cpp(formulas, limits$dag_edges$most, control)
  if (is_failure(fields) && fields$kind %in% names(formula_advice)) {
    abort_input(
      c("Cannot read {.code {deparse1(formulas[[fields$indices]])}} as edges of a DAG.",
        i = "{formula_advice[[fields$kind]]}"),
      class = "syntax", call = call
    )
  }
  dag_value(fields, call)
}

formula_advice <- c(
  removal = "List the causes with `+`.",
  dot = "Name each node in place of `.`.",
  no_effect = "Put the effect on the left of `~`.",
  nested = "Write one formula `effect ~ causes` for each effect."
)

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
  nodes <- unique(c(rows$lhs, right[op != "|"]))
  list(
    nodes = nodes, from = match(ifelse(measures, left, right)[is_edge], nodes),
    to = match(ifelse(measures, right, left)[is_edge], nodes), bidirected = op[is_edge] == "~~",
    beta = beta[row][is_edge], latent = which(nodes %in% rows$lhs[rows$op %in% c("=~", "<~")])
  )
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
    lavaan::lavParseModelString(gsub("\r\n?", "\n", text)),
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
