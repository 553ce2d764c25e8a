#' Summarise a MIC fit
#'
#' `glance()` gives the statistics of the MIC family in one row, and `tidy()` the characteristic
#' matrix with a row for each shape of grid.
#'
#' @param x A result of [mic_fit()].
#' @param conf.int,conf.level As in broom. A score has no interval, so `conf.int = TRUE` adds
#'   columns of `NA`.
#' @param ... Must be empty.
#' @return `glance()` returns a data frame with these columns:
#'
#'   * `mic`: the highest score of any grid.
#'   * `mas`: the largest difference between the scores of an `a` by `b` grid and a `b` by `a` grid.
#'     It is high for relations that rise and fall.
#'   * `mev`: the highest score with two bins on one axis. It is near `mic` when one variable is a
#'     function of the other.
#'   * `mcn`: the base-2 logarithm of the number of cells in the smallest grid that scores at least
#'     `mic^2`. It measures how complex the relation is.
#'   * `tic`: the sum of all scores, which detects dependence better than `mic` does.
#'   * `gmic`: the generalised MIC. For each shape of grid, take the best score of any grid with at
#'     most as many cells; `gmic` is the harmonic mean of these.
#'   * `mic_r2`: `mic` minus the squared correlation, which is high for curved relations.
#'   * `nobs`: the number of complete rows.
#'
#'   `tidy()` returns a data frame with `x_bins`, `y_bins` and `score`.
#' @inherit mic references
#' @examples
#' fit <- mic_fit("speed", "dist", data = cars)
#' glance(fit)
#' tidy(fit)
#' @export
glance.condep_mic <- function(x, ...) {
  check_dots_empty(...)
  new_table(c(as.list(x$statistics), nobs = x$n))
}

#' @rdname glance.condep_mic
#' @export
tidy.condep_mic <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  check_dots_empty(...)
  check_number(conf.level, min = 0, max = 1, open = TRUE)
  scores <- x$matrix
  shapes <- which(!is.na(scores))
  side <- nrow(scores)
  unknown <- rep(NA_real_, length(shapes))
  new_table(c(
    list(
      x_bins = (shapes - 1L) %% side + 2L, y_bins = (shapes - 1L) %/% side + 2L,
      score = scores[shapes]
    ),
    if (check_flag(conf.int)) list(conf.low = unknown, conf.high = unknown)
  ))
}

#' @importFrom stats nobs
#' @export
nobs.condep_mic <- function(object, ...) {
  check_dots_empty(...)
  object$n
}

#' @export
report_blocks.condep_mic <- function(x, ...) {
  x <- result_fields(x)
  title <- block_title(paste(mic_name(x), "of", x$variables[1L], "and", x$variables[2L]))
  rows <- paste0(
    count_of(x$n, "row"),
    if (x$n_missing > 0L) {
      paste(", after leaving out", format_count(x$n_missing), "with a missing value")
    },
    "."
  )
  if (anyNA(x$shape)) {
    return(list(title, block_text(c(rows, "MIC needs at least 4 rows."))))
  }
  statistics <- list(
    statistic = names(x$statistics), value = unname(x$statistics),
    meaning = unname(mic_meanings[names(x$statistics)])
  )
  list(
    title,
    block_text(c(rows, describe_grid(x))),
    block_table(new_table(statistics)),
    block_text("Unrelated variables also score above 0; dep_test() tells whether this is chance.")
  )
}

mic_meanings <- c(
  mic = "strength of the relation, from 0 to 1",
  mas = "how far it is from monotone",
  mev = "how near it is to a function",
  mcn = "complexity, as log2 of the cells needed",
  tic = "sum of the scores of all grids",
  gmic = "strength, favouring simple grids",
  mic_r2 = "strength beyond a straight line"
)

mic_name <- function(fit) if (fit$estimator == "e") "MICe" else "MIC"

describe_grid <- function(fit) {
  if (fit$statistics[["mic"]] == 0) {
    return("No grid shows any dependence.")
  }
  bins <- lengths(fit$grid) + 1L
  sprintf(
    "The best grid has %d bins on %s and %d on %s.",
    bins[1L], fit$variables[1L], bins[2L], fit$variables[2L]
  )
}
