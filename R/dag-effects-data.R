# The data for the regressions of dag_effects(): an as_table() of complete rows and plain numbers,
# with the node that `owners` each column, and `contrasts` that say what a unit of a factor is.
# `used` are the nodes in any regression, and `causal` those on the paths.
regression_table <- function(dag, data, used, causal, call = parent.frame()) {
  # A node that no regression uses needs no column, just as if it were latent.
  dag$latent <- seq_along(dag$nodes)[-used]
  table <- complete_rows(node_columns(dag, data, call), call)
  owners <- match_nodes(dag, table$names)
  contrasts <- unlist(lapply(which(owners %in% causal & table$kinds != "number"), function(j) {
    unit_note(table$names[j], table$kinds[j], table$levels[[j]], call)
  }))
  if (any(table$kinds == "category") || length(dag$selected) > 0L) {
    table <- with_indicators(table, owners %in% dag$selected, call)
    owners <- owners[table$sources]
  }
  check_limit(length(owners), "variables", call = call)
  c(table, list(owners = owners, contrasts = contrasts))
}

complete_rows <- function(table, call) {
  if (!anyNA(table$values, recursive = TRUE)) {
    return(table)
  }
  missing <- count_missing_cpp(table)
  rows <- which(missing$rows == 0)
  worst <- table$names[which.max(missing$columns)]
  if (length(rows) < 3L) {
    abort_input(
      "Only {length(rows)} row{?s} of {.arg data} {?is/are} complete; {.val {worst}} misses most.",
      class = "too_few_rows", call = call
    )
  }
  inform_data(
    sprintf(
      "Left out %.0f of %.0f rows for missing values, most of them in %s.",
      table$rows - length(rows), table$rows, quoted_names(worst)
    ),
    class = "missing_rows"
  )
  subset_table(table, rows)
}

# A path cannot run through a category, and through a factor it needs a word on the unit.
unit_note <- function(name, kind, levels, call) {
  if (kind == "category" && length(levels) > 2L) {
    abort_input(
      c("Column {.val {name}} has {length(levels)} unordered categories, so an effect of it, on it
         or through it is not one number.",
        i = "Compare two of them at a time, or make it an ordered factor."),
      class = "column_type", call = call
    )
  }
  if (length(levels) == 2L) {
    sprintf("One unit of %s is the step from %s to %s.", name, levels[1], levels[2])
  } else if (length(levels) > 2L) {
    sprintf("One unit of %s is one step up its levels.", name)
  }
}

# Each category becomes a column for every level but the first. A column in `may_be_constant` that
# has one value goes. `sources` says which column each new one came from.
with_indicators <- function(table, may_be_constant, call) {
  values <- table$values
  if (is.matrix(values)) values <- matrix_vectors(values)
  is_category <- table$kinds == "category"
  levels <- lapply(values[is_category], function(codes) sort(unique(codes)))
  check_limit(sum(lengths(levels)), "variables", "A category has too many levels.", call)
  columns <- lapply(values, list)
  columns[is_category] <- Map(function(codes, levels) {
    if (length(levels) < 2L) list(codes) else lapply(levels[-1], function(l) as.double(codes == l))
  }, values[is_category], levels)
  for (j in which(may_be_constant)) {
    if (all(values[[j]] == values[[j]][1])) columns[[j]] <- list()
  }
  sources <- rep(seq_along(columns), lengths(columns))
  list(
    names = table$names[sources], rows = table$rows, kinds = rep("number", length(sources)),
    values = unlist(columns, recursive = FALSE), sources = sources
  )
}

abort_regression <- function(failure, table, dag, call = parent.frame()) {
  names <- table$names[failure$indices] # nolint: object_usage_linter.
  switch(failure$kind,
    constant_column = abort_input(
      "Column{?s} {.val {names}} {?is/are} constant in the rows used, so there is no slope.",
      class = "constant_column", call = call
    ),
    collinear = abort_input(
      c("Column {.val {names[1]}} is a linear function of other regressors of {.val {names[2]}}, so
         their effects cannot be told apart.",
        i = "Remove one of these nodes from the diagram."),
      class = "collinear", call = call
    ),
    few_rows = abort_input(
      "{table$rows} rows are too few for the regression of {.val {dag$nodes[failure$indices]}}.",
      class = "too_few_rows", call = call
    ),
    dag_value(failure, call)
  )
}
