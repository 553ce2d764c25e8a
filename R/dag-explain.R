#' Why two nodes are independent, or not
#'
#' Goes through the paths between `x` and `y` as one would by hand, and says at each chain, fork and
#' collider whether dependence gets through. Printing gives the argument, and [plot()] draws it.
#'
#' A path is blocked by a chain (`-> m ->`) or fork (`<- m ->`) whose middle node is given, or by a
#' collider (`-> m <-`) that is not given and has no given descendant. If every path is blocked, the
#' nodes are d-separated, and so independent. Nodes marked as selected are always given.
#'
#' A diagram with undirected edges stands for several DAGs ([condep-pdag]), which all give the same
#' verdict. The paths are those of one of them, and the printed result says which directions it
#' assumes.
#'
#' A graph can have exponentially many paths, but the time depends only on how many are listed. The
#' exception is `paths = "biasing"` when a descendant of a mediator is given and there are many
#' thousands of causal paths. The search may then stop early, and `complete` is `FALSE`.
#'
#' @inheritParams dag_format
#' @param x,y Names of nodes, one or several for each. `NULL` stands for the marked exposure and
#'   outcome.
#' @param given Names of the nodes to condition on. `NULL` is the empty set.
#' @param paths Which paths to list. A biasing path is open and not causal; a causal path follows
#'   the arrows from `x` to `y`. With `"biasing"`, printing also says if adjusting for `given` is
#'   not valid for the total effect, as [dag_valid_adjustment()] does. That can happen with no
#'   biasing path at all: adjusting for a mediator removes part of the effect.
#' @param max_paths The most paths to list. The verdict does not depend on it.
#' @returns A list of class `condep_explanation`, with
#'   * `separated`: the verdict, `TRUE` or `FALSE`;
#'   * `complete`: whether every path of the kind asked for is listed;
#'   * `paths`: a data frame with `path`, `open`, `causal`, `blocked_by` (a list of names) and
#'     `reason`. Open paths come first, and shorter ones before longer;
#'   * `steps`: a data frame with a row for each node of each path: `path` (a row of `paths`),
#'     `node`, `arrow` (to the next node), `junction` (`"end"`, `"chain"`, `"fork"` or
#'     `"collider"`), `blocks`, and `opened_by` (the given node that opens a collider);
#'   * `x`, `y`, `given` and `dag`: the question.
#' @inherit d_separated references
#' @seealso [plot.condep_explanation()], and `vignette("d-separation", package = "condep")`.
#' @examples
#' dag_explain("Z -> W <- X -> Y", "Z", "Y")
#'
#' why <- dag_explain("Z -> W <- X -> Y; W -> U", "Z", "Y", given = "U")
#' why
#' why$paths
#' plot(why)
#' @export
dag_explain <- function(dag, x = NULL, y = NULL, given = NULL,
                        paths = c("all", "open", "biasing"), max_paths = 100) {
  dag <- read_dag(dag)
  kind <- check_choice(paths, c("all", "open", "biasing"))
  max_paths <- check_list_length(max_paths)
  fields <- unclass(dag)
  question <- as_question(fields, x, y, given)
  control <- run_control()
  found <- dag_value(explain_cpp(dag, question, kind, max_paths, control))
  nodes <- fields$nodes
  codes <- found$steps
  steps <- list(
    path = rep.int(seq_along(found$path), found$length), node = nodes[codes$node],
    arrow = dag_arrows[codes$arrow], junction = junctions[codes$junction], blocks = codes$blocks,
    opened_by = nodes[codes$opened_by]
  )
  new_result(
    list(
      separated = found$separated, complete = found$complete,
      paths = new_table(path_columns(found, steps, control)), steps = new_table(steps),
      x = nodes[question$x], y = nodes[question$y], given = nodes[question$given], kind = kind,
      max_paths = max_paths, dag = dag
    ),
    "condep_explanation"
  )
}

# In the order of Junction in src/core/graph/explanation.h.
junctions <- c("end", "chain", "fork", "collider")

# A blocked path is explained by what blocks it, and an open one by the colliders on it.
path_columns <- function(found, steps, control) {
  codes <- found$steps
  count <- length(found$path)
  per_path <- function(rows) tabulate(steps$path[rows], count)
  blocking <- which(steps$blocks)
  open <- per_path(blocking) == 0L
  is_collider <- codes$junction == match("collider", junctions)
  deciding <- which(steps$blocks | is_collider & open[steps$path])

  # A node does the same to every path that meets it in the same way, so that is worded once.
  keys <- codes$node[deciding] * length(junctions) + codes$junction[deciding]
  is_first <- !duplicated(keys)
  first <- rows_of(steps, deciding[is_first])
  phrases <- paste("the", first$junction, first$node, node_states(first), recycle0 = TRUE)
  reason <- dag_value(
    join_runs_cpp(phrases[match(keys, keys[is_first])], per_path(deciding), "; ", control)
  )
  reason[!nzchar(reason)] <- "no node on the way is a collider or is given"
  reason[found$length == 2L] <- "nothing can block a single edge"

  # factor() would sort and match the rows.
  owners <- structure(steps$path[blocking], levels = character(count), class = "factor")
  list(
    path = found$path, open = open,
    causal = per_path(which(codes$arrow != match("->", dag_arrows))) == 0L,
    blocked_by = unname(split(steps$node[blocking], owners)), reason = reason
  )
}

# What decides each of `steps`, as the predicate of a sentence about its node.
node_states <- function(steps) {
  is_collider <- steps$junction == "collider"
  states <- c("is not given", "is given")[(steps$blocks != is_collider) + 1L]
  states[is_collider & steps$blocks] <- "is not given and has no given descendant"
  indirect <- which(steps$opened_by != steps$node)
  replace(states, indirect, paste("has the given descendant", steps$opened_by[indirect]))
}

short_path <- function(text, most = 400L) {
  size <- nchar(text)
  long <- which(size > most)
  if (length(long) == 0L) {
    return(text)
  }
  start <- substr(text[long], 1L, most / 2)
  replace(text, long, paste(start, "...", substring(text[long], size[long] - most / 2, size[long])))
}
