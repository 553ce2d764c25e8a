#' Printing and knitting results
#'
#' Every result of condep prints as a short report. As the value of a chunk in R Markdown or
#' Quarto, the same report becomes paragraphs and tables, in HTML, Word or PDF.
#'
#' Results are plain R data, so `saveRDS()` keeps them, and later versions of condep open them. An
#' older version gives an error if a result is in a format that it does not know. Printing rounds
#' and shortens; the values in the result are never rounded.
#'
#' A table is a data frame: subset it, sort it or pass it to `write.csv()` like any other.
#' `rbind()` of tables gives a plain data frame. A column that holds sets of names, such as `given`,
#' is a list, and `write.csv()` needs it as text first; see the examples.
#'
#' @param x A result.
#' @param ... For a table, the arguments of [print.data.frame()], which then does the printing.
#' @param max_rows The most rows to show of each table. `Inf` shows every row and column, and
#'   `NULL` leaves the choice to the result. In R Markdown, use the chunk option `condep.max_rows`.
#' @param digits The number of decimals.
#' @returns `x`, invisibly.
#' @examples
#' edges <- edge_table(ggm_prune(video_cor, n = 63))
#' edges
#' print(edges, max_rows = 2, digits = 5)
#' edges[edges$pcor < 0, c("from", "to")]
#'
#' implied <- dag_implied("a -> {b c} -> d")
#' implied$given <- sapply(implied$given, toString)
#' write.csv(implied, row.names = FALSE)
#' @name condep-printing
NULL

# Stored with every result, so that a later layout can be told from this one.
result_format <- 2L

new_result <- function(fields, class) {
  fields$format <- result_format
  class(fields) <- c(class, "condep_result")
  fields
}

# Methods read a result's fields through these two, so none can misread another layout. The second
# spares a function that reads many fields a dispatch for each.
#' @export
`$.condep_result` <- function(x, name) {
  if (!identical(.subset2(x, "format"), result_format)) x <- result_fields(x)
  .subset2(x, name, exact = FALSE)
}

result_fields <- function(x) {
  format <- .subset2(x, "format")
  check_format(format)
  if (!isTRUE(format == 1L)) {
    return(unclass(x))
  }
  fields <- from_format_1(x)
  fields$format <- result_format
  fields
}

# The fields of a result of format 1, in today's layout. A result inside another has a format of its
# own, and is migrated when it is read.
from_format_1 <- function(x) UseMethod("from_format_1")

#' @export
from_format_1.default <- function(x) unclass(x)

check_format <- function(format) {
  if (isTRUE(format > result_format)) {
    abort_input(
      c("This result was stored by a later version of condep, in format {format}.",
        i = "This version reads up to format {result_format}. Update condep to open it."),
      class = "later_format", call = NULL
    )
  }
}

# What a table keeps in its attribute `name`, beside its columns.
table_about <- function(table, name) {
  about <- attr(table, name, exact = TRUE)
  check_format(about$format)
  about
}

# `columns` is a named list of vectors or lists of one length. Nothing is checked or copied.
new_table <- function(columns, class = NULL) {
  rows <- if (length(columns) > 0L) length(columns[[1L]]) else 0L
  attributes(columns) <- list(
    names = as.character(names(columns)),
    row.names = .set_row_names(rows),
    class = c(class, "condep_table", "data.frame")
  )
  columns
}

# Some rows of a list of columns, without the cost of a data frame's `[`.
rows_of <- function(columns, rows) lapply(columns, `[`, rows)

#' @rdname condep-printing
#' @export
print.condep_result <- function(x, ..., max_rows = NULL, digits = 3) {
  # print() of a list hands its own arguments on to each element.
  if (...length() > 0L && !all(rlang::names2(list(...)) %in% names(formals(print.default)))) {
    check_dots_empty(...)
  }
  writeLines(console_report(report_blocks(x), report_style(max_rows, digits)))
  invisible(x)
}

#' @rdname condep-printing
#' @export
print.condep_table <- function(x, ..., max_rows = NULL, digits = 3) {
  if (any(...names() %in% names(formals(print.data.frame)))) {
    print.data.frame(x, ..., digits = if (!missing(digits)) digits)
    return(invisible(x))
  }
  print.condep_result(x, ..., max_rows = max_rows, digits = digits)
}

#' @export
plot.condep_result <- function(x, ...) {
  abort_input(
    c("A result of class {.cls {class(x)[1L]}} has no plot. Print it.",
      i = if (inherits(x, "condep_sets")) "Or draw it on its DAG: {.code plot(dag, adjust = sets)}."
    ),
    class = "no_plot"
  )
}

#' @export
plot.condep_implied <- plot.condep_result

#' @export
report_blocks.condep_table <- function(x, ...) {
  list(block_table(x))
}

#' @export
`[.condep_table` <- function(x, ...) {
  settle_table(NextMethod(), x)
}

#' @export
`[<-.condep_table` <- function(x, ..., value) {
  settle_table(NextMethod(), x)
}

#' @export
`[[<-.condep_table` <- function(x, ..., value) {
  settle_table(NextMethod(), x)
}

#' @export
`$<-.condep_table` <- function(x, name, value) {
  settle_table(NextMethod(), x)
}

#' @export
`names<-.condep_table` <- function(x, value) {
  settle_table(NextMethod(), x)
}

# The rows of several results are no result, since each has its own counts and adjusted p-values.
#' @export
rbind.condep_table <- function(..., deparse.level = 1) { # nolint: object_name_linter.
  joined <- rbind.data.frame(..., deparse.level = deparse.level)
  attributes(joined) <- list(
    names = names(joined), row.names = .row_names_info(joined, 0L), class = "data.frame"
  )
  joined
}

# dplyr copies the class to results that have other columns, such as those of count().
#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.condep_table <- function(data, template) {
  settle_table(NextMethod(), template)
}

# The methods of a subclass rely on its columns and attributes. So an edited table keeps its
# attributes while it has all the columns and no more rows, and is otherwise a plain table.
settle_table <- function(edited, original) {
  if (!is.data.frame(edited)) {
    return(edited)
  }
  own <- setdiff(names(attributes(original)), c("names", "row.names", "class"))
  whole <- all(names(original) %in% names(edited)) && nrow(edited) <= nrow(original)
  for (name in own) {
    attr(edited, name) <- if (whole) attr(original, name)
  }
  if (!whole) {
    class(edited) <- c("condep_table", "data.frame")
  }
  edited
}
