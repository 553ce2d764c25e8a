# Which columns dag_effects() reads.

# The regressions that the columns at hand allow. Returns the plan_effect_cpp() of `dag`, in which
# the nodes that are passed over are latent, with:
#   dag     that diagram
#   set     the adjustment set, or NULL if there is none
#   absent  the nodes that would have been used if they had a column
#   holey   those that were passed over for their missing values
effect_plan <- function(dag, ends, source, adjust, control, call = parent.frame()) {
  plan_without <- function(nodes) {
    dag$latent <- sort(union(dag$latent, nodes))
    plan <- dag_value(plan_effect_cpp(dag, ends, control), call)
    plan$set <- if (length(plan$adjusting) > 0L) plan$adjusting[plan$adjusting != ends[1]]
    plan$used <- c(plan$regressors, unlist(plan$instrumental, use.names = FALSE))
    c(plan, list(dag = dag))
  }
  table_shape(source$data, "data", call)
  names <- column_names(source$data)
  owners <- match_nodes(dag, names)
  plan <- ideal <- plan_without(NULL)
  absent <- setdiff(c(ideal$used, adjust), c(owners, dag$selected))
  if (length(absent) > 0L) {
    plan <- plan_without(setdiff(seq_along(dag$nodes), c(owners, ends, dag$selected)))
    has_estimate <- !is.null(plan$set) || length(plan$instrumental$instruments) > 0L
    if (any(c(ends, adjust) %in% absent) || (!is.null(ideal$set) && !has_estimate)) {
      abort_no_column(dag$nodes[absent], names[is.na(owners)], call)
    }
  }
  if (is.null(adjust) && length(plan$set) > 0L) {
    column <- function(node) {
      if (node %in% owners) column_vectors(source$data, match(node, owners))[[1L]]
    }
    plan <- plan_with_fewer_holes(plan, plan_without, ends, column)
  }
  if (!is.null(adjust)) plan$set <- union(adjust, dag$selected)
  plan$absent <- absent
  plan
}

# Another valid set replaces the most precise one if it has this many times the complete rows.
worthwhile_rows <- 1.05

plan_with_fewer_holes <- function(plan, plan_without, ends, column) {
  has_holes <- function(nodes) nodes[vapply(nodes, function(node) anyNA(column(node)), NA)]
  holes <- function(nodes) lapply(has_holes(nodes), function(node) which(is.na(column(node))))
  complete <- function(plan) {
    NROW(column(ends[1])) - length(unique(unlist(holes(c(ends, plan$set)))))
  }
  best <- plan
  kept <- plan$dag$selected
  # A column is worth passing over only with the others that miss the same rows, so the search goes
  # on past a step that gains nothing.
  while (length(candidates <- has_holes(setdiff(plan$set, kept))) > 0L) {
    worst <- candidates[order(-lengths(holes(candidates)), plan$dag$nodes[candidates])[1L]]
    other <- plan_without(c(plan$dag$latent, worst))
    if (is.null(other$set)) {
      kept <- c(kept, worst)
      next
    }
    other$holey <- c(plan$holey, worst)
    plan <- other
    if (complete(plan) > worthwhile_rows * complete(best)) best <- plan
  }
  best
}

# The as_table() of a plan's columns, with the node that `owners` each. A column `by` that is no
# node comes last, and has the number after the nodes.
effect_table <- function(plan, data, source, by, call = parent.frame()) {
  dag <- plan$dag
  has_time <- !is.null(source$roles$steps)
  dag$latent <- seq_along(dag$nodes)[-c(plan$used, plan$set, if (has_time) plan$mediators)]
  table <- node_columns(dag, if (is.null(source$roles)) data else source, call, all_roles)
  table$owners <- match_nodes(dag, table$names)
  if (!is.null(by) && !by %in% table$names) {
    position <- match_names(by, column_names(source$data), "by", "column", call)
    extra <- as_table(source, TRUE, call = call, honours = all_roles, columns = position)
    table$values <- table_vectors(table)
    extra$values <- list(table_column(extra, 1L))
    extra$owners <- length(dag$nodes) + 1L
    fields <- c("names", "kinds", "levels", "values", "owners")
    table[fields] <- Map(c, table[fields], extra[fields])
  }
  check_rows(table, call)
  table
}

