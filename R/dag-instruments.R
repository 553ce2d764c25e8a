#' Instrumental variables
#'
#' Lists the nodes that can serve as an instrument for the effect of `x` on `y`. An instrument is
#' related to `x`, and is related to `y` only through the effect of `x`. With one, [dag_effects()]
#' can estimate that effect even where hidden confounding rules out adjustment.
#'
#' Some nodes are instruments only after adjusting for others, which are listed as `given`. This set
#' is sought among the ancestors of the instrument and of `y`, and is the minimal one nearest to
#' `y`. If the diagram has any such conditional instrument, this search finds one. No latent node is
#' used, and no descendant of `y` or of a mediator. Selected nodes are always given, and are not
#' listed. With undirected edges ([condep-pdag]), an instrument must be valid whichever way they
#' point.
#'
#' @inheritParams dag_effects
#' @returns A data frame with the columns `instrument` and `given`, a list of character vectors. It
#'   has no rows if there is no instrument.
#' @references
#' van der Zander, B., Textor, J. and Liskiewicz, M. (2015). Efficiently finding conditional
#' instruments for causal inference. *Proceedings of the 24th International Joint Conference on
#' Artificial Intelligence*, 3243-3249.
#' @examples
#' dag <- as_dag("tax -> price -> sales; price <-> sales; income -> {tax sales}")
#' dag_instruments(dag, "price", "sales")
#' @export
dag_instruments <- function(dag, x = NULL, y = NULL) {
  dag <- with_given_nodes(read_dag(dag))
  ends <- effect_ends(dag, x, y)
  obstacle <- direction_fault(dag, ends_question(ends), "total")
  found <- if (is.null(obstacle)) dag_value(instruments_cpp(dag, ends[1], ends[2], run_control()))
  table <- new_table(
    list(
      instrument = dag$nodes[vapply(found, `[[`, 0L, "instruments")],
      given = lapply(found, function(set) dag$nodes[set$given])
    ),
    "condep_instruments"
  )
  attr(table, "about") <- list(
    x = dag$nodes[ends[1]], y = dag$nodes[ends[2]], selected = dag$nodes[dag$selected],
    found = length(found), format = result_format
  )
  attr(table, "about")$obstacle <- obstacle
  table
}

#' @export
report_blocks.condep_instruments <- function(x, ...) {
  about <- table_about(x, "about")
  list(
    block_title(paste("Instruments for the effect of", about$x, "on", about$y)),
    if (about$found > 0L) {
      block_table(x)
    } else if (!is.null(about[["obstacle"]])) {
      block_text(paste("None.", about$obstacle))
    } else {
      block_text(paste0(
        "None: no measured node is related to ", about$x, " and only through it to ", about$y, "."
      ))
    },
    block_text(selected_note(about$selected))
  )
}
