#' How large the effects in a DAG are
#'
#' Estimates by how much `y` changes when `x` is raised by one unit: in all, directly, and along
#' each directed path. Every link is taken to be linear, and the diagram to be right; [dag_test()]
#' checks it.
#'
#' The row `"adjusted"` is the slope of `x` in a regression of `y` on `x` and a valid adjustment
#' set, the optimal one where there is one, with the standard error and interval of [lm()]. It holds
#' even if the diagram misses some edges, such as one between two mediators.
#'
#' The other rows come from the diagram's coefficients. A path's effect is their product, and the
#' total is the sum over all paths, listed or not. Standard errors are by the delta method under
#' maximum likelihood, as lavaan gives them with `information = "observed"`, and intervals are
#' normal, so they need some dozens of rows.
#'
#' With latent nodes or bidirected edges, each coefficient is estimated given a set that removes its
#' confounding. An effect for which no such regressions exist is `NA`, and printing names the edges
#' at fault. Instrumental variables are not used.
#'
#' Only the columns that the regressions need are read, and rows with a missing value in any of them
#' are left out, with a message. A covariate may be a category; `x`, `y` and the mediators must be
#' numbers, ordered factors or have two values, which count as 1, 2, ... in the order of their
#' levels. A selected node needs no column.
#'
#' @inheritParams dag_implied
#' @param data A data frame or matrix with a column for each node that is needed.
#' @param x,y The names of the cause and the outcome. `NULL` stands for those that the DAG marks.
#' @param conf_level The level of the confidence intervals.
#' @param max_paths The most paths to list, shortest first. No estimate depends on it.
#' @returns A data frame with the columns `type` (`"adjusted"`, `"total"`, `"direct"`, `"indirect"`
#'   or `"path"`), `path`, `estimate`, `std_error`, `conf_low` and `conf_high`, in the units of the
#'   data. Its attributes are `adjusted_for`, `n`, and `complete`: whether every path is listed.
#'   `tidy()` gives it with broom's names and takes `conf.int` and `conf.level`. `coef()` and
#'   `confint()` work as for a model.
#' @references
#' Wright, S. (1934). The method of path coefficients. *Annals of Mathematical Statistics*, 5,
#' 161-215.
#'
#' Pearl, J. (2009). *Causality*, 2nd edition, section 5.3. Cambridge University Press.
#' @examples
#' dag <- as_dag("cyl -> {wt hp}; wt -> {hp mpg}; hp -> mpg; cyl -> mpg")
#' dag_effects(dag, mtcars, "wt", "mpg")
#' @export
dag_effects <- function(dag, data, x = NULL, y = NULL, conf_level = 0.95, max_paths = 100,
                        threads = NULL) {
  dag <- unclass(read_dag(dag))
  conf_level <- check_number(conf_level, 0, 1, open = TRUE)
  max_paths <- check_list_length(max_paths)
  control <- run_control(threads)
  ends <- effect_ends(dag, x, y)
  plan <- dag_value(plan_effect_cpp(dag, ends, control))
  causal <- union(ends, plan$identified)
  table <- regression_table(dag, data, union(causal, plan$regressors), causal)
  found <- effects_cpp(dag, ends, table, table$owners, max_paths, control)
  if (is_failure(found)) abort_regression(found, table, dag)

  paths <- found$paths
  type <- c("adjusted", "total", "direct", "indirect", rep("path", length(paths)))
  margin <- effect_margins(type, found$std_error, found$df, conf_level)
  adjusted_for <- if (length(plan$adjusting) > 0L) {
    dag$nodes[plan$adjusting[!plan$adjusting %in% c(ends[1], dag$selected)]]
  }
  effects <- new_table(
    list(
      type = type, path = c(adjustment_text(adjusted_for), NA, NA, NA, paths),
      estimate = found$estimate, std_error = found$std_error,
      conf_low = found$estimate - margin, conf_high = found$estimate + margin
    ),
    "condep_effects"
  )
  attributes(effects) <- c(attributes(effects), list(
    adjusted_for = adjusted_for, n = table$rows, complete = found$complete,
    about = list(
      x = dag$nodes[ends[1]], y = dag$nodes[ends[2]], conf_level = conf_level,
      left_out = nrow(data) - table$rows, listed = length(paths), contrasts = table$contrasts,
      unidentified = matrix(dag$nodes[plan$unidentified], 2L), selected = dag$nodes[dag$selected],
      df = found$df, format = result_format
    )
  ))
  effects
}

effect_ends <- function(dag, x, y, call = parent.frame()) {
  question <- as_question(dag, x, y, call = call)
  ends <- c(question$x, question$y)
  if (length(ends) > 2L) {
    abort_input("{.arg x} and {.arg y} must be one node each.", class = "argument", call = call)
  }
  if (any(ends %in% dag$latent)) {
    abort_input(
      "{.val {dag$nodes[intersect(ends, dag$latent)]}} {?is/are} latent, so the effect has no units
       and no regression gives it.",
      class = "latent", call = call
    )
  }
  ends
}

