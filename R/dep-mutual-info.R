#' Mutual information
#'
#' How much knowing `x` tells about `y`, for a relation of any shape. It is 0 when they are
#' independent and has no upper limit. With `given`, it is what `x` tells about `y` beyond what the
#' given variables do. The default suits measurements, rounded values, counts, columns full of
#' zeros, categories and any mix of them, in any units, and draws no random numbers.
#'
#' For normal variables with correlation `r`, the mutual information is `-log(1 - r^2) / 2`: 0.14
#' nats at 0.5 and 0.83 at 0.9. An estimate from unrelated variables is seldom exactly 0, so use
#' [dep_test()] to learn whether it is more than chance. Negative estimates are returned as 0.
#'
#' @section Methods:
#' * `"auto"` is `"knn"`, unless every variable is a category or has at most 10 values, each seen
#'   twice on average. Then it is the `"discrete"` estimate minus its bias, which is large in small
#'   samples. The bias is taken to be the mean of that estimate under independence, scaled down if
#'   the table has fewer occupied cells than independence would give.
#' * `"discrete"` is the textbook sum over the contingency table, with every distinct value a
#'   category.
#' * `"bins"` is that sum after cutting each numeric variable into bins of equal width. A bin
#'   includes its lower edge, and the last one also the maximum. It is too high with many bins, and
#'   too low with few bins or skewed data.
#' * `"kde"` uses leave-one-out Gaussian kernel densities of the normal scores, within the levels of
#'   any category. It is steadier than `"knn"` on weak relations, and too low on relations with
#'   little noise.
#' * `"knn"` is the first estimator of Kraskov and others (2004) applied to ranks. With `given` it
#'   takes the form of Frenzel and Pompe (2007), and with a category that of Ross (2014). Exact ties
#'   are counted, not jittered.
#'
#' Every method loses accuracy with each further given variable.
#'
#' Every row counts. Rows that were repeated, say by a join, make each variable seem to determine
#' the other and raise the estimate, so remove them first with [unique()].
#'
#' With [dep_data()], a row with a count stands for that many rows, and weights are an error.
#' Clusters and time order do not change the value, which only describes the rows. So two series
#' that merely share a trend have a high value; [dep_test()] allows for that.
#'
#' @param x,y Vectors of one length, or with `data` two column names. Text and unordered factors
#'   are categories. Rows with a missing value are left out.
#'
#'   `x` alone may be a two-way table or matrix of counts or of probabilities. Counts give the same
#'   result as the rows they count; probabilities give the exact sum. A matrix of counts with many
#'   more rows than columns could be mistaken for observations, so wrap it in `as.table()`.
#' @param given Variables to condition on: a vector, a data frame or a matrix, or with `data` column
#'   names.
#' @param method The estimator; see Methods.
#' @param bins For `method = "bins"`, the number of bins for each variable. `NULL` means the cube
#'   root of the number of rows, rounded up, or with `given` a higher root.
#' @param k For `"knn"`, the number of neighbours. More gives a steadier estimate, but a lower one
#'   for relations with little noise.
#' @param base The base of the logarithm: `exp(1)` for nats, 2 for bits.
#' @inheritParams mic
#' @return One number, or `NA` with fewer than two complete rows (`k + 1` for `"knn"`).
#' @references
#' Kraskov, A., Stögbauer, H. and Grassberger, P. (2004). Estimating mutual information.
#' *Physical Review E*, 69, 066138.
#'
#' Frenzel, S. and Pompe, B. (2007). Partial mutual information for coupling analysis of
#' multivariate time series. *Physical Review Letters*, 99, 204101.
#'
#' Ross, B. C. (2014). Mutual information between discrete and continuous data sets. *PLoS ONE*, 9,
#' e87357.
#' @seealso [mic()], [dep_scan()], and `vignette("mutual-information")`.
#' @examples
#' mutual_info("Petal.Length", "Species", data = iris, base = 2)
#'
#' # Two effects of one cause are related, but not once the cause is known.
#' set.seed(1)
#' cause <- runif(1000, -2, 2)
#' x <- cause^2 + rnorm(1000, sd = 0.3)
#' y <- cause + rnorm(1000, sd = 0.3)
#' mutual_info(x, y)
#' mutual_info(x, y, given = cause)
#'
#' mutual_info(table(mtcars$cyl, mtcars$gear), method = "discrete")
#' @export
mutual_info <- function(x, y, given = NULL, data = NULL,
                        method = c("auto", "discrete", "bins", "kde", "knn"),
                        bins = NULL, k = 3, base = exp(1), threads = NULL) {
  method <- if (missing(method)) "auto" else check_choice(method, information_methods)
  if (!missing(bins) || !missing(k)) check_method_settings(method, bins, k)
  if (!missing(base)) check_number(base, min = 1, open = TRUE)
  control <- run_control(threads)
  if (missing(y) && !missing(x) && is.null(data) && is.array(x)) {
    return(table_information(x, given, method) / log(base))
  }

  columns <- dependence_columns(x, y, given, data, TRUE, control$frame, described_roles)
  column_information(columns, method, bins, k, control) / log(base)
}

