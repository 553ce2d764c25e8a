#' The relatives of nodes
#'
#' @inheritParams dag_format
#' @param x Names of nodes. `NULL` stands for the marked exposure.
#' @param relation Which nodes to find. `"blanket"` is the Markov blanket: the fewest measured nodes
#'   that make `x` independent of all other measured nodes. In a plain DAG those are the parents,
#'   the children and the children's other parents.
#' @param members For a diagram with undirected edges ([condep-pdag]): whether a node must be a
#'   relative in all the DAGs that it stands for, or in any. If you leave it out and the two answers
#'   differ, you get `"all"`, and a message names the nodes in doubt and the edges that decide.
#' @returns The names of the relatives, in the order of the graph and without `x` itself.
#' @references
#' Pearl, J. (1988). *Probabilistic Reasoning in Intelligent Systems*. Morgan Kaufmann.
#' @examples
#' dag <- as_dag("Z -> W <- X -> Y; W -> U")
#' dag_relatives(dag, "U", "ancestors")
#' dag_relatives(dag, "Z", "blanket")
#' @export
dag_relatives <- function(dag, x = NULL, relation, members = c("all", "any")) {
  dag <- unclass(read_dag(dag))
  relations <- c("parents", "children", "ancestors", "descendants", "blanket")
  relation <- check_choice(if (!missing(relation)) relation, relations, "relation")
  is_chosen <- !missing(members)
  members <- check_choice(members, c("all", "any"))
  nodes <- end_nodes(dag, x, "exposure", "x", environment())
  found <- dag_value(relatives_cpp(dag, nodes, relation, run_control()))
  unsure <- which(found$depends_on > 0L)
  if (length(unsure) > 0L && !is_chosen) {
    inform_data(
      paste0(
        "Left out ", list_names(dag$nodes[unsure]), ": which are ", relation,
        " depends on the direction of ",
        list_names(edge_texts(dag, unique(found$depends_on[unsure]))),
        ". Use `members = \"any\"` to have them too."
      ),
      class = "undirected"
    )
  }
  dag$nodes[if (members == "any") sort(c(found$in_all, unsure)) else found$in_all]
}

#' The moral graph of a DAG
#'
#' Joins the parents of each node to each other, and drops the directions. Nodes that this graph
#' separates are d-separated in the DAG. With bidirected edges, it joins the ends of every path that
#' has only colliders on it.
#'
#' @inheritParams dag_format
#' @returns An undirected igraph with every node of `dag`. Roles and positions become vertex
#'   attributes, named as in [node_table()].
#' @references
#' Lauritzen, S. L., Dawid, A. P., Larsen, B. N. and Leimer, H.-G. (1990). Independence properties
#' of directed Markov fields. *Networks*, 20, 491-505.
#' @examples
#' dag_moral("Z -> W <- X -> Y")
#' @export
dag_moral <- function(dag) {
  dag <- unclass(read_dag(dag))
  ends <- dag_value(moral_edges_cpp(dag, limits$dag_edges$most, run_control()))
  igraph_on_nodes(dag, ends, list(), directed = FALSE)
}
