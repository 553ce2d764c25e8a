#' @export
report_blocks.condep_ggm <- function(x, ...) {
  c(
    fit_heading(describe_fit(x)),
    list(block_text(describe_test(graph_test(x)))),
    edge_blocks(edge_table(x), lagged_edges(x$moments))
  )
}

#' @export
report_blocks.condep_ggm_summary <- function(x, ...) {
  indices <- unclass(x)[c("aic", "bic", "gfi", "agfi", "nfi", "rmsea", "srmr")]
  c(
    fit_heading(x$description),
    list(
      block_text(describe_test(x)),
      block_table(new_table(stats::setNames(indices, toupper(names(indices)))))
    ),
    edge_blocks(x$edges, x$lagged),
    list(block_text("Variables:"), block_table(x$nodes))
  )
}

fit_heading <- function(description) list(block_title(description[1]), block_text(description[-1]))

# `lagged` is NULL unless the rows are in time order.
edge_blocks <- function(edges, lagged) {
  if (is.null(lagged)) {
    return(strongest_first(edges, "pcor", "Edges"))
  }
  lagged <- lagged[c("from", "to", "lag", "estimate")]
  is_own <- lagged$from == lagged$to
  own <- stats::setNames(lagged[is_own, -1L], c("node", "lag", "estimate"))
  c(
    strongest_first(edges, "pcor", "Edges at the same time"),
    strongest_first(lagged[!is_own, ], "estimate", "Lagged edges between variables") %||%
      list(block_text("No variable was found to predict another at a later time.")),
    strongest_first(own, "estimate", "Variables that predict themselves")
  )
}

strongest_first <- function(table, size, heading) {
  if (nrow(table) > 0) {
    sorted <- new_table(rows_of(table, order(-abs(table[[size]]), method = "radix")))
    list(block_text(paste0(heading, ", strongest first:")), block_table(sorted))
  }
}

# A title, then sentences on the data and on where the graph came from.
describe_fit <- function(fit) {
  fit <- result_fields(fit)
  c(
    paste0(
      "Gaussian graph: ", count_of(length(fit$moments$variables), "variable"), ", ",
      count_of(nrow(fit$edges), "edge"),
      if (!is.null(fit$moments$time)) {
        paste(" at the same time,", count_of(length(fit$moments$time$edges$from), "lagged edge"))
      }
    ),
    describe_moments(fit$moments),
    switch(fit$procedure$name,
      prune = describe_pruning(fit),
      select = describe_selection(fit),
      edited = describe_edit(fit)
    )
  )
}

describe_moments <- function(moments) {
  source <- switch(moments$method,
    matrix = "Correlations as given in a matrix",
    paste0("Correlations: ", moments$method)
  )
  c(paste0(source, "; n = ", format_count(moments$n + (moments$spent %||% 0)), "."), moments$notes)
}

describe_pruning <- function(fit) {
  paste0(
    "Pruned at alpha = ", format(fit$procedure$alpha), ": dropped ",
    format_count(sum(fit$steps$accepted)), " of ", count_of(length(fit$steps$from), "edge"),
    " tried", if (isTRUE(fit$procedure$single_tests)) ", each by its own test alone", "."
  )
}

describe_edit <- function(fit) {
  step <- rows_of(fit$steps, length(fit$steps$from))
  paste0(
    if (step$action == "drop") "Dropped " else "Added ",
    paste(fit$moments$variables[c(step$from, step$to)], collapse = " -- "),
    " by hand. Against the model before: deviance ", format_number(step$step_deviance),
    " on 1 df, ", p_words(deviance_p_value(step$step_deviance, 1)), "."
  )
}

describe_test <- function(test) {
  if (is.na(test$deviance)) {
    return("The rows are too few to test this graph against the complete one.")
  }
  if (test$df == 0) {
    return("The graph is complete, so it fits exactly.")
  }
  if (is.na(test$p_value)) {
    return(paste(
      "There is no test against the complete graph: it needs", fewest_joint_units, "effective",
      "clusters or weighted rows, and these are too few or too unequal. partial_cor_test() tests",
      "each pair."
    ))
  }
  plain <- format_p_value(test$p_value)
  paste0(
    "Against the complete graph: deviance ", format_number(test$deviance), " on ",
    format_count(test$df), " df, ",
    if (is.na(test$bartlett_p_value)) {
      paste(p_words(test$p_value), "(plain; n is too small for Bartlett's correction).")
    } else {
      paste0(p_words(test$bartlett_p_value), " (Bartlett-corrected; plain ", plain, ").")
    }
  )
}
