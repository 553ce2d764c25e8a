# Past these a reader wants a table, or only what decides the path.
max_explained_paths <- 10L
max_explained_nodes <- 12L

#' @export
report_blocks.condep_explanation <- function(x, ...) {
  x <- result_fields(x)
  dag <- dag_fields(x$dag, call = NULL)
  paths <- unclass(x$paths)
  is_explained <- seq_along(paths$path) <= max_explained_paths
  rest <- rows_of(paths[c("path", "open", "reason")], !is_explained)
  rest$path <- short_path(rest$path)
  c(
    list(
      block_title(
        paste0("Is ", set_text(x$x), " independent of ", set_text(x$y), given_words(x$given), "?")
      ),
      block_text(c(short_verdict(x), member_note(x, dag), role_notes(dag, asked_question(x, dag))))
    ),
    path_blocks(rows_of(paths, is_explained), unclass(x$steps)),
    if (!all(is_explained)) list(block_text("The other paths:"), block_table(new_table(rest))),
    list(block_text(c(listing_note(x), verdict(x))), block_text(invalid_note(x, dag)))
  )
}

member_note <- function(x, dag) {
  if (!has_undirected(dag)) {
    return(NULL)
  }
  steps <- unclass(x$steps)
  at <- match_nodes(dag, steps$node)
  leaving <- which(!is.na(steps$arrow))
  size <- length(dag$nodes)
  is_walked <- edge_keys(dag$from, dag$to, dag$type, size) %in%
    edge_keys(at[leaving], at[leaving + 1L], steps$arrow[leaving], size)
  chosen <- edge_texts(redirected(dag, "member", NULL), is_walked & dag$type == "--")
  paste0(
    "That holds in every DAG that the diagram stands for.",
    if (length(chosen) > 0L) {
      paste0(" The paths are those of one that has ", list_names(chosen), ".")
    }
  )
}

set_text <- function(names) if (length(names) == 1L) names else paste0("{", list_names(names), "}")

asked_question <- function(x, dag) as_question(dag, x$x, x$y, x$given, call = NULL)

# Whoever asks for the biasing paths wants to know whether the adjustment works, and it can fail
# without one.
invalid_note <- function(x, dag) {
  if (x$kind != "biasing") {
    return(NULL)
  }
  if (length(x$given) == 0L) {
    return(direction_fault(dag, asked_question(x, dag), "total", call = NULL))
  }
  fault <- adjustment_fault(dag, asked_question(x, dag), "total", call = NULL)
  if (!is.null(fault)) {
    paste0(
      "Adjusting for ", list_names(x$given), " is not valid for the total effect of ",
      list_names(x$x), " on ", list_names(x$y), ". ", fault
    )
  }
}

# Three blocks for each of `paths`, which are the first that `steps` has.
path_blocks <- function(paths, steps) {
  rows <- seq_along(paths$path)
  steps <- rows_of(steps, seq_len(findInterval(length(rows), steps$path)))
  is_inner <- steps$junction != "end"
  inner <- tabulate(steps$path[is_inner], length(rows))
  decides <- steps$blocks | steps$junction == "collider"
  shown <- which(is_inner & (decides | inner[steps$path] <= max_explained_nodes))
  shown <- shown[sequence(tabulate(steps$path[shown])) <= max_explained_nodes]
  is_hidden <- replace(is_inner, shown, FALSE)
  sentences <- junction_sentences(steps, shown)
  headings <- paste0(
    "Path ", rows, " is ", c("blocked", "open")[paths$open + 1L],
    c(" (not causal):", " (causal):")[paths$causal + 1L]
  )
  texts <- short_path(paths$path)

  unlist(recursive = FALSE, lapply(rows, function(row) {
    own <- sentences[steps$path[shown] == row]
    hidden <- steps$blocks[is_hidden & steps$path == row]
    list(block_text(headings[row]), block_code(texts[row]), block_items(c(
      own,
      if (inner[row] == 0L) "Nothing can block a single edge.",
      if (length(hidden) > 0L) hidden_sentence(hidden, length(own) > 0L)
    )))
  }))
}

junction_sentences <- function(steps, at) {
  triples <- paste(
    steps$node[at - 1L], steps$arrow[at - 1L], steps$node[at], steps$arrow[at], steps$node[at + 1L]
  )
  here <- rows_of(steps, at)
  is_collider <- here$junction == "collider"
  states <- node_states(here)
  effects <- c("lets dependence through", "opens the way")[is_collider + 1L]
  paste0(
    triples, " is a ", here$junction, ". ", here$node, " ", states, ", which ",
    replace(effects, here$blocks, "blocks the path"), ".",
    recycle0 = TRUE
  )
}

hidden_sentence <- function(blocks, are_others) {
  paste0(
    "Of the ", count_of(length(blocks), if (are_others) "other node" else "node"), " on the way, ",
    if (any(blocks)) format_count(sum(blocks)) else "none",
    if (sum(blocks) > 1L) " block" else " blocks", " the path."
  )
}

listing_note <- function(x) {
  count <- nrow(x$paths)
  noun <- if (x$kind == "all") "path" else paste(x$kind, "path")
  if (!x$complete && count < x$max_paths) {
    paste0("These may not be all: the search stopped after finding ", count_of(count, noun), ".")
  } else if (!x$complete) {
    cut_note(count, noun, "max_paths")
  } else if (count == 0L) {
    paste0(
      "There is no ", noun, " between them", if (!x$separated) ": every open path is causal", "."
    )
  } else if (count == 1L) {
    paste0("That is the only ", noun, ".")
  } else {
    paste0("These are all ", count_of(count, noun), ".")
  }
}

short_verdict <- function(x) {
  if (x$separated) "Yes: no path between them is open." else "No: a path between them is open."
}

verdict <- function(x) {
  pair <- paste0(set_text(x$x), " and ", set_text(x$y))
  if (x$separated) {
    paste0(
      "Every path is blocked, so ", pair, " are d-separated", given_words(x$given),
      ": the diagram implies that they are independent."
    )
  } else {
    paste0(
      "One open path is enough, so ", pair, " are d-connected", given_words(x$given),
      ": expect them to be dependent."
    )
  }
}
