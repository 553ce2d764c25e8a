#' Make a causal diagram
#'
#' `as_dag()` reads a directed acyclic graph (DAG), which may have latent nodes, bidirected edges,
#' and edges whose direction is not known ([condep-pdag]). Every function that takes a DAG calls it,
#' so you can pass them any of these forms too. For many questions about one large graph, convert it
#' once.
#'
#' @section Forms:
#' | form | example |
#' | --- | --- |
#' | dagitty text, with or without `dag { }` | `"Z -> W <- X -> Y"` |
#' | a bnlearn model string | `"[Z][X][W\|Z:X]"` |
#' | lavaan syntax (needs lavaan) | `"y ~ x + f; f =~ a + b; a ~~ b"` |
#' | a formula or a list of them | `list(y ~ x + z, x ~ z, y ~~ w)` |
#' | a from/to table | `data.frame(from = "x", to = "y")` |
#' | an adjacency matrix, from row to column | entries other than 0 and 1 become coefficients |
#' | a directed igraph; a dagitty, `bn` or `bn.fit` object | |
#' | a `graphNEL`; pcalg's `amat`, or its result of `pc()` or `ges()` | |
#'
#' In a table, an empty `to` is a node without edges. A table or igraph may have the columns or
#' attributes that [edge_table()] and [node_table()] give.
#'
#' The page [condep-text] describes the languages of text, and how formulas are read.
#'
#' @param x A graph in one of the forms below.
#' @param exposure,outcome,latent Names of nodes. They replace the nodes that `x` marks with that
#'   role; `character()` leaves none.
#' @param undirected Whether two opposite arrows, or an edge of an undirected igraph, stand for an
#'   edge whose direction is not known. Otherwise they are an error, since they may be a feedback
#'   loop. The objects of bnlearn and pcalg need no such flag.
#' @returns A list of class `condep_dag`, which prints, plots ([plot.condep_dag()]) and converts
#'   with `igraph::as.igraph()`. In the igraph an undirected edge is a pair of opposite arrows,
#'   marked by the edge attribute `reversible`.
#'
#'   `edge_table()` has `from`, `to` and `type` (`"->"`, `"<->"` or `"--"`), and where the graph
#'   states them `beta` and a curve's `bend_x` and `bend_y`. `node_table()` has `node`, a logical
#'   column for each role (such as `exposure` and `latent`), and where stated `x`, `y` and `label`.
#' @references
#' Textor, J., van der Zander, B., Gilthorpe, M. S., Liskiewicz, M. and Ellison, G. T. H. (2016).
#' Robust causal inference using directed acyclic graphs: the R package 'dagitty'.
#' *International Journal of Epidemiology*, 45, 1887-1894.
#' @seealso [dag_read()] and [dag_format()] for files and other programs, and [dag_edit()].
#' @examples
#' as_dag("Z -> W <- X -> Y")
#'
#' dag <- as_dag(
#'   list(cancer ~ smoking + gene, smoking ~ gene),
#'   exposure = "smoking", outcome = "cancer", latent = "gene"
#' )
#' edge_table(dag)
#' node_table(dag)
#' @aliases condep_dag
#' @export
as_dag <- function(x, exposure = NULL, outcome = NULL, latent = NULL, undirected = FALSE) {
  dag <- read_dag(x, "x", environment(), check_flag(undirected))
  if (!is.null(exposure)) dag$exposure <- sort(find_nodes(dag, exposure))
  if (!is.null(outcome)) dag$outcome <- sort(find_nodes(dag, outcome))
  if (!is.null(latent)) dag$latent <- sort(find_nodes(dag, latent))
  dag
}

# as_dag() for an argument of another function.
read_dag <- function(x, arg = "dag", call = parent.frame(), undirected = FALSE) {
  if (inherits(x, "condep_dag")) {
    return(new_result(dag_fields(x, call), "condep_dag"))
  }
  control <- run_control(NULL, call)
  fields <- input_fields(x, arg, call, control, undirected)
  new_dag(if (undirected) with_pairs_undirected(fields) else fields, call, control)
}

# What `x` states, which need not be a DAG.
input_fields <- function(x, arg, call, control, undirected = FALSE) {
  if (inherits(x, "condep_dag")) {
    dag_fields(x, call)
  } else if (is.character(x) && !is.matrix(x)) {
    text_fields(x, arg, call, control)
  } else if (inherits(x, c("bn", "bn.fit"))) {
    network_fields(if (inherits(x, "bn")) x$nodes else x, arg, call)
  } else if (is_pcalg_graph(x)) {
    pcalg_fields(x, arg, call)
  } else if (is_edge_input(x)) {
    graph_fields(as_edges(x, arg, call), arg, call, undirected)
  } else if (is_formula_list(formulas <- if (is.call(x)) list(x) else x)) {
    read <- formula_fields(formulas, call)
    replace(read, "nodes", list(as_utf8(read$nodes)))
  } else {
    expected <- "a DAG: text, formulas, a from/to table, an adjacency matrix or an igraph"
    abort_argument(x, expected, arg, call)
  }
}

# Both of two opposite arcs become undirected, and so repeats of one edge.
with_pairs_undirected <- function(fields) {
  type <- if (length(fields$type) > 0L) fields$type else rep.int("->", length(fields$from))
  size <- as.double(length(fields$nodes))
  arcs <- replace(fields$from * size + fields$to, type != "->", NA)
  fields$type <- replace(type, type == "->" & (fields$to * size + fields$from) %in% arcs, "--")
  fields
}

