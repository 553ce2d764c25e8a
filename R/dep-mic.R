#' The maximal information coefficient
#'
#' MIC scores how well some grid over the scatterplot of `x` and `y` separates the points. It is
#' near 1 for a noiseless relation of any shape and falls as noise grows. No grid can separate tied
#' values, so with ties even a noiseless relation can score far below 1.
#'
#' `mic()` returns that number. `mic_fit()` also returns the related statistics, the score of every
#' grid shape, and the winning grid.
#'
#' A grid's score is the mutual information of its rows and columns, divided by the logarithm of
#' the smaller number of bins. The *characteristic matrix* holds the best score found for each
#' shape of up to `n^exponent` cells, and MIC is its largest entry. Only the order of the values
#' matters, so units do not. The results equal those of `minerva::mine_stat()`, whose `alpha` and
#' `C` are `exponent` and `clumps` here.
#'
#' MIC of unrelated variables is far from 0: about 0.35, 0.30 and 0.22 at 20, 50 and 200 rows. To
#' learn whether a relation is more than chance, use [dep_test()], or [dep_scan()] for many pairs.
#'
#' @param x,y Numeric vectors of one length, or with `data` two column names. Dates, times,
#'   logicals, ordered factors and two-level factors count as numeric. Rows with a missing value
#'   are left out.
#' @param data A data frame, matrix or [dep_data()] in which to find the columns. A row with a count
#'   is repeated that many times, and weights are an error. Clusters and time order do not change
#'   the value, which only describes the rows.
#' @param exponent Above 0 and at most 1: a grid on `n` rows has up to `n^exponent` cells. A value
#'   of 4 or more is that number of cells itself.
#' @param clumps How many candidate cuts to try for each column of a grid. More is slower and
#'   nearer to the best grid.
#' @param estimator `"approx"` is the original MIC: each axis in turn is split evenly and the other
#'   is cut where it scores best. `"e"` is MICe, which splits the axis with more bins evenly; it is
#'   less inflated by noise, and not quite symmetric in `x` and `y`.
#' @param threads The most threads to use. `NULL` means `getOption("condep.threads")`, or else the
#'   available cores. The result does not depend on it.
#' @return `mic()` returns one number from 0 to 1, or `NA` with fewer than four complete rows.
#'
#'   `mic_fit()` returns a list of class `condep_mic`, with methods for `print()`,
#'   [plot()][plot.condep_mic], [glance()][glance.condep_mic] and [tidy()][glance.condep_mic]:
#'
#'   * `statistics`: the named numbers that [glance()][glance.condep_mic] describes.
#'   * `matrix`: the characteristic matrix, with the bins on `x` in rows and the bins on `y` in
#'     columns, and `NA` for shapes with too many cells.
#'   * `grid`: the inner lines of the winning grid, `x` and `y`, in the units of the data.
#'   * `shape`: the winning entry of `matrix`. The grid has fewer bins where ties allow no more.
#'   * `points`: the complete rows, `x` and `y`, as numbers.
#' @references
#' Reshef, D. N. and others (2011). Detecting novel associations in large data sets. *Science*,
#' 334, 1518-1524.
#'
#' Reshef, Y. A. and others (2016). Measuring dependence powerfully and equitably. *Journal of
#' Machine Learning Research*, 17.
#' @seealso [mutual_info()], and `vignette("mutual-information")`.
#' @examples
#' x <- seq(-1, 1, length.out = 200)
#' mic(x, x^2)
#' cor(x, x^2)
#'
#' fit <- mic_fit("Temp", "Ozone", data = airquality)
#' fit
#' plot(fit)
#' @export
mic <- function(x, y, data = NULL, exponent = 0.6, clumps = 15, estimator = c("approx", "e"),
                threads = NULL) {
  control <- run_control(threads)
  pair <- mic_columns(x, y, data, control$frame)
  estimator <- if (missing(estimator)) "approx" else check_choice(estimator, c("approx", "e"))
  if (!missing(exponent) || !missing(clumps)) check_mic_settings(exponent, clumps)
  check_mic_size(pair$rows, exponent, clumps)
  mic_cpp(pair, exponent, clumps, estimator, control)
}

#' @rdname mic
#' @export
mic_fit <- function(x, y, data = NULL, exponent = 0.6, clumps = 15, estimator = c("approx", "e"),
                    threads = NULL) {
  control <- run_control(threads)
  all_rows <- mic_columns(x, y, data, control$frame)
  pair <- complete_table(all_rows)
  estimator <- if (missing(estimator)) "approx" else check_choice(estimator, c("approx", "e"))
  if (!missing(exponent) || !missing(clumps)) check_mic_settings(exponent, clumps)
  check_mic_size(pair$rows, exponent, clumps)
  found <- mic_fit_cpp(pair, exponent, clumps, estimator, control)
  if (is.null(found)) found <- no_grid

  scores <- found$matrix
  bins <- seq_len(dim(scores)[1L]) + 1L
  dimnames(scores) <- list(x_bins = bins, y_bins = bins)
  points <- list(x = as.double(pair$values[[1L]]), y = as.double(pair$values[[2L]]))
  new_result(
    list(
      statistics = stats::setNames(found$statistics, names(mic_meanings)), matrix = scores,
      grid = list(x = found$x_lines, y = found$y_lines),
      shape = c(x_bins = found$shape[1L], y_bins = found$shape[2L]),
      points = rlang::duplicate(points),
      variables = column_labels(pair, substitute(x), substitute(y)),
      scales = list(x = column_scale(pair, 1L), y = column_scale(pair, 2L)),
      n = pair$rows, n_missing = all_rows$rows - pair$rows,
      exponent = exponent, clumps = clumps, estimator = estimator
    ),
    "condep_mic"
  )
}

mic_columns <- function(x, y, data, call) {
  pair <- dependence_columns(x, y, NULL, data, FALSE, call, described_roles)
  if (is.null(pair$roles)) pair else expanded_table(pair, call)
}

no_grid <- list(
  statistics = rep(NA_real_, 7L), matrix = matrix(0, 0, 0), shape = rep(NA_integer_, 2L),
  x_lines = double(), y_lines = double()
)

check_mic_settings <- function(exponent, clumps, call = parent.frame()) {
  if (!is_number(exponent) || exponent <= 0 || exponent > 1 && exponent < 4) {
    expected <- "above 0 and at most 1, or a number of cells from 4 up"
    abort_argument(exponent, expected, "exponent", call)
  }
  check_number(clumps, min = 0, open = TRUE, call = call)
}

# The search keeps a number for every candidate cut and every number of columns.
check_mic_size <- function(rows, exponent = 0.6, clumps = 15, call = parent.frame()) {
  if (rows <= limits$mic_cells$most) {
    return()
  }
  cells <- grid_budget_cpp(rows, exponent)
  check_limit(cells, "mic_cells", "Lower `exponent`, or use a sample of the rows.", call)
  check_limit(min(rows, floor(clumps * (cells %/% 2))), "mic_cuts", "Lower `clumps`.", call)
}

# What a column's numbers stand for: `levels`, or the class and zone of a date or time.
column_scale <- function(columns, j) {
  vector <- columns$vectors[[j]]
  list(
    levels = if (is.logical(vector)) c("FALSE", "TRUE") else columns$levels[[j]],
    first_code = if (is.logical(vector)) 0 else 1,
    time = if (!is.object(vector)) {
      NULL
    } else if (inherits(vector, "Date")) {
      list(class = "Date")
    } else if (inherits(vector, "POSIXt")) {
      list(class = c("POSIXct", "POSIXt"), tzone = attr(vector, "tzone")[1L])
    }
  )
}
