#' DAGs that data cannot tell apart
#'
#' Two DAGs are Markov equivalent if they imply the same independences. That is so when they join
#' the same pairs of nodes, and have the same colliders `a -> m <- b` in which `a` and `b` are not
#' joined. No test of independence can then choose between them.
#'
#' `dag_equivalent()` compares two DAGs. `dag_alternatives()` lists all that are equivalent to one,
#' and `dag_cpdag()` shows at once on which directions they agree. None takes a graph with latent or
#' selected nodes or bidirected edges.
#'
#' Given a diagram with undirected edges, `dag_alternatives()` lists the DAGs that the diagram
#' stands for. These keep all its arrows, and here latent nodes, selected nodes and bidirected edges
#' are allowed. `dag_equivalent()` and `dag_cpdag()` look only at the independences that such a
#' diagram implies, and not at which of its arrows you have fixed.
#'
#' @param dag,other DAGs, in any form that [as_dag()] takes. Nodes are matched by name.
#' @param max_dags The most DAGs to list.
#' @returns `dag_equivalent()` gives `TRUE` or `FALSE`; DAGs with different nodes are not
#'   equivalent.
#'
#'   `dag_alternatives()` gives a list of DAGs with the attribute `complete`: whether these are all.
#'   The first is `dag` itself, if it is a DAG, and those that reverse fewer edges come before those
#'   that reverse more. They have no coefficients.
#'
#'   `dag_cpdag()` gives a diagram in which each edge that could point either way is undirected;
#'   see [condep-pdag]. It has no coefficients.
#' @references
#' Chickering, D. M. (1995). A transformational characterization of equivalent Bayesian network
#' structures. *Proceedings of the 11th Conference on Uncertainty in Artificial Intelligence*,
#' 87-98.
#' @examples
#' dag_equivalent("a -> b -> c", "a <- b -> c")
#' dag_equivalent("a -> b -> c", "a -> b <- c")
#' dag_alternatives("Z -> W <- X -> Y")
#' dag_cpdag("Z -> W <- X -> Y")
#' @export
dag_equivalent <- function(dag, other) {
  dag <- read_plain_dag(dag, "dag")
  other <- read_plain_dag(other, "other")
  same_node <- if (identical(dag$nodes, other$nodes)) {
    seq_along(dag$nodes)
  } else {
    match_nodes(other, dag$nodes)
  }
  length(dag$nodes) == length(other$nodes) && !anyNA(same_node) &&
    dag_value(are_equivalent_cpp(dag, other, same_node, run_control()))
}

#' @rdname dag_equivalent
#' @export
dag_cpdag <- function(dag) {
  dag <- read_plain_dag(dag, "dag")
  dag$beta[] <- NA
  new_result(redirected(dag, "cpdag"), "condep_dag")
}

#' @rdname dag_equivalent
#' @export
dag_alternatives <- function(dag, max_dags = 100) {
  dag <- unclass(read_dag(dag))[names(empty_dag)]
  if (!has_undirected(dag)) check_plain(dag)
  max_dags <- check_list_length(max_dags)
  reversals <- dag_value(equivalent_dags_cpp(dag, max_dags + 1L, run_control()))
  dag$beta[] <- NA
  member <- redirected(dag, "member")
  dags <- lapply(utils::head(reversals, max_dags), function(reversed) {
    new_result(with_turned(member, reversed), "condep_dag")
  })
  structure(
    dags,
    complete = length(reversals) <= max_dags, format = result_format,
    undirected = if (has_undirected(dag)) which(dag$type == "--"),
    class = c("condep_alternatives", "condep_result", "list")
  )
}

read_plain_dag <- function(dag, arg, call = parent.frame()) {
  dag <- unclass(read_dag(dag, arg, call))[names(empty_dag)]
  check_plain(dag, call)
  dag
}

check_plain <- function(dag, call = parent.frame()) {
  check_no_hidden(dag, "Equivalence", call)
  if (length(dag$selected) > 0L) {
    abort_input(
      c("Equivalence needs a DAG without selected nodes.",
        x = "{.val {dag$nodes[dag$selected]}} {?is/are} selected."),
      class = "selected", call = call
    )
  }
}

#' @export
report_blocks.condep_alternatives <- function(x, ...) {
  dags <- lapply(x, result_fields)
  complete <- attr(x, "complete")
  undirected <- attr(x, "undirected")
  if (!is.null(undirected)) {
    directions <- lapply(dags, edge_texts, undirected)
    return(list(
      block_title(paste(count_of(length(x), "DAG"), "that the diagram stands for")),
      if (length(x) > 0L) block_table(new_table(list(dag = seq_along(x), directions = directions))),
      if (!complete) block_text(cut_note(length(x), "DAG", "max_dags"))
    ))
  }
  reversed <- lapply(dags, function(dag) edge_texts(dag, dag$from != dags[[1L]]$from))
  list(
    block_title(count_of(length(x), "equivalent DAG")),
    if (length(x) > 1L) {
      block_text("The first is the DAG itself. The others have these edges the other way round:")
    } else if (complete) {
      block_text("This is the DAG itself: no other implies the same independences.")
    },
    if (length(x) > 1L) block_table(new_table(list(dag = seq_along(x), reversed = reversed))),
    if (!complete) block_text(cut_note(length(x), "DAG", "max_dags"))
  )
}
