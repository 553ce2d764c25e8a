#' Scan a table for related pairs of columns
#'
#' Measures every pair of columns, or every column against one `target`, and tests which pairs are
#' related in any shape by more than chance.
#'
#' Each pair uses the rows that both columns have. A measure that does not apply is `NA`: only
#' `"mi"` and the test apply to a category with three or more unordered levels.
#'
#' The test is the default of [dep_test()], whatever the `measures`. Judge by its `p_adjusted`, not
#' by the size of a measure: MIC of unrelated columns is about 0.3 at 50 rows.
#'
#' Large scans run on several threads, and on the workers of a future plan ([condep-parallel]).
#'
#' @param data A data frame or matrix, with a row for each observation.
#' @param target The name of one column, to rank the others against it.
#' @param measures Any of
#'   * `"pearson"` and `"spearman"`, the correlations;
#'   * `"mi"`, the [mutual_info()] in nats;
#'   * `"mic"`, the [mic()], which takes the longest;
#'   * `"dcor"`, the distance correlation;
#'   * `"xi"`, Chatterjee's coefficient in the larger of its two directions, averaged over all ways
#'     to break ties.
#' @param test Whether to add p-values.
#' @param p_adjust A method of [stats::p.adjust()]. The default controls the false discovery rate.
#' @inheritParams mic
#' @returns A data frame with a row for each pair: `from` (the `target`, if any), `to`, the number
#'   of rows `n`, a column for each measure, and with `test = TRUE` also `p_value` and `p_adjusted`.
#'   Rows are sorted by the test's evidence, or without it by the size of the last measure.
#'
#'   `igraph::as.igraph()` of it has a node for each column and an edge for each pair whose
#'   `p_adjusted` is at most `alpha`. The result keeps `data` for [plot.condep_scan()]; drop it
#'   with `data.frame()` before you share a saved scan.
#' @references
#' Szekely, G. J., Rizzo, M. L. and Bakirov, N. K. (2007). Measuring and testing dependence by
#' correlation of distances. *Annals of Statistics*, 35, 2769--2794.
#'
#' Chatterjee, S. (2021). A new coefficient of correlation. *Journal of the American Statistical
#' Association*, 116, 2009--2022.
#' @examples
#' scan <- dep_scan(airquality)
#' scan
#' plot(scan)
#' igraph::as.igraph(scan)
#'
#' dep_scan(iris, target = "Species", measures = "mi")
#' @export
dep_scan <- function(data, target = NULL, measures = c("pearson", "spearman", "mi", "mic"),
                     test = TRUE, p_adjust = "BH", threads = NULL) {
  check_flag(test)
  measures <- check_measures(measures, test)
  p_adjust <- check_choice(p_adjust, stats::p.adjust.methods)
  control <- run_control(threads)
  check_not_moments(data)
  table <- as_table(data, categories = TRUE)
  count <- check_scan_size(table, target, measures)
  position <- 0L
  if (!is.null(target)) {
    position <- match_names(check_string(target), table$names, "target", "column")
  }

  columns <- measure_pairs(table, count, position, c(measures, if (test) "p_value"), control)
  # By the last column, and in place. Only xi is weaker the more negative it is.
  by_size <- names(columns)[length(columns)] != "xi"
  pairs <- sort_scan_cpp(columns, by_size, test, table$names, position, control)
  if (test) columns$p_adjusted <- adjust_sorted(columns$p_value, p_adjust, control)
  scan <- new_table(c(pairs, columns), "condep_scan")
  attr(scan, "scan") <- list(
    data = rlang::duplicate(if (isS4(data)) table$values else data),
    variables = rlang::duplicate(table$names), target = if (position > 0L) table$names[position],
    pairs = count, p_adjust = p_adjust, format = result_format
  )
  scan
}

# In the order of Measure in src/core/independence/scan.h, where the test comes next.
scan_measures <- c("pearson", "spearman", "mi", "mic", "dcor", "xi")

