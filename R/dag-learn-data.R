# What dag_learn() learns from:
#   nodes          the names
#   places         of the nodes among these, in the order in which the core gets them
#   widths         how many columns of `moments` each node has
#   moments        as_moments() with the sample sizes of a search; NULL for tables of counts
#   method         "counts", or that of the moments
#   table, cor     for resampling: the as_table() that was scored, or else the matrix
#   n, notes       as in as_moments(), and so is `time`, with the `variables` that it numbers
learning_data <- function(data, n, cor, missing, given, control) {
  call <- control$frame
  cor <- check_choice(cor, cor_methods, call = call)
  missing <- check_choice(missing, c("em", "complete"), call = call)
  if (!is.null(n)) n <- check_number(n, min = 2, call = call)
  check_limit(max(dim(data)[-1L], 1L), "variables", call = call)
  if (!is.null(as_square_matrix(data, n, call))) {
    moments <- as_moments(data, n, cor, missing, control, given = given, arg = "data")
    return(linear_data(check_collinear(moments, call), moments$variables, 1L))
  }
  source <- as_source(data, call)
  table <- as_table(source, TRUE, "data", call, honours = all_roles, given = given)
  check_observations(table, n, cor, "data", call)
  check_learnable(table, cor, call)
  # data.table sorts columns in place, and any data frame can become one later.
  if (is.list(data)) table <- rlang::duplicate(table)
  is_category <- table$kinds == "category"
  has_levels <- is_category | table$kinds == "ordered" & lengths(table$levels) <= 2L
  check_not_relabelled(table, which(has_levels), call)
  is_plain <- is.null(table$given) && all(names(table$roles$columns) == "counts")
  if (all(has_levels) && is_plain && cor != "polychoric") {
    return(counted_data(table, missing, call))
  }
  if (any(is_category) || any(has_levels) && !is.null(table$roles$steps)) {
    return(mixed_data(table, source$rows, cor, missing, control))
  }
  moments <- observed_moments(table, source$rows, cor, missing, TRUE, control)
  linear_data(check_collinear(moments, call), table$names, 1L)
}

