#' Draw effects and path weights
#'
#' A row for each effect of [dag_effects()], with its interval, or for each path of [ggm_explain()].
#' Risk ratios are on another scale and are left out. To draw them, subset the result to those rows.
#'
#' @param x The result of [dag_effects()] or [ggm_explain()].
#' @param ... Not used.
#' @param main A title, in place of the one that names the two variables.
#' @returns `x`, invisibly.
#' @examples
#' dag <- as_dag("age -> sport -> weight -> pressure; age -> pressure; sport -> pressure")
#' set.seed(1)
#' plot(dag_effects(dag, dag_simulate(dag, 300), "sport", "pressure"))
#'
#' plot(ggm_explain(ggm_prune(video_cor, n = 63), "duration", "likes"))
#' @export
plot.condep_effects <- function(x, ..., main = NULL) {
  check_dots_empty(...)
  about <- table_about(x, "about")
  rows <- shown_effects(x, about)
  # A ratio has another scale, so it is drawn only alone.
  is_ratio <- nrow(x) > 0L && all(x$type == "risk_ratio")
  shown <- x[rows[is_ratio | x$type[rows] != "risk_ratio"], ]
  step <- about$levels$contrast
  quantity <- paste0(
    if (is_ratio) "Risk ratio" else if (is.null(about$event)) "Effect" else "Risk difference",
    if (length(step) == 0L) " of one unit" else if (length(step) == 1L) paste(" of", step)
  )
  draw_intervals(
    effect_terms(shown, about, short_path(shown$path)), shown$estimate, shown$conf_low,
    shown$conf_high, colour = condep_colours[ifelse(shown$type == "crude", "grey", "blue")],
    filled = shown$type %in% c("adjusted", "instrumental", "risk_ratio", "possible"),
    reference = as.double(is_ratio),
    xlab = paste0(quantity, ", with ", format_percent(about$conf_level), " interval"),
    main = main %||% paste("Effect of", about$x, "on", outcome_words(about)),
    note = c(
      if (anyNA(shown$estimate)) "An empty row has no estimate; print the result to see why.",
      if (!attr(x, "complete") && any(x$type == "path")) "Not every path is listed."
    )
  )
  invisible(x)
}

#' @rdname plot.condep_effects
#' @export
plot.condep_path_weights <- function(x, ..., main = NULL) {
  check_dots_empty(...)
  about <- attr(x, "about")
  draw_intervals(
    x$path, x$weight, low = pmin(x$weight, 0), high = pmax(x$weight, 0),
    xlab = "Weight of the path",
    main = main %||% paste("Paths between", about$pair[1L], "and", about$pair[2L]),
    note = paste0("All weights sum to the fitted correlation, ", format_number(about$fitted), ".")
  )
  invisible(x)
}