check_measures <- function(measures, test, call = parent.frame()) {
  chosen <- unique.default(match_names(measures, scan_measures, "measures", "measure", call))
  if (length(chosen) == 0L && !test) {
    abort_input(
      "There is nothing to compute: give {.arg measures}, or set {.code test = TRUE}.",
      class = "argument", call = call
    )
  }
  scan_measures[chosen]
}

# Returns the number of pairs.
check_scan_size <- function(table, target, measures, call = parent.frame()) {
  size <- length(table$names)
  if (size < 2L) {
    abort_input("{.arg data} needs two columns to make a pair.", "too_few_columns", call = call)
  }
  count <- if (is.null(target)) choose(size, 2) else size - 1
  check_limit(count, "scan_pairs", "Scan fewer columns, or all against a `target`.", call)
  check_limit(table$rows, "information_rows", call = call)
  if (any(measures == "mic")) {
    advice <- "Leave \"mic\" out of `measures`."
    check_limit(grid_budget_cpp(table$rows, 0.6), "mic_cells", advice, call)
  }
  count
}

# A column for `n` and for each of `outputs`, with the pairs in column order. The p-values are
# still logarithms.
measure_pairs <- function(table, count, target, outputs, control) {
  chunks <- map_chunks(
    chunk_ranges(count), scan_chunk, table, target, match(outputs, c(scan_measures, "p_value")),
    control$threads,
    .label = "Scanning pairs", .call = control$frame
  )
  columns <- if (length(chunks) == 1L) chunks[[1L]] else do.call(Map, c(list(c), chunks))
  names(columns) <- c("n", outputs)
  columns
}

scan_chunk <- function(range, table, target, outputs, threads) {
  scan_pairs_cpp(table, range[1L], range[2L], target, outputs, run_control(threads))
}

# p.adjust() would sort again, and copy the column several times.
adjust_sorted <- function(p_values, method, control) {
  poll(control)
  if (method %in% c("BH", "fdr")) {
    return(adjust_sorted_cpp(p_values, control))
  }
  stats::p.adjust(p_values, method)
}

#' @export
report_blocks.condep_scan <- function(x, ...) {
  scan <- table_about(x, "scan")
  scope <- if (is.null(scan$target)) {
    paste(count_of(scan$pairs, "pair"), "of", count_of(length(scan$variables), "column"))
  } else {
    paste(count_of(scan$pairs, "column"), "against", scan$target)
  }
  part <- if (nrow(x) != scan$pairs) paste(" of the", count_of(nrow(x), "pair"), "kept here")
  list(
    block_title(paste("Scan of", scope)),
    if ("p_adjusted" %in% names(x)) {
      block_text(c(
        paste0(
          "Related at the 5% level (", error_rate_words(scan$p_adjust), "): ",
          format_count(sum(x$p_adjusted <= 0.05, na.rm = TRUE)), part, "."
        ),
        untested_note(x$p_value, test_obstacles[ifelse(x$n[is.na(x$p_value)] < 4L, 1L, 2L)])
      ))
    },
    block_table(x, max_rows = 10)
  )
}

#' @rdname dep_scan
#' @param x A scan.
#' @param alpha The largest `p_adjusted` of a pair that becomes an edge.
#' @param ... Must be empty.
#' @exportS3Method igraph::as.igraph
as.igraph.condep_scan <- function(x, alpha = 0.05, ...) {
  check_dots_empty(...)
  check_number(alpha, min = 0, max = 1)
  if (!"p_adjusted" %in% names(x)) {
    abort_input(
      c("This scan has no p-values to choose edges by.", i = "Scan with {.code test = TRUE}."),
      class = "no_test"
    )
  }
  variables <- table_about(x, "scan")$variables
  edges <- rows_of(x, which(x$p_adjusted <= alpha))
  ends <- rbind(match(edges$from, variables), match(edges$to, variables))
  new_igraph(list(name = variables), ends, edges[setdiff(names(edges), c("from", "to"))])
}
