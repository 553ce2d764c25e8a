# A DAG is a list of class condep_dag, which stores each fact once:
#   nodes, x, y, label                a value for each node; y points down, as in dagitty
#   from, to, type, beta,             a value for each edge; `from` and `to` are positions in
#   bend_x, bend_y                    `nodes`, and the bend is the control point of a curve
#                                     `type` is "->", "<->" or "--"
#   exposure, outcome, latent,        the positions of the nodes with that role
#   adjusted, selected
#   box                               dagitty's bounding box, or empty

dag_roles <- c("exposure", "outcome", "latent", "adjusted", "selected")

# What each field holds where the input says nothing.
dag_edge_defaults <- list(type = "->", beta = NA_real_, bend_x = NA_real_, bend_y = NA_real_)
dag_node_defaults <- list(x = NA_real_, y = NA_real_, label = NA_character_)
edge_fields <- c("from", "to", names(dag_edge_defaults))
empty_dag <- c(
  list(nodes = character(), from = integer(), to = integer()), lapply(dag_edge_defaults, `[`, 0L),
  sapply(dag_roles, function(role) integer(), simplify = FALSE),
  lapply(dag_node_defaults, `[`, 0L), list(box = double())
)

# `fields` has `nodes` in UTF-8, `from` and `to`, and any other fields that say something. Edges may
# repeat. The DAG keeps these very vectors, so they must not be the user's own.
new_dag <- function(fields, call, control) {
  dag <- all_fields(fields, call)
  verdict <- admit_dag_cpp(dag, control)
  if (is_failure(verdict)) {
    nodes <- dag$nodes[verdict$indices]
    switch(verdict$kind,
      repeated_edge = return(new_dag(without_repeats(dag, call), call, control)),
      cycle = abort_cycle(nodes, call),
      no_member = abort_no_member(edge_texts(dag, verdict$indices), call),
      loop = abort_input("{.val {nodes}} has an edge to itself.", "cycle", call),
      dag_value(verdict, call)
    )
  }
  new_result(dag, "condep_dag")
}

all_fields <- function(fields, call) {
  check_limit(length(fields$from), "dag_edges", call = call)
  check_limit(length(fields$nodes), "dag_nodes", call = call)
  dag <- empty_dag
  given <- names(fields)[lengths(fields) > 0L & names(fields) %in% names(dag)]
  dag[given] <- fields[given]
  for (field in setdiff(names(dag_edge_defaults), given)) {
    dag[[field]] <- rep.int(dag_edge_defaults[[field]], length(dag$from))
  }
  for (field in setdiff(names(dag_node_defaults), given)) {
    dag[[field]] <- rep.int(dag_node_defaults[[field]], length(dag$nodes))
  }
  dag
}

# One number for each edge of an acyclic graph of `size` nodes, whichever way round it is written.
edge_keys <- function(from, to, type, size) {
  2 * (pmin.int(from, to) * as.double(size) + pmax.int(from, to)) + (type == "<->")
}

# Keeps the first mention of each edge, with the direction and the numbers that any mention states.
without_repeats <- function(dag, call) {
  keys <- edge_keys(dag$from, dag$to, dag$type, length(dag$nodes))
  first <- match(keys, keys)
  arrows <- which(dag$type == "->" & dag$type[first] == "--")
  dag[c("from", "to", "type")] <- lapply(dag[c("from", "to", "type")], function(values) {
    replace(values, first[arrows], values[arrows])
  })
  beta <- dag$beta
  for (field in c("beta", "bend_x", "bend_y")) {
    mentions <- rev(which(!is.na(dag[[field]])))
    dag[[field]][first[mentions]] <- dag[[field]][mentions]
  }
  clash <- which(beta != dag$beta[first])[1L]
  if (!is.na(clash)) {
    abort_input(
      "The edge from {.val {dag$nodes[dag$from[clash]]}} to {.val {dag$nodes[dag$to[clash]]}} is
       listed with two different coefficients.",
      class = "edge_table", call = call
    )
  }
  dag[edge_fields] <- rows_of(dag[edge_fields], which(first == seq_along(first)))
  dag
}

# The fields of a condep_dag, which may have been stored long ago or edited by hand. Whatever prints
# or answers for a DAG gets it from here, so all see the same graph.
dag_fields <- function(x, call = parent.frame()) {
  dag <- if (is.list(x)) result_fields(x)
  if (!has_dag_layout(dag)) abort_damaged_dag(call)
  if (is.null(known_nodes_cpp(dag, NULL))) {
    nodes <- dag$nodes
    if (anyNA(nodes) || anyDuplicated(nodes) || !all(validUTF8(nodes))) abort_damaged_dag(call)
    dag_value(admit_dag_cpp(dag, run_control(NULL, call)), call)
  }
  dag
}

has_dag_layout <- function(dag) {
  fields <- dag[names(empty_dag)]
  size <- length(fields$nodes)
  marked <- unlist(fields[dag_roles], use.names = FALSE)
  identical(lapply(fields, class), dag_classes) && !anyNA(marked) && all(
    lengths(fields[names(dag_edge_defaults)], FALSE) == length(fields$from),
    lengths(fields[names(dag_node_defaults)], FALSE) == size, marked >= 1L, marked <= size
  )
}

dag_classes <- lapply(empty_dag, class)

