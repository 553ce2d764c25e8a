# The data for the regressions of dag_effects(): an as_table() of complete rows and plain numbers,
# with the node that `owners` each column, and `contrasts` that say what a unit of a factor is.
regression_table <- function(dag, data, plan, call = caller_env()) {
  check_table_shape(data, "data", call)
  nodes <- match_nodes(dag, table_names(data, "data", call), call)
  absent <- plan$used[!plan$used %in% c(nodes, dag$selected)]
  if (length(absent) > 0L) abort_no_column(dag$nodes[absent], colnames(data)[is.na(nodes)], call)

  columns <- which(nodes %in% plan$used)
  if (is.data.frame(data)) {
    data <- list2DF(.subset(data, columns), nrow(data))
  } else {
    data <- `colnames<-`(data[, columns, drop = FALSE], dag$nodes[nodes[columns]])
  }
  table <- complete_rows(as_table(data, categories = TRUE, call = call), call)
  owners <- nodes[columns]
  is_causal <- owners %in% plan$causal
  contrasts <- if (is.data.frame(data)) unit_notes(data, table$kinds, is_causal, call)
  if (any(table$kinds == "category") || length(dag$selected) > 0L) {
    table <- with_indicators(table, owners %in% dag$selected, call)
    owners <- owners[table$sources]
  }
  check_limit(length(owners), "variables", call = call)
  c(table, list(owners = owners, contrasts = contrasts))
}

abort_no_column <- function(absent, spare, call) {
  abort_input(
    c("{.arg data} has no column for the node{?s} {.val {absent}}.",
      i = if (length(spare) > 0L) "The nearest name is {.val {nearest_name(absent[1], spare)}}.",
      i = "Mark a node that was not measured with {.code as_dag(dag, latent = )}."),
    class = "no_column", call = call
  )
}

complete_rows <- function(table, call) {
  if (!anyNA(table$values, recursive = TRUE)) {
    return(table)
  }
  missing <- is.na(table_matrix(table))
  rows <- which(rowSums(missing) == 0)
  worst <- table$names[which.max(colSums(missing))]
  if (length(rows) < 3L) {
    abort_input(
      "Only {length(rows)} row{?s} of {.arg data} {?is/are} complete; {.val {worst}} misses most.",
      class = "too_few_rows", call = call
    )
  }
  inform_data(
    "Left out {table$rows - length(rows)} of {table$rows} rows for missing values, most of them in
     {.val {worst}}.",
    class = "missing_rows"
  )
  subset_table(table, rows)
}

# A path cannot run through a category, and through a factor it needs a word on the unit.
unit_notes <- function(data, kinds, is_causal, call) {
  notes <- lapply(which(is_causal & kinds != "number"), function(j) {
    name <- names(data)[j]
    levels <- as_column(data[[j]], name, categories = TRUE, call = call)$levels
    if (kinds[j] == "category" && length(levels) > 2L) {
      abort_input(
        c("Column {.val {name}} has {length(levels)} unordered categories, so an effect of it, on
           it or through it is not one number.",
          i = "Compare two of them at a time, or make it an ordered factor."),
        class = "column_type", call = call
      )
    }
    if (length(levels) == 2L) {
      sprintf("One unit of %s is the step from %s to %s.", name, levels[1], levels[2])
    } else if (length(levels) > 2L) {
      sprintf("One unit of %s is one step up its levels.", name)
    }
  })
  unlist(notes)
}

# Each category becomes a column for every level but the first. A column in `may_be_constant` that
# has one value goes. `sources` says which column each new one came from.
with_indicators <- function(table, may_be_constant, call) {
  values <- table_columns(table$values)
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

abort_regression <- function(failure, table, dag, call = caller_env()) {
  names <- table$names[failure$indices]
  switch(failure$kind,
    constant_column = abort_input(
      "Column{?s} {.val {names}} {?is/are} constant in the rows used, so no slope can be estimated.",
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
