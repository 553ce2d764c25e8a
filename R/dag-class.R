# A DAG is a list of class condep_dag:
#   nodes, x, y, label                a value for each node; y points down, as in dagitty
#   from, to, bidirected, beta,       a value for each edge; `from` and `to` are positions in
#   bend_x, bend_y                    `nodes`, and the bend is the control point of a curve
#   exposure, outcome, latent,        the positions of the nodes with that role
#   adjusted, selected
#   box                               dagitty's bounding box, or empty
#   graph_index, name_index           what the core needs to answer a query without a copy

dag_roles <- c("exposure", "outcome", "latent", "adjusted", "selected")

# src/bind_dag_build.cpp fills these fields by position. A promise, as new_result() comes later.
delayedAssign("blank_dag", new_result(
  list(
    nodes = character(), from = integer(), to = integer(), bidirected = logical(), beta = double(),
    bend_x = double(), bend_y = double(), exposure = integer(), outcome = integer(),
    latent = integer(), adjusted = integer(), selected = integer(), x = double(), y = double(),
    label = character(), box = double(), graph_index = integer(), name_index = integer()
  ),
  "condep_dag"
))

# `fields` has `nodes`, `from` and `to`, and any other fields that say something. Edges may repeat.
new_dag <- function(fields, call, control) {
  check_limit(length(fields$from), "dag_edges", call = call)
  check_limit(length(fields$nodes), "dag_nodes", call = call)
  if (!is_ascii_cpp(fields$nodes)) fields$nodes <- as_utf8(fields$nodes)
  dag <- build_dag_cpp(fields, blank_dag, control)
  if (!is_failure(dag)) {
    return(dag)
  }
  nodes <- fields$nodes[dag$indices]
  switch(dag$kind,
    cycle = abort_cycle(nodes, call),
    loop = abort_input("{.val {nodes}} has an edge to itself.", "cycle", call),
    two_coefficients = abort_input(
      "The edge from {.val {nodes[1]}} to {.val {nodes[2]}} is listed with two different
       coefficients.",
      class = "edge_table", call = call
    ),
    dag_value(dag, call)
  )
}

abort_cycle <- function(cycle, call) {
  abort_input(
    c("The graph has a cycle: {short_path(paste(c(cycle, cycle[1]), collapse = ' -> '))}.",
      i = if (length(cycle) == 2) {
        "An edge of a DAG has one direction. For a hidden common cause, write {.code <->}."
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
      i = "To change a DAG, edit its {.fn dag_format} or {.fn edge_table} and call {.fn as_dag}."),
    class = "damaged_dag", call = call
  )
}

edge_types <- function(dag) c("->", "<->")[dag$bidirected + 1L]

has_role <- function(dag, role) `[<-`(logical(length(dag$nodes)), dag[[role]], TRUE)

used_roles <- function(dag) dag_roles[lengths(.subset(dag, dag_roles)) > 0L]

# Those of `fields` that say anything.
stated <- function(dag, fields) {
  columns <- .subset(dag, fields)
  columns[has_values_cpp(columns)]
}

edge_columns <- function(dag) {
  c(list(type = edge_types(dag)), stated(dag, c("beta", "bend_x", "bend_y")))
}

node_attributes <- function(dag, roles) {
  marks <- list()
  for (role in roles) marks[[role]] <- has_role(dag, role)
  c(marks, stated(dag, c("x", "y", "label")))
}

#' @export
edge_table.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- result_fields(x)
  new_table(c(list(from = x$nodes[x$from], to = x$nodes[x$to]), edge_columns(x)))
}

#' @export
node_table.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- result_fields(x)
  new_table(c(list(node = x$nodes), node_attributes(x, dag_roles)))
}

#' @exportS3Method igraph::as.igraph
as.igraph.condep_dag <- function(x, ...) {
  check_dots_empty(...)
  x <- result_fields(x)
  igraph_on_nodes(x, rbind(x$from, x$to), edge_columns(x), directed = TRUE)
}

# An igraph with the nodes of `dag` and what it states of them. `ends` has both ends of each edge.
igraph_on_nodes <- function(dag, ends, edge_attributes, directed) {
  attributes <- c(list(name = dag$nodes), node_attributes(dag, used_roles(dag)))
  new_igraph(attributes, ends, edge_attributes, directed)
}

#' @export
report_blocks.condep_dag <- function(x, ...) {
  x <- result_fields(x)
  roles <- c(
    exposure = "Exposure", outcome = "Outcome", latent = "Latent", adjusted = "Adjusted",
    selected = "Selected, so always given"
  )
  marked <- c(x[dag_roles], list(which(tabulate(c(x$from, x$to), length(x$nodes)) == 0)))
  lines <- paste0(c(roles, "Without edges"), ": ", vapply(marked, list_nodes, "", dag = x))
  shown <- seq_len(min(length(x$from), max_printed_edges))
  edges <- paste(x$nodes[x$from[shown]], edge_types(x)[shown], x$nodes[x$to[shown]])
  beta <- x$beta[shown]
  list(
    block_title(paste(
      "DAG with", count_of(length(x$nodes), "node"), "and", count_of(length(x$from), "edge")
    )),
    block_text(lines[lengths(marked) > 0]),
    block_code(paste0(edges, ifelse(is.na(beta), "", sprintf(" [beta=%.3g]", beta)))),
    if (length(x$from) > length(shown)) {
      block_text(paste(
        "...and", format_count(length(x$from) - length(shown)), "more; edge_table() has them all."
      ))
    }
  )
}

max_printed_edges <- 20L

list_nodes <- function(nodes, dag) list_names(dag$nodes[nodes])