# Format 1 marked edges as `bidirected` or not, and stored an index of the edges and of the names.
#' @export
from_format_1.condep_dag <- function(x) {
  dag <- unclass(x)
  dag$type <- dag[["type"]] %||% edge_types(as.logical(dag[["bidirected"]]))
  dag[intersect(names(empty_dag), names(dag))]
}

abort_cycle <- function(cycle, call) {
  abort_input(
    c("The graph has a cycle: {short_path(paste(c(cycle, cycle[1]), collapse = ' -> '))}.",
      i = if (length(cycle) == 2) {
        "An edge of a DAG has one direction. For a hidden common cause, write {.code <->}. If two
         opposite arcs stand for an unknown direction, use {.code as_dag(undirected = TRUE)}."
      } else {
        "Remove or reverse one of these edges, or give each time of a feedback loop its own node."
      }),
    class = "cycle", call = call, cycle = cycle
  )
}

# The value of a call to the core, or the error for its failure.
dag_value <- function(value, call = parent.frame()) {
  if (!is_failure(value)) {
    return(value)
  }
  limit <- switch(value$kind,
    too_many_nodes = limits$dag_nodes,
    too_many_edges = limits$dag_edges,
    too_deep = limits$dag_depth,
    list_too_large = limits$listed_nodes
  )
  if (!is.null(limit)) {
    abort_input(
      c("More than {format_count(limit$most)} {limit$unit} are too many for {limit$scope}.",
        i = if (value$kind == "list_too_large") "Ask for fewer of them.",
        i = "See {.code ?`condep-limits`}."),
      class = "limit", call = call
    )
  }
  abort_damaged_dag(call)
}

abort_damaged_dag <- function(call) {
  abort_input(
    c("This DAG is damaged: its parts no longer fit together.",
      i = "Make it again. To change a DAG, use {.fn dag_edit}."),
    class = "damaged_dag", call = call
  )
}

edge_types <- function(bidirected) c("->", "<->")[bidirected + 1L]

has_role <- function(dag, role) `[<-`(logical(length(dag$nodes)), dag[[role]], TRUE)

used_roles <- function(dag) dag_roles[lengths(.subset(dag, dag_roles)) > 0L]

# Copies of those of `fields` that say anything. data.table sorts a table in place, so a table that
# held the DAG's own vectors would scramble the DAG.
stated <- function(dag, fields) {
  columns <- .subset(dag, fields)
  lapply(columns[!vapply(columns, function(values) all(is.na(values)), NA)], c)
}

edge_columns <- function(dag) {
  c(list(type = c(dag$type)), stated(dag, c("beta", "bend_x", "bend_y")))
}

node_attributes <- function(dag, roles) {
  marks <- list()
  for (role in roles) marks[[role]] <- has_role(dag, role)
  c(marks, stated(dag, c("x", "y", "label")))
}

#' @export
edge_table.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- dag_fields(x)
  new_table(c(list(from = x$nodes[x$from], to = x$nodes[x$to]), edge_columns(x)))
}

#' @export
node_table.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- dag_fields(x)
  new_table(c(list(node = c(x$nodes)), node_attributes(x, dag_roles)))
}

#' @exportS3Method igraph::as.igraph
as.igraph.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- dag_fields(x)
  # An undirected edge is two arcs, as bnlearn and pcalg have it.
  columns <- c(edge_columns(x), list(reversible = x$type == "--"))
  back <- which(columns$reversible)
  if (length(back) > 0L) columns <- rows_of(columns, c(seq_along(x$from), back))
  igraph_on_nodes(x, rbind(c(x$from, x$to[back]), c(x$to, x$from[back])), columns, directed = TRUE)
}

# An igraph with the nodes of `dag` and what it states of them. `ends` has both ends of each edge.
igraph_on_nodes <- function(dag, ends, edge_attributes, directed) {
  attributes <- c(list(name = dag$nodes), node_attributes(dag, used_roles(dag)))
  new_igraph(attributes, ends, edge_attributes, directed)
}

#' @export
report_blocks.condep_dag <- function(x, ...) {
  x <- dag_fields(x, call = NULL)
  roles <- c(
    exposure = "Exposure", outcome = "Outcome", latent = "Latent", adjusted = "Adjusted",
    selected = "Selected, so always given"
  )
  marked <- c(x[dag_roles], list(which(tabulate(c(x$from, x$to), length(x$nodes)) == 0)))
  lines <- paste0(c(roles, "Without edges"), ": ", vapply(marked, list_nodes, "", dag = x))
  shown <- seq_len(min(length(x$from), max_printed_edges))
  edges <- edge_texts(x, shown)
  beta <- x$beta[shown]
  list(
    block_title(paste(
      if (has_undirected(x)) "Partly directed graph with" else "DAG with",
      count_of(length(x$nodes), "node"), "and", count_of(length(x$from), "edge")
    )),
    block_text(lines[lengths(marked) > 0]),
    block_code(paste0(edges, ifelse(is.na(beta), "", sprintf(" [beta=%.3g]", beta)))),
    if (length(x$from) > length(shown)) {
      block_text(paste(
        "...and", format_count(length(x$from) - length(shown)), "more; edge_table() has them all."
      ))
    },
    block_text(if (is.null(x[["learned"]])) undirected_notes(x) else learned_notes(x))
  )
}

max_printed_edges <- 20L

list_nodes <- function(nodes, dag) list_names(dag$nodes[nodes])