adjustment_text <- function(set) {
  if (is.null(set)) {
    NA_character_
  } else if (length(set) == 0L) {
    "no adjustment needed"
  } else {
    paste("adjusted for", toString(set))
  }
}

# The adjusted row has the interval of lm(), on `df` degrees of freedom; the others are normal.
effect_margins <- function(type, std_error, df, level) {
  stats::qt((1 + level) / 2, ifelse(type == "adjusted" & !is.na(df), df, Inf)) * std_error
}

# Format 1 did not store the degrees of freedom, but its interval shows them.
adjusted_df <- function(x, about) {
  row <- match("adjusted", x$type)
  quantile <- (x$conf_high[row] - x$conf_low[row]) / (2 * x$std_error[row])
  if (!is.null(about[["df"]]) || !is.finite(quantile)) {
    return(about[["df"]] %||% NA)
  }
  miss <- function(df) abs(stats::qt((1 + about$conf_level) / 2, df) - quantile)
  # No regression has more columns than a correlation matrix may.
  candidates <- seq(max(attr(x, "n") - limits$variables$most - 1, 1), attr(x, "n"))
  candidates[which.min(miss(candidates))]
}

effect_terms <- function(x) as.character(ifelse(x$type == "path", x$path, x$type))

#' @export
coef.condep_effects <- function(object, ...) {
  check_dots_empty(...)
  stats::setNames(c(object$estimate), effect_terms(object))
}

#' @export
confint.condep_effects <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  level <- check_number(level, 0, 1, open = TRUE)
  df <- adjusted_df(object, table_about(object, "about"))
  margin <- effect_margins(object$type, object$std_error, df, level)
  bounds <- cbind(object$estimate - margin, object$estimate + margin)
  percents <- format(50 * (1 + c(-level, level)), trim = TRUE, scientific = FALSE, digits = 3)
  dimnames(bounds) <- list(effect_terms(object), paste(percents, "%"))
  if (missing(parm)) {
    return(bounds)
  }
  is_position <- is.numeric(parm) && all(parm %in% seq_len(nrow(bounds)))
  rows <- if (is_position) parm else match_names(parm, rownames(bounds), noun = "effect")
  bounds[rows, , drop = FALSE]
}

#' @export
tidy.condep_effects <- function(x, conf.int = TRUE, # nolint: object_name_linter.
                                conf.level = NULL, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  columns <- list(
    term = effect_terms(x), type = c(x$type), estimate = c(x$estimate), std.error = c(x$std_error)
  )
  if (check_flag(conf.int)) {
    level <- conf.level %||% table_about(x, "about")$conf_level
    bounds <- unname(stats::confint(x, level = check_number(level, 0, 1, TRUE, "conf.level")))
    columns[c("conf.low", "conf.high")] <- list(bounds[, 1], bounds[, 2])
  }
  new_table(columns)
}

#' @export
report_blocks.condep_effects <- function(x, ...) {
  about <- table_about(x, "about")
  is_adjusted <- x$type == "adjusted"
  has_path <- about$listed > 0L || !attr(x, "complete")
  rows <- new_table(list(
    effect = ifelse(x$type == "path", short_path(x$path), x$type), estimate = x$estimate,
    std_error = x$std_error, conf_low = x$conf_low, conf_high = x$conf_high
  ))
  list(
    block_title(
      paste0("Effect of ", about$x, " on ", about$y, ", from ", count_of(attr(x, "n"), "row"))
    ),
    block_text(c(
      if (!has_path) no_path_sentence(about),
      if (any(is_adjusted) && (has_path || !anyNA(x$estimate[is_adjusted]))) {
        adjusted_sentence(x[which.max(is_adjusted), ], about)
      }
    )),
    block_table(rows),
    block_text(c(
      about$contrasts,
      unidentified_note(about$unidentified, anyNA(x$estimate[!is_adjusted])),
      if (!attr(x, "complete")) {
        paste(cut_note(about$listed, "path", "max_paths"), "The sums cover every path.")
      },
      if (about$left_out > 0L) {
        paste0("Left out for missing values: ", count_of(about$left_out, "row"), ".")
      },
      selected_note(about$selected)
    ))
  )
}

no_path_sentence <- function(about) {
  paste0(
    "The diagram has no directed path from ", about$x, " to ", about$y,
    ", so it takes the effect to be 0."
  )
}

adjusted_sentence <- function(row, about) {
  if (is.na(row$estimate)) {
    return("No set of measured nodes removes the bias, so adjustment gives no estimate.")
  }
  set <- attr(row, "adjusted_for")
  sprintf(
    "%s, one unit more of %s changes %s by %s (%s interval %s to %s).",
    if (length(set) > 0L) paste("Adjusted for", list_names(set)) else "With no need to adjust",
    about$x, about$y, format_number(row$estimate), format_percent(about$conf_level),
    format_number(row$conf_low), format_number(row$conf_high)
  )
}

unidentified_note <- function(edges, has_missing) {
  if (has_missing) {
    paste0(
      "NA marks an effect that is not identified by regression: a latent or selected node, or ",
      "hidden confounding, leaves no way to estimate ",
      list_names(paste(edges[1, ], "->", edges[2, ])), "."
    )
  }
}