check_learnable <- function(table, cor, call) {
  # A pair's effective sample size would differ with each choice of parents.
  if (!is.null(table$roles$cluster) && is.null(table$roles$steps)) {
    abort_input(
      c("A diagram cannot be learned from rows in clusters, unless they are in time order.",
        i = "For the relations within the clusters, leave the role out, as {.code dep_data(data)}
             does, and name {.val {table$roles$columns$cluster}}, as a factor, in {.arg given}."),
      class = "role_refused", call = call
    )
  }
  check_rows(table, call)
  is_category <- table$kinds == "category"
  check_limit(max(lengths(table$levels)[is_category], 0L), "learned_levels", call = call)
  if (cor == "polychoric" && any(is_category)) {
    abort_input(
      c("Polychoric correlations need ordered levels, which
         {.val {table$names[is_category]}} {?lacks/lack}.",
        i = "Leave {.arg cor} at its default."),
      class = "category", call = call, columns = table$names[is_category]
    )
  }
}

# Of two copies, either could take the edges of both.
check_not_relabelled <- function(table, columns, call) {
  recoded <- function(columns, rows) {
    lapply(columns, function(j) {
      values <- utils::head(table$values[[j]], rows)
      match(values, unique(values[!is.na(values)]))
    })
  }
  # The first rows clear most columns at little cost.
  for (rows in c(200L, table$rows)) {
    codes <- recoded(columns, rows)
    is_copy <- duplicated(codes) | duplicated(codes, fromLast = TRUE)
    columns <- columns[is_copy]
  }
  varies <- vapply(codes[is_copy], function(x) any(x > 1L, na.rm = TRUE), NA)
  copies <- table$names[columns[varies]]
  if (length(copies) > 0L) {
    abort_input(
      c("Each of the columns {.val {copies}} is a copy of another, up to the names of its levels.",
        i = "Keep one of each set of copies."),
      class = "collinear_columns", call = call, columns = copies
    )
  }
}

linear_data <- function(moments, nodes, widths) {
  list(
    nodes = c(as_utf8(nodes)), places = seq_along(nodes), widths = rep_len(widths, length(nodes)),
    moments = replace(moments, "pair_n", list(moments$sparse_pair_n)), method = moments$method,
    table = moments$table, cor = if (is.null(moments$table)) moments$cor, n = moments$n,
    notes = moments$notes,
    time = if (!is.null(moments$time)) moments$time["edges"],
    variables = if (!is.null(moments$time)) moments$variables
  )
}

counted_data <- function(table, missing, call) {
  gaps <- if (anyNA(table$values, recursive = TRUE)) count_gaps(table, missing, call)
  if (isTRUE(gaps$left_out > 0L)) table <- subset_table(table, gaps$kept)
  is_constant <- vapply(table$values, function(x) min(x, na.rm = TRUE) == max(x, na.rm = TRUE), NA)
  if (any(is_constant)) abort_constant(table$names[is_constant], gaps, missing, call)
  notes <- c(
    character(), row_notes(table), if (isTRUE(gaps$left_out > 0L)) left_out_note(gaps, missing)
  )
  if (isTRUE(gaps$values > 0)) {
    # Each case has its holes filled for itself.
    table <- expanded_table(table, call)
    notes <- c(notes, missing_note(count_gaps(table, missing, call), length(table$names), FALSE))
  }
  check_limit(table_cases(table), "counted_cases", call = call)
  # Counts often tie, and holes are filled column by column.
  places <- order(as_utf8(table$names), method = "radix")
  list(
    nodes = c(as_utf8(table$names)), places = places, widths = rep.int(1L, length(places)),
    method = "counts", table = subset_table(table, columns = places), n = table_cases(table),
    notes = notes
  )
}

mixed_data <- function(table, rows, cor, missing, control) {
  call <- control$frame
  is_category <- table$kinds == "category"
  is_constant <- is_category & lengths(table$levels) < 2L
  if (any(is_constant)) abort_constant(table$names[is_constant], NULL, missing, call)
  levels <- lengths(table$levels)[is_category]
  size <- sum(!is_category, levels - 1L)
  check_limit(size, "variables", "Each level of a category counts as one.", call)
  blocks <- lapply(seq_along(table$names), function(j) {
    if (is_category[j]) level_indicators(table, j) else `names<-`(table$values[j], table$names[j])
  })
  columns <- unlist(blocks, recursive = FALSE)
  # Only lagged edges are told by level.
  if (is.null(table$roles$steps)) names(columns) <- rep.int(table$names, lengths(blocks))
  coded <- table
  coded[c("names", "rows", "kinds", "levels", "values")] <-
    new_intake(unname(columns), names(columns), table$rows)
  coded$has_indicators <- TRUE
  moments <- observed_moments(coded, rows, cor, missing, TRUE, control)
  check_numbers_independent(moments, which(rep.int(!is_category, lengths(blocks))), control)
  linear_data(moments, table$names, lengths(blocks))
}

# Of mixed columns, only the `numbers` are refused for following from each other.
check_numbers_independent <- function(moments, numbers, control) {
  if (length(numbers) < 2L) {
    return()
  }
  moments$variables <- moments$variables[numbers]
  moments$cor <- moments$cor[numbers, numbers]
  moments$log_det <- definiteness_cpp(moments$cor, control)$log_det
  moments$table <- subset_table(moments$table, columns = numbers)
  moments$table$has_indicators <- NULL
  check_values_independent(moments, NULL, control, control$frame)
  check_collinear(moments, control$frame)
}

# A column for each level of a category but the commonest, whatever the order of the levels.
level_indicators <- function(table, j) {
  codes <- table$values[[j]]
  levels <- table$levels[[j]]
  counts <- rep_len(table$roles$counts %||% 1, table$rows)
  cases <- tapply(counts, factor(codes, seq_along(levels)), sum)
  kept <- order(-cases, enc2utf8(levels), method = "radix")[-1L]
  stats::setNames(
    lapply(kept, function(code) as.double(codes == code)), paste0(table$names[j], "=", levels[kept])
  )
}