column_information <- function(columns, method, bins, k, control) {
  check_information_size(columns, method, control$frame)
  if (method == "bins" || !is.null(columns$roles$counts)) columns <- complete_table(columns)
  if (method == "bins" && is.null(bins)) {
    # By default, a cell holds about as many rows as a variable has bins.
    bins <- max(2, ceiling(case_count(columns)^(1 / (length(columns$names) + 1)) - 1e-9))
  }
  mutual_info_cpp(columns, method, bins, k, control) %||%
    column_information(expanded_table(columns, control$frame), method, bins, k, control)
}

# A measure with no p-value describes rows in clusters or in time order as they stand.
described_roles <- c("counts", "cluster", "time")

information_methods <- c("auto", "discrete", "bins", "kde", "knn")

# A setting that the method would ignore is a mistake about the method.
check_method_settings <- function(method, bins, k, call = parent.frame()) {
  if (!is.null(bins)) check_count(bins, min = 2, call = call)
  check_count(k, call = call)
  if (!is.null(bins) && method != "bins") abort_unused_setting("bins", method, "bins", call)
  if (k != 3 && !method %in% c("auto", "knn")) abort_unused_setting("k", method, "knn", call)
  check_limit(k, "neighbours", call = call)
}

abort_unused_setting <- function(setting, method, user, call) {
  abort_input(
    c("Method {.val {method}} does not use {.arg {setting}}.",
      i = "Set {.arg method} to {.val {user}}, or leave it out."),
    class = "argument", call = call
  )
}

check_information_size <- function(columns, method, call = parent.frame()) {
  if (columns$rows <= limits$kde_rows$most) {
    return()
  }
  check_limit(columns$rows, "information_rows", call = call)
  if (method == "kde" && sum(columns$kinds != "category") > 3L) {
    check_limit(columns$rows, "kde_rows", "Use `method = \"knn\"`.", call)
  }
}

table_information <- function(x, given, method, call = parent.frame()) {
  check_two_way_table(x, call)
  if (!is.null(given) || (method != "auto" && method != "discrete")) {
    abort_input(
      c("A table takes no {.arg given}, and only the methods {.val auto} and {.val discrete}.",
        i = "Pass the observations themselves as {.arg x} and {.arg y}."),
      class = "argument", call = call
    )
  }
  total <- sum(x, 0)
  # A table of one count is a certainty.
  counts <- total != 1 && all(x == trunc(x))
  is_table <- inherits(x, "table")
  # Published probabilities are rounded, and their sum is off by a little.
  if (!counts && !is_table && abs(total - 1) > 0.02) {
    abort_input(
      c("{.arg x} holds neither whole counts nor probabilities: its sum is {format(total)}.",
        i = "For weights or percentages, pass {.code proportions(x)}.",
        i = "For observations, pass two columns as {.arg x} and {.arg y}."),
      class = "not_a_table", call = call
    )
  }
  if (counts && !is_table) check_not_observations(x, call)
  # Beyond this, counts no longer add up exactly, and chance has no share in the sum.
  if (total > 2^53) {
    return(table_information_cpp(x / max(x), FALSE))
  }
  if (total == 0) NA_real_ else table_information_cpp(x, counts && method == "auto")
}

# Whole numbers in a tall matrix are as likely to be ratings or ages as counts.
check_not_observations <- function(x, call) {
  if (nrow(x) > max(10L, 2L * ncol(x))) {
    abort_input(
      c("{.arg x} has {nrow(x)} rows and {ncol(x)} column{?s}, so it may hold observations.",
        i = "For observations, pass two columns as {.arg x} and {.arg y}.",
        i = "For counts, pass {.code as.table(x)}."),
      class = "not_a_table", call = call
    )
  }
}

check_two_way_table <- function(x, call) {
  problem <- if (length(attr(x, "dim")) != 2L) {
    "has {length(dim(x))} dimension{?s}"
  } else if (!is.numeric(x)) {
    "is not numeric"
  } else if (!all(is.finite(x))) {
    "has a missing or infinite entry"
  } else if (any(x < 0)) {
    "has a negative entry"
  }
  if (!is.null(problem)) {
    abort_input(
      c(paste0("Without {.arg y}, {.arg x} must be a two-way table, but it ", problem, "."),
        i = "For observations, pass two columns as {.arg x} and {.arg y}."),
      class = "not_a_table", call = call
    )
  }
}
