# Reads the graphs that users bring, directed or not. The result is a list:
#   nodes      names in UTF-8, in the order given
#   from, to   positions in `nodes`. Loops and repeats are kept; a symmetric matrix has both arcs
#   directed   what the input says: NA for a table, and for a matrix whether it is asymmetric
#   edge_data  other columns or attributes of the edges; `value` holds a matrix's entries
#   node_data  other attributes of the nodes
#   source     "table", "matrix" or "igraph"
as_edges <- function(x, arg = rlang::caller_arg(x), call = parent.frame()) {
  if (inherits(x, "igraph")) {
    igraph_edges(x, arg, call)
  } else if (!is_edge_input(x)) {
    abort_argument(x, "a from/to table, an adjacency matrix or an igraph", arg, call)
  } else if (is_adjacency(x)) {
    adjacency_edges(x, arg, call)
  } else {
    table_edges(if (is.matrix(x)) as.data.frame(x) else x, arg, call)
  }
}

is_edge_input <- function(x) is.matrix(x) || inherits(x, c("data.frame", "igraph", "Matrix"))

new_edges <- function(nodes, from, to, directed, source, edge_data = list(), node_data = list()) {
  list(
    nodes = nodes, from = as.integer(from), to = as.integer(to), directed = directed,
    edge_data = edge_data, node_data = node_data, source = source
  )
}

# A number is a name, never a position, and 100000 is not "1e+05".
as_node_names <- function(x) {
  if (!is.double(x) || is.object(x)) {
    return(as.character(x))
  }
  replace(sprintf("%.15g", x), is.na(x), NA)
}

check_node_names <- function(nodes, arg, call) {
  blank <- which(is_blank(nodes))
  if (length(blank) > 0L) {
    abort_input("Node {blank[1]} of {.arg {arg}} has no name.", class = "empty_name", call = call)
  }
  if (anyDuplicated(nodes)) {
    abort_input(
      "{.arg {arg}} has more than one node named {.val {nodes[anyDuplicated(nodes)]}}.",
      class = "duplicate_name", call = call
    )
  }
  # A copy, since data.table may sort the user's vector in place.
  c(as_utf8(as.character(nodes)))
}

igraph_edges <- function(x, arg, call) {
  node_data <- igraph::vertex_attr(x)
  nodes <- node_data[["name"]] %||% default_names(igraph::vcount(x))
  ends <- igraph::as_edgelist(x, names = FALSE)
  new_edges(
    check_node_names(as_node_names(nodes), arg, call), ends[, 1], ends[, 2],
    directed = igraph::is_directed(x), source = "igraph",
    edge_data = igraph::edge_attr(x), node_data = node_data[names(node_data) != "name"]
  )
}

# Tables ------------------------------------------------------------------------------------------

end_names <- list(
  c("from", "to"), c("source", "target"), c("parent", "child"), c("cause", "effect"),
  c("name", "to"), c("v", "w")
)

# The positions of the two columns that are named as the ends of an edge, or NULL.
named_ends <- function(columns) {
  if (identical(columns[1:2], end_names[[1]])) {
    return(1:2)
  }
  columns <- tolower(trimws(columns))
  for (ends in end_names) {
    if (all(ends %in% columns)) {
      return(match(ends, columns))
    }
  }
  NULL
}

is_text <- function(x) is.character(x) || is.factor(x)

is_plain_column <- function(x, j) is.atomic(.subset2(x, j)) && is.null(dim(.subset2(x, j)))

# Without such names, the ends are the only two columns, or the only two of text if they come first.
end_columns <- function(x, arg, call) {
  ends <- named_ends(names(x))
  if (is.null(ends) && (length(x) == 2 || identical(unname(which(vapply(x, is_text, NA))), 1:2))) {
    ends <- if (tolower(names(x)[1]) == "to" || tolower(names(x)[2]) == "from") 2:1 else 1:2
  }
  if (is.null(ends) || !is_plain_column(x, ends[1]) || !is_plain_column(x, ends[2])) {
    abort_input(
      c("{.arg {arg}} must have the columns {.field from} and {.field to}, or be a square
         adjacency matrix.",
        i = "It has {nrow(x)} row{?s} and {ncol(x)} column{?s}: {.val {names(x)}}."),
      class = "edge_table", call = call
    )
  }
  ends
}

table_edges <- function(x, arg, call) {
  ends <- end_columns(x, arg, call)
  names <- rbind(as_node_names(.subset2(x, ends[1])), as_node_names(.subset2(x, ends[2])))
  numbered <- number_strings_cpp(names)
  spellings <- names[numbered$first]
  # Most names are ASCII without spaces, and need no further look.
  unusual <- grep("^[!-~]+\\z", spellings, perl = TRUE, useBytes = TRUE, invert = TRUE)
  unusual <- union(unusual, which(is.na(spellings)))
  nodes <- spellings
  numbers <- numbered$numbers
  if (length(unusual) > 0L) {
    spellings[unusual] <- replace(as_utf8(spellings[unusual]), is_blank(spellings[unusual]), NA)
    nodes <- unique(spellings[!is.na(spellings)])
    check_padding(nodes, arg, call)
    numbers <- match(spellings, nodes)[numbers]
  }
  dim(numbers) <- dim(names)
  from <- numbers[1L, ]
  to <- numbers[2L, ]
  is_edge <- !is.na(to)
  if (anyNA(from[is_edge])) {
    abort_input(
      c("Row {which(is_edge & is.na(from))[1]} of {.arg {arg}} has no {.field from}.",
        i = "For a node without edges, fill {.field from} and leave {.field to} empty."),
      class = "edge_table", call = call
    )
  }
  edge_data <- rows_of(.subset(x, -ends), is_edge)
  new_edges(nodes, from[is_edge], to[is_edge], directed = NA, source = "table", edge_data)
}