# `network` is bnlearn's named list of nodes, each with its parents and, in a bn, all its
# neighbours.
network_fields <- function(network, arg, call) {
  nodes <- check_node_names(as.character(names(network)), arg, call)
  network <- lapply(unname(network), unclass)
  arcs <- function(relation) {
    others <- lapply(network, `[[`, relation)
    list(
      from = match(unlist(others, use.names = FALSE), nodes),
      to = rep.int(seq_along(others), lengths(others))
    )
  }
  directed <- arcs("parents")
  around <- arcs("nbr")
  if (length(around$from) <= 2L * length(directed$from)) {
    return(c(list(nodes = nodes), directed))
  }
  keys <- function(arcs) edge_keys(arcs$from, arcs$to, "->", length(nodes))
  open <- rows_of(around, around$from < around$to & !keys(around) %in% keys(directed))
  type <- rep(c("->", "--"), c(length(directed$from), length(open$from)))
  c(list(nodes = nodes, type = type), Map(c, directed, open))
}

# ges() returns a list with the class that it found and one of its members.
is_pcalg_graph <- function(x) {
  inherits(x, c("pcAlgo", "graphNEL", "EssGraph", "ParDAG", "amat")) ||
    is.list(x) && inherits(.subset2(x, "essgraph"), "EssGraph")
}

pcalg_fields <- function(x, arg, call) {
  if (is.list(x)) x <- x[["essgraph"]]
  if (inherits(x, c("EssGraph", "ParDAG"))) {
    parents <- x$.in.edges
    return(with_pairs_undirected(list(
      nodes = check_node_names(x$.nodes, arg, call), from = as.integer(unlist(parents)),
      to = rep.int(seq_along(parents), lengths(parents))
    )))
  }
  # An amat has its arcs from column to row.
  is_amat <- inherits(x, "amat")
  cells <- if (is_amat) t(unclass(x)) else methods::as(attr(x, "graph", TRUE) %||% x, "matrix")
  if (!inherits(x, "graphNEL") && (identical(attr(x, "type"), "pag") || any(cells > 1))) {
    abort_input(
      c("{.arg {arg}} is an ancestral graph, or has edges with conflicting directions.",
        i = "Only a DAG or a CPDAG of pcalg can be read."),
      class = "edge_table", call = call
    )
  }
  with_pairs_undirected(graph_fields(as_edges(cells, arg, call), arg, call, undirected = TRUE))
}

# `edges` is a value of as_edges().
graph_fields <- function(edges, arg, call, undirected) {
  is_undirected <- isFALSE(edges$directed) && any(edges$from != edges$to)
  if (is_undirected && !undirected) {
    abort_input(
      c("{.arg {arg}} is undirected, and every edge of a DAG has a direction.",
        i = "For separation in an undirected graph, use {.fn ggm_separated}.",
        i = "For a DAG whose directions are not known, use {.code as_dag(undirected = TRUE)}."),
      class = "undirected", call = call
    )
  }
  fields <- edges[c("nodes", "from", "to")]
  data <- edges$edge_data
  if (edges$source == "matrix") data <- if (any(data$value != 1)) list(beta = data$value)
  if (length(data) > 0L) fields <- with_edge_data(fields, data, arg, call)
  if (length(edges$node_data) > 0L) fields <- with_node_data(fields, edges$node_data, arg, call)
  if (is_undirected) fields$type <- rep.int("--", length(fields$from))
  fields
}

with_edge_data <- function(fields, data, arg, call) {
  type <- stated_types(data, arg, call)
  backward <- which(type == "<-")
  fields <- with_turned(fields, backward)
  fields$type <- replace(type, backward, "->")
  with_numbers(fields, data, c("beta", "bend_x", "bend_y"), arg, call)
}

with_node_data <- function(fields, data, arg, call) {
  for (role in dag_roles[dag_roles %in% names(data)]) {
    fields[[role]] <- which(as.logical(data[[role]]))
  }
  if (is.character(data[["label"]])) fields$label <- c(as_utf8(as.vector(data[["label"]])))
  with_numbers(fields, data, c("x", "y"), arg, call)
}

with_numbers <- function(fields, data, columns, arg, call) {
  for (column in columns[columns %in% names(data)]) {
    values <- data[[column]]
    if (!holds_numbers(values) || any(is.infinite(values))) {
      abort_input(
        "{.field {column}} of {.arg {arg}} must hold finite numbers or NA.",
        class = "edge_table", call = call
      )
    }
    fields[[column]] <- c(as.double(values))
  }
  fields
}

dag_arrows <- c("<-", "<->", "->", "--")

# Packages name the column of arrows variously, and `type` may be about something else, so it is
# told by its values. Empty if there is no such column.
stated_types <- function(data, arg, call) {
  for (column in data) {
    if (!is_text(column)) next
    type <- as.character(column)
    if (all(type %in% dag_arrows)) {
      return(type)
    }
    type <- trimws(type)
    is_edge_mark <- grepl("^[<@o]?--?[>@o]?$", type) & type != "-"
    if (!all(is_edge_mark) && !any(grepl("[<>]", type[is_edge_mark]))) next
    type <- sub("-->", "->", sub("<--$", "<-", type), fixed = TRUE)
    unknown <- setdiff(type, dag_arrows)
    if (length(unknown) > 0) {
      abort_input(
        "{.arg {arg}} has an edge of type {.val {unknown[1]}}; a diagram has only ->, <-, <->
         and --.",
        class = "edge_table", call = call
      )
    }
    return(type)
  }
  character()
}
