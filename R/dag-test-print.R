#' @export
report_blocks.condep_dag_test <- function(x, ...) {
  tests <- x$tests
  title <- block_title(paste("Test of a DAG against", count_of(x$nobs, "row")))
  if (nrow(tests) == 0L) {
    return(list(title, block_text(c(
      "The graph implies no independence of observed variables, so none is tested.",
      "If it has latent nodes or <-> edges, lavaan can test the rest of what it implies:"
    )), block_code("lavaan::sem(dag_format(dag, \"lavaan\"), data)")))
  }
  has_holes <- min(tests$n) < x$nobs
  shown <- c(
    "x", "y", "given", if (has_holes) "n", "estimate", "p_value", "p_adjusted",
    if (any(is_rejected_curve(tests))) "pattern"
  )
  list(
    title,
    block_text(c(
      graph_verdict(x),
      if (!is.na(x$p_value)) suspect_edge(tests, x$p_value <= 0.05),
      describe_fisher_c(x$fisher_c),
      untested_note(tests$p_value, tests$reason),
      if (has_holes) paste("Tests use as few as", count_of(min(tests$n), "row"), "(n)."),
      selected_note(x$selected),
      x$row_notes
    )),
    block_table(tests[shown], max_rows = 10)
  )
}

# Such a test is significant although its estimate may be near 0.
is_rejected_curve <- function(tests) {
  tests$pattern %in% c("curved", "wavy") & tests$p_adjusted <= 0.05
}

graph_verdict <- function(result) {
  if (is.na(result$p_value)) {
    return("There is no verdict.")
  }
  tests <- result$tests
  paste0(
    "The data ", if (result$p_value <= 0.05) "contradict" else "do not contradict", " the graph (",
    p_words(result$p_value), "). Rejected at the 5% level (", error_rate_words(result$p_adjust),
    "): ", format_count(sum(tests$p_adjusted <= 0.05, na.rm = TRUE)), " of ",
    count_of(sum(!is.na(tests$p_value)), "implied independence"), "."
  )
}

suspect_edge <- function(tests, rejected) {
  pair <- paste(tests$x[1L], "and", tests$y[1L])
  if (!rejected) {
    return(paste0("The most suspect missing edge is between ", pair, ", but chance explains it."))
  }
  paste0(
    "The most suspect missing edge is between ", pair, ": the graph makes them independent",
    given_words(tests$given[[1L]]), ", but the data show ",
    pattern_words(tests$pattern[1L], tests$estimate[1L]), ". ",
    "A reversed arrow or a hidden common cause can look the same."
  )
}

describe_fisher_c <- function(test) {
  if (!is.null(test)) {
    paste0(
      "Fisher's C is ", format_number(test$statistic, 1L), " on ", format_count(test$df),
      " degrees of freedom (", p_words(test$p_value), ")."
    )
  }
}

#' @rdname dag_test
#' @param top The most tests to draw, strongest evidence first.
#' @param main The title.
#' @export
plot.condep_dag_test <- function(x, top = 30, main = NULL, ...) {
  check_dots_empty(...)
  tested <- which(!is.na(x$tests$p_value))
  tests <- rows_of(x$tests, utils::head(tested, check_count(top)))
  rejected <- tests$p_adjusted <= 0.05
  kinds <- c("not rejected", "rejected", "rejected: a curved link")
  colours <- condep_colours[c("blue", "vermillion", "purple")]
  kind <- 1L + rejected + is_rejected_curve(tests)
  present <- sort(unique(kind))
  of_groups <- tests$pattern == "groups"
  scale <- c(if (!all(of_groups)) "Partial correlation", if (any(of_groups)) "association (0 to 1)")
  draw_intervals(
    sprintf("%s and %s%s", tests$x, tests$y, vapply(tests$given, given_words, "")),
    tests$estimate, tests$conf_low, tests$conf_high,
    colour = colours[kind], filled = rejected, main = main,
    xlab = paste0(
      sub("^a", "A", paste(scale, collapse = " or ")), ", with ",
      format_percent(x$conf_level), " interval"
    ),
    legend = if (length(kind) > 0L) {
      list(legend_point(kinds[present], colours[present], present > 1L))
    },
    note = if (length(kind) < length(tested)) {
      paste("The", length(kind), "most suspect of", count_of(length(tested), "test"))
    }
  )
  invisible(x)
}
