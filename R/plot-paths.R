#' Draw effects and path weights
#'
#' A row for each effect of [dag_effects()], with its interval, or for each path of
#' [ggm_explain()].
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
  about <- attr(x, "about")
  draw_intervals(
    ifelse(x$type == "path", short_path(x$path), x$type), x$estimate, x$conf_low, x$conf_high,
    xlab = paste("Effect of one unit, with", format_percent(about$conf_level), "interval"),
    main = main %||% paste("Effect of", about$x, "on", about$y),
    note = c(
      if (anyNA(x$estimate)) "An empty row has no estimate; print the result to see why.",
      if (!attr(x, "complete")) "Not every path is listed."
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
