# Data whose class says what a row is.

declaring_classes <- c("condep_data", "table", "ftable", "ts", "zoo", "tbl_ts", "groupedData")

# Returns NULL, or plain `data` with its `roles` as dep_data() takes them.
own_roles <- function(data) {
  if (!inherits(data, declaring_classes)) {
    if (is_cell_frame(data)) list(data = data, roles = list(counts = "Freq"))
  } else if (inherits(data, "condep_data")) {
    result_fields(data)
  } else if (inherits(data, c("table", "ftable"))) {
    cell_rows(data)
  } else if (inherits(data, c("ts", "zoo"))) {
    series_rows(data)
  } else if (inherits(data, "tbl_ts")) {
    keys <- setdiff(names(attr(data, "key")), ".rows")
    roles <- list(cluster = keys, time = as.vector(attr(data, "index")))
    list(data = plain_frame(data), roles = roles[lengths(roles) > 0L])
  } else {
    # The class outlives the column.
    cluster <- all.vars(attr(data, "formula")[[3L]][[3L]])[1L]
    if (cluster %in% names(data)) list(data = plain_frame(data), roles = list(cluster = cluster))
  }
}

plain_frame <- function(data) list2DF(.subset(data, seq_along(data)))

# `name`, or one like it that is not among `taken`.
spare_name <- function(name, taken) utils::tail(make.unique(c(taken, name)), 1L)

cell_rows <- function(table) {
  table <- as.table(table)
  if ("Sum" %in% unlist(lapply(dimnames(table), utils::tail, 1L))) {
    abort_input(
      c("The table has a margin {.val Sum}, which would count each case again.",
        i = "Pass it without {.fn addmargins}."),
      class = "role", call = NULL
    )
  }
  counts <- spare_name("Freq", names(dimnames(table)))
  cells <- as.data.frame(table, responseName = counts)
  # as.data.frame() makes the names syntactic.
  named <- which(nzchar(names(dimnames(table))))
  names(cells)[named] <- names(dimnames(table))[named]
  list(data = cells, roles = list(counts = counts))
}

is_cell_frame <- function(data) {
  is_count <- attr(data, "names") == "Freq"
  if (!any(is_count, na.rm = TRUE) || !is.data.frame(data) || length(data) < 2L) {
    return(FALSE)
  }
  margins <- .subset(data, !is_count)
  all(vapply(margins, is_text, NA)) && is.numeric(.subset2(data, "Freq")) &&
    !anyDuplicated(group_codes(margins))
}

# zoo and xts keep their times in the attribute `index`, so neither package is needed here.
series_rows <- function(series) {
  names <- colnames(series) %||% default_names(NCOL(series))
  values <- matrix(unclass(series), NROW(series), dimnames = list(NULL, names))
  index <- attr(series, "index")
  if (is.null(index)) {
    return(list(data = values, roles = list(time = TRUE)))
  }
  time <- spare_name("index", names)
  columns <- c(matrix_vectors(values), list(c(unclass(index))))
  list(data = list2DF(stats::setNames(columns, c(names, time))), roles = list(time = time))
}

# Numbers the combinations of some columns' values, the same for any order of the rows.
group_codes <- function(vectors) {
  codes <- lapply(vectors, function(x) {
    if (is.character(x)) text_levels(x)$codes else match(unclass(x), sort(unique(unclass(x))))
  })
  Reduce(function(a, b) group_codes(list((a - 1) * max(b, 0L, na.rm = TRUE) + b)), codes)
}