# A file typed as "a, b" would otherwise give the two nodes "b" and " b".
check_padding <- function(nodes, arg, call) {
  if (!any(startsWith(nodes, " "), endsWith(nodes, " "))) {
    return(invisible())
  }
  trimmed <- trimws(nodes)
  if (anyDuplicated(trimmed)) {
    abort_input(
      c("The nodes {.val {nodes[trimmed == trimmed[anyDuplicated(trimmed)]]}} of {.arg {arg}}
         differ only in the spaces around them.",
        i = "Remove the spaces, as {.code read.csv(strip.white = TRUE)} does."),
      class = "duplicate_name", call = call
    )
  }
}

# Adjacency matrices ------------------------------------------------------------------------------

holds_numbers <- function(x) is.numeric(x) || is.logical(x)

# read.csv() leaves the row names of a matrix in its first column, and makes the others syntactic.
has_name_column <- function(x, shape) {
  shape[2] == shape[1] + 1 && is.data.frame(x) && !holds_numbers(x[[1]]) &&
    setequal(make.names(x[[1]]), make.names(names(x)[-1]))
}

is_adjacency <- function(x) {
  is_table <- inherits(x, "data.frame")
  shape <- if (is_table) c(.row_names_info(x, 2L), length(x)) else dim(x)
  if (!is_table && !is.matrix(x) || has_name_column(x, shape)) {
    return(TRUE)
  }
  if (shape[1] != shape[2]) {
    return(FALSE)
  }
  if (shape[2] == 2 && !is.null(named_ends(colnames(x))) && !setequal(rownames(x), colnames(x))) {
    return(FALSE)
  }
  if (is_table) all(vapply(x, holds_numbers, NA)) else holds_numbers(x)
}

adjacency_edges <- function(x, arg, call) {
  if (inherits(x, "data.frame")) {
    x <- if (has_name_column(x, dim(x))) {
      `rownames<-`(as.matrix(x[-1]), as.character(x[[1]]))
    } else {
      as.matrix(x)
    }
  }
  is_dense <- is.matrix(x)
  if (!is_dense) x <- general_sparse(x)
  size <- dim(x)[1]
  cells <- if (!is_dense) sparse_cells(x) else if (holds_numbers(x)) dense_cells(x, call)
  if (size != dim(x)[2] || is.null(cells) || anyNA(cells$value)) {
    abort_input(
      "The adjacency matrix {.arg {arg}} must be square and hold numbers, with 0 for no edge.",
      class = "adjacency", call = call
    )
  }
  names <- dimnames(x)
  nodes <- check_node_names(names[[1]] %||% names[[2]] %||% default_names(size), arg, call)
  columns <- column_nodes(as_utf8(names[[2]] %||% nodes), nodes, arg, call)
  from <- cells$row
  to <- columns[cells$column]
  by_row <- order(from, to, method = "radix")
  by_column <- order(to, from, method = "radix")
  is_symmetric <- all(from[by_row] == to[by_column], to[by_row] == from[by_column])
  new_edges(
    nodes, from[by_row], to[by_row],
    directed = !is_symmetric, source = "matrix", edge_data = list(value = cells$value[by_row])
  )
}

# These two give the cells that are not 0.
dense_cells <- function(x, call) {
  cells <- nonzero_cells_cpp(x, run_control(NULL, call))
  place <- arrayInd(cells, dim(x))
  list(row = place[, 1], column = place[, 2], value = as.double(x[cells]))
}

sparse_cells <- function(x) {
  kept <- x@x != 0 | is.na(x@x)
  counts <- x@p[-1L] - x@p[-length(x@p)]
  list(row = x@i[kept] + 1L, column = rep.int(seq_along(counts), counts)[kept], value = x@x[kept])
}

# Any matrix of the package Matrix as compressed columns of numbers, with no entry left implied.
general_sparse <- function(x) {
  for (kind in c("CsparseMatrix", "generalMatrix", "dMatrix")) {
    if (!inherits(x, kind)) x <- methods::as(x, kind)
  }
  x
}

# Which node each column stands for: the columns need not be in the order of the rows.
column_nodes <- function(columns, nodes, arg, call) {
  if (identical(columns, nodes)) {
    return(seq_along(nodes))
  }
  positions <- match(columns, nodes)
  if (anyNA(positions)) positions <- match(columns, make.names(nodes, unique = TRUE))
  if (anyNA(positions) || anyDuplicated(positions)) {
    abort_input(
      c("The rows and columns of the adjacency matrix {.arg {arg}} must have the same names.",
        x = "Column {.val {columns[is.na(positions) | duplicated(positions)][1]}} has no row."),
      class = "adjacency", call = call
    )
  }
  positions
}