check_effect_columns <- function(table, ends, is_flexible, call = parent.frame()) {
  counts <- lengths(table$levels)
  is_category <- table$kinds == "category"
  x <- match(ends[1], table$owners)
  y <- match(ends[2], table$owners)
  if (is_category[y] && counts[y] > 2L) {
    abort_input(
      c("Column {.val {table$names[y]}} has {counts[y]} unordered categories, so an effect on it is
         not one number.",
        i = "Make it two: one category against the rest. Or make it an ordered factor."),
      class = "column_type", call = call
    )
  }
  if (is_category[x] || is_flexible) check_limit(counts[x], "compared_levels", call = call)
  others <- counts[is_category]
  check_limit(
    sum(others) - max(others, 0L), if (is_flexible) "contrasts" else "variables", call = call
  )
  check_limit(length(counts), "variables", call = call)
}

# The values of column `by`, and their labels.
subgroups <- function(table, by, call = parent.frame()) {
  j <- match(by, table$names)
  values <- sort(unique(table_column(table, j)))
  check_limit(length(values), "compared_levels", "Cut a number into a few groups for `by`.", call)
  if (length(values) == 0L) {
    abort_input("Column {.val {by}} has no values.", class = "too_few_rows", call = call)
  }
  list(owner = table$owners[j], values = as.double(values), labels = level_labels(table, j, values))
}

level_labels <- function(table, j, values) {
  if (!is.null(table$levels[[j]])) {
    table$levels[[j]][values]
  } else {
    as.character(if (table$kinds[j] == "ordered") as.logical(values) else values)
  }
}

# Says how many rows lack a value that the effect itself needs, or else that its parts do, and
# returns the first number.
inform_left_out <- function(table, needed) {
  if (!anyNA(table$values, recursive = TRUE)) {
    return(0)
  }
  main <- subset_table(table, columns = which(table$owners %in% needed))
  is_main <- anyNA(main$values, recursive = TRUE)
  if (is_main) table <- main
  missing <- count_missing_cpp(table)
  counts <- table$roles$counts %||% rep.int(1, table$rows)
  lost <- sum(counts[missing$rows > 0])
  inform_data(
    sprintf(
      "Left out %.0f of %.0f rows%s for missing values, most of them in %s.", lost, sum(counts),
      if (is_main) "" else " from the parts of the effect",
      quoted_names(table$names[which.max(missing$columns)])
    ),
    class = "missing_rows"
  )
  if (is_main) lost else 0
}

abort_regression <- function(failure, table, dag, call = parent.frame()) {
  name <- dag$nodes[failure$indices] # nolint: object_usage_linter.
  switch(failure$kind,
    constant_column = abort_input(
      "Column {.val {name}} is constant in the rows used, so there is no effect to estimate.",
      class = "constant_column", call = call
    ),
    collinear = abort_input(
      c("Column {.val {name}} is a function of the columns that are adjusted for, so their effects
         cannot be told apart.",
        i = "Check the diagram, or name another valid set in {.arg adjust}."),
      class = "collinear", call = call
    ),
    no_rows = {
      holes <- count_missing_cpp(table)$columns
      abort_input(
        c("Fewer than 3 rows of {.arg data} have all that the estimate needs.",
          i = if (any(holes > 0)) "{.val {table$names[which.max(holes)]}} misses most values."),
        class = "too_few_rows", call = call
      )
    },
    few_rows = abort_input(
      "The complete rows are too few for the regression of {.val {name}}.",
      class = "too_few_rows", call = call
    ),
    lone_cluster = abort_input(
      c("The effect rests on a single cluster, so nothing shows how much it varies between them.",
        i = "Each level of the cause, or each change in it, must occur in several clusters."),
      class = "too_few_clusters", call = call
    ),
    few_clusters = abort_input(
      "The complete rows come from fewer than {fewest_clusters} clusters.",
      class = "too_few_clusters", call = call
    ),
    dag_value(failure, call)
  )
}
