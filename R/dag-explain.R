#' Why two nodes are independent, or not
#'
#' Goes through the paths between `x` and `y` as one would by hand, and says at each chain, fork and
#' collider whether dependence gets through. Printing gives the argument, and [plot()] draws it.
#'
#' A path is blocked by a chain (`-> m ->`) or fork (`<- m ->`) whose middle node is given, or by a
#' collider (`-> m <-`) that is not given and has no given descendant. If every path is blocked, the
#' nodes are d-separated, and so independent. Nodes marked as selected are always given.
#'
#' A graph can have exponentially many paths, but the time depends only on how many are listed. One
#' search is harder: for biasing paths that set out along an arrow and later turn back. Where a
#' mediator has a given descendant and the causal paths run into many thousands, it may stop early,
#' and `complete` is then `FALSE`.
#'
#' @inheritParams dag_format
#' @param x,y Names of nodes, one or several for each. `NULL` stands for the marked exposure and
#'   outcome.
#' @param given Names of the nodes to condition on. `NULL` is the empty set.
#' @param paths Which paths to list. A biasing path is open and not causal; a causal path follows
#'   the arrows from `x` to `y`.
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
  question <- as_question(dag, x, y, given)
  found <- dag_value(explain_cpp(dag, question, kind, max_paths, run_control()))

  nodes <- dag$nodes
  steps <- list(
    path = rep(seq_along(found$paths$length), found$paths$length), node = nodes[found$paths$node],
    arrow = dag_arrows[found$paths$step],
    junction = c("end", "chain", "fork", "collider")[found$junction], blocks = found$blocks,
    opened_by = c(NA, nodes)[found$opened_by + 1L]
  )
  new_result(
    list(
      separated = found$separated, complete = found$paths$complete,
      paths = path_table(path_texts(found$paths, nodes), steps), steps = new_table(steps),
      x = nodes[question$x], y = nodes[question$y], given = nodes[question$given], kind = kind,
      max_paths = max_paths, dag = dag
    ),
    "condep_explanation"
  )
}

# Splits `values` by `path`, a number up to `count` for each.
by_path <- function(values, path, count) {
  groups <- structure(path, levels = as.character(seq_len(count)), class = "factor")
  unname(split.default(values, groups))
}

# `paths` is as the core returns them. `arrows` are its steps: backward, bidirected and forward.
path_texts <- function(paths, nodes, arrows = c(" <- ", " <-> ", " -> ")) {
  pieces <- rbind(nodes[paths$node], c(arrows, "")[paths$step])
  count <- length(paths$length)
  pieces <- by_path(as.vector(pieces), rep(seq_len(count), 2L * paths$length), count)
  vapply(pieces, paste, "", collapse = "")
}

short_path <- function(text, most = 400L) {
  size <- nchar(text)
  long <- which(size > most)
  start <- substr(text[long], 1L, most / 2)
  replace(text, long, paste(start, "...", substring(text[long], size[long] - most / 2, size[long])))
}

path_table <- function(texts, steps) {
  count <- length(texts)
  blocked_by <- by_path(steps$node[steps$blocks], steps$path[steps$blocks], count)
  open <- lengths(blocked_by) == 0L
  # A blocked path is explained by what blocks it, and an open one by the colliders on it.
  decisive <- which(steps$blocks | (open[steps$path] & steps$junction == "collider"))
  clauses <- paste(
    "the", steps$junction[decisive], steps$node[decisive],
    node_states(lapply(steps, `[`, decisive)),
    recycle0 = TRUE
  )
  reason <- vapply(by_path(clauses, steps$path[decisive], count), paste, "", collapse = "; ")
  reason[!nzchar(reason)] <- "no node on the way is a collider or is given"
  reason[tabulate(steps$path, count) == 2L] <- "nothing can block a single edge"
  causal <- tabulate(steps$path[which(steps$arrow != "->")], count) == 0L
  new_table(
    list(path = texts, open = open, causal = causal, blocked_by = blocked_by, reason = reason)
  )
}

# What decides each step, as the predicate of a sentence about its node.
node_states <- function(steps) {
  is_collider <- steps$junction == "collider"
  states <- c("is not given", "is given")[(steps$blocks != is_collider) + 1L]
  states[is_collider & steps$blocks] <- "is not given and has no given descendant"
  indirect <- which(steps$opened_by != steps$node)
  replace(states, indirect, paste("has the given descendant", steps$opened_by[indirect]))
}
