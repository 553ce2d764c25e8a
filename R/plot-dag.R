#' Draw a DAG, an adjustment set or an explanation
#'
#' A DAG is drawn in layers, causes before effects, unless it stores a position for every node.
#' Edges go round the nodes in their way, and names break only between words or at capitals.
#'
#' The picture of a [dag_explain()] marks the given nodes, the open paths, and the nodes that block
#' the other paths. In a graph of more than 30 nodes it shows only those that the paths involve. For
#' a diagram with undirected edges it draws one of the DAGs that the diagram stands for, and says
#' so.
#'
#' @param x A DAG from [as_dag()], or the result of [dag_explain()].
#' @param ... Not used.
#' @param layout `NULL` for the stored positions if there are any, and otherwise layers. Or
#'   `"layered"`, `"force"`, `"circle"`, or a matrix of x and y with a row for each node, such as
#'   the value of an earlier `plot()`.
#' @param labels Text to show in place of the names: one string for each node, or a named vector for
#'   some of them. By default the labels that the DAG stores.
#' @param adjust Nodes to draw as adjusted for: their names, or a list of sets such as the result of
#'   [dag_adjust()], which get a panel each. If the exposure and the outcome are known, the open
#'   causal paths are marked. A set that is not valid is labelled as such, and a path that it leaves
#'   open is marked too.
#' @param paths The rows of `x$paths` to mark. By default all, or as many as there is room for in
#'   panels. At most 16 panels are drawn.
#' @param panels Whether each path gets a panel of its own. By default it does if paths meet, since
#'   a node can block one path and let another through.
#' @inheritParams plot.condep_ggm
#' @returns Invisibly, a matrix of the nodes' positions.
#' @references
#' Sugiyama, K., Tagawa, S. and Toda, M. (1981). Methods for visual understanding of hierarchical
#' system structures. *IEEE Transactions on Systems, Man, and Cybernetics*, 11, 109-125.
#' @examples
#' dag <- as_dag(
#'   "age -> {fitness health}; fitness -> exercise -> weight -> health", "exercise", "health"
#' )
#' plot(dag)
#' plot(dag, adjust = dag_adjust(dag))
#' plot(dag, adjust = "weight")
#' plot(dag_explain(dag, given = "age"), panels = TRUE)
#' @export
plot.condep_dag <- function(x, ..., layout = NULL, labels = NULL, main = NULL, adjust = NULL,
                            groups = NULL, colours = NULL, sizes = NULL) {
  check_dots_empty(...)
  dag <- dag_fields(x)
  about <- if (inherits(adjust, "condep_sets")) attr(adjust, "about")
  if (!is.null(about)) {
    dag$exposure <- find_nodes(dag, about$x, "adjust")
    dag$outcome <- find_nodes(dag, about$y, "adjust")
  }
  if (!is.null(adjust)) dag$adjusted <- integer()
  styles <- role_styles()
  nodes <- drawn_nodes(dag, layout, labels)
  for (role in dag_roles) nodes <- with_style(nodes, dag[[role]], styles[[role]])
  nodes$priority <- has_role(dag, "exposure") + has_role(dag, "outcome")

  look <- node_look(dag$nodes, NULL, groups, colours, sizes, environment())
  is_coloured <- look$nodes$fill != node_defaults()$fill
  nodes$fill[is_coloured] <- look$nodes$fill[is_coloured]
  nodes[c("size", "mark")] <- list(look$nodes$size, look$nodes$mark)
  # A role whose nodes all have the user's colours has no colour to explain.
  roles <- Filter(
    function(role) is.null(styles[[role]]$fill) || !all(is_coloured[dag[[role]]]), used_roles(dag)
  )
  legend <- c(
    style_legend(legend_node, styles[roles]), look$legend,
    if (has_undirected(dag)) list(legend_edge("direction unknown", edge_defaults()$colour))
  )

  edges <- list(from = dag$from, to = dag$to, type = dag$type)
  if (length(dag$from) <= max_labelled_edges) {
    edges$label <- ifelse(is.na(dag$beta), NA, sprintf("%.3g", dag$beta))
  }
  if (is.null(adjust)) {
    return(draw_graph(nodes, edges, legend, layout %||% "layered", main))
  }
  picture <- adjustment_picture(dag, nodes, adjust, about)
  draw_panels(
    nodes, picture$panels, c(legend, picture$legend), layout %||% "layered",
    main %||% picture$title, picture$note
  )
}

# `about` is that of the sets, or NULL if `adjust` is a vector of names or a plain list of them.
adjustment_picture <- function(dag, nodes, adjust, about, call = parent.frame()) {
  sets <- if (is.list(adjust)) unclass(adjust)[seq_along(adjust)] else list(adjust)
  if (length(sets) == 0L) {
    abort_input("{.arg adjust} holds no set to draw. Print it to see why.", "argument", call)
  }
  shown <- utils::head(sets, room_for_panels(length(dag$nodes)))
  # What a diagram was learned given is no node, and is adjusted for in any case.
  shown <- lapply(shown, function(set) {
    find_nodes(dag, set[!set %in% dag[["learned"]][["given"]]], "adjust", call)
  })
  is_asked <- length(dag$exposure) > 0L && length(dag$outcome) > 0L
  is_judged <- is_asked && !identical(about$kind, "separators")
  effect <- about$effect %||% "total"
  panels <- lapply(shown, function(set) {
    states <- rep(1L, length(dag$from))
    fault <- NULL
    if (is_judged) {
      args <- c("exposure", "outcome", "adjust")
      question <- as_question(dag, NULL, NULL, dag$nodes[set], args, call)
      fault <- adjustment_fault(dag, question, effect, call)
      why <- dag_explain(new_result(dag, "condep_dag"), given = dag$nodes[set], paths = "open")
      # All biasing paths together would colour the whole diagram, and one makes the point.
      biasing <- which(!why$paths$causal)
      named <- vapply(why$paths$path[biasing], grepl, NA, fault %||% "", fixed = TRUE)
      marked <- c(which(why$paths$causal), biasing[which.max(named)])
      steps <- located_steps(dag, why)
      states <- edge_states(dag, rows_of(steps, steps$path %in% marked), why$paths)
    }
    list(
      title = if (length(shown) > 1L) adjusted_words(dag$nodes[set]), states = states,
      nodes = with_style(nodes, set, explanation_node_styles()$given),
      edges = styled_edges(dag, states), fault = fault
    )
  })
  faults <- unlist(lapply(panels, `[[`, "fault"))
  list(
    panels = panels,
    title = c(
      if (is_judged) {
        paste("The", effect, "effect of", list_nodes(dag$exposure, dag), "on",
              list_nodes(dag$outcome, dag))
      },
      if (length(shown) == 1L) adjusted_words(dag$nodes[shown[[1L]]])
    )[1L],
    legend = c(
      if (any(lengths(shown) > 0L)) {
        style_legend(legend_node, list(adjusted = explanation_node_styles()$given))
      },
      state_legend(panels)
    ),
    note = c(
      if (length(faults) > 0L) paste("Not a valid set.", faults[1L]),
      if (is_judged && has_undirected(dag)) {
        "The paths are those of one way to direct the undirected edges."
      },
      shortfall(length(shown), length(sets), "sets")
    )
  )
}

adjusted_words <- function(names) {
  if (length(names) == 0L) "No adjustment" else paste("Given", list_names(names))
}

max_panels <- 16L

# A full grid of panels, in which each node has half a square inch.
room_for_panels <- function(nodes) {
  count <- prod(graphics::par("fin")) / (0.5 * max(nodes, 7L))
  grids <- c(1L, 2L, 4L, 6L, 9L, 12L, max_panels)
  max(grids[grids <= count], 1L)
}

#' @rdname plot.condep_dag
#' @export
plot.condep_explanation <- function(x, ..., paths = NULL, layout = NULL, labels = NULL,
                                    main = NULL, panels = NULL) {
  check_dots_empty(...)
  # Whether a path is causal depends on the directions, so those of the paths' DAG are drawn.
  dag <- redirected(dag_fields(x$dag), "member")
  rows <- check_path_rows(paths, nrow(x$paths))
  steps <- located_steps(dag, x)
  steps <- rows_of(steps, steps$path %in% rows)
  paths_meet <- anyDuplicated(steps$at[steps$junction != "end"]) > 0L
  by_path <- (if (is.null(panels)) paths_meet else check_flag(panels)) && length(rows) > 0L
  if (by_path) {
    size <- length(involved_nodes(dag, steps, NULL))
    rows <- utils::head(rows, if (is.null(paths)) room_for_panels(size) else max_panels)
    steps <- rows_of(steps, steps$path %in% rows)
  }

  marked <- list(
    latent = dag$latent, "asked about" = match_nodes(dag, c(x$x, x$y)),
    given = match_nodes(dag, x$given)
  )
  styles <- explanation_node_styles()
  nodes <- drawn_nodes(dag, layout, labels)
  for (mark in names(marked)) nodes <- with_style(nodes, marked[[mark]], styles[[mark]])
  nodes$priority <- tabulate(unlist(marked[-1L]), length(dag$nodes))
  shown <- involved_nodes(dag, steps, unlist(marked[-1L]))
  panels <- lapply(if (by_path) rows else list(rows), function(own) {
    path_panel(dag, nodes, rows_of(steps, steps$path %in% own), x$paths, shown, by_path)
  })
  used <- c(
    vapply(marked, function(nodes) any(nodes %in% shown), NA),
    any(unlist(lapply(panels, `[[`, "blocks")))
  )
  draw_panels(
    rows_of(nodes, shown), panels,
    legend = c(state_legend(panels), style_legend(legend_node, styles[used])),
    layout = layout %||% "layered",
    main = main %||% paste0(
      set_text(x$x), " and ", set_text(x$y), " are d-",
      if (x$separated) "separated" else "connected", given_words(x$given)
    ),
    note = explanation_note(x, dag_fields(x$dag), length(rows), length(shown))
  )
}

located_steps <- function(dag, explanation) {
  c(unclass(explanation$steps), list(at = match_nodes(dag, explanation$steps$node)))
}

# The nodes `shown`, with the paths of `steps` marked. A path that is `alone` is named in the title.
path_panel <- function(dag, nodes, steps, paths, shown, alone) {
  # A node that lets one of these paths through is not said to block.
  blockers <- setdiff(steps$at[steps$blocks], steps$at[!steps$blocks])
  nodes <- with_style(nodes, blockers, explanation_node_styles()[["blocks the path"]])
  states <- edge_states(dag, steps, paths)
  edges <- styled_edges(dag, states)
  title <- NULL
  if (alone) {
    path <- steps$path[1L]
    title <- paste0("Path ", path, ": ", if (paths$open[path]) {
      if (paths$causal[path]) "open, causal" else "open, not causal"
    } else {
      paste("blocked by", list_names(nodes$label[blockers], 3L))
    })
    edges$colour[states == 1L] <- condep_colours[["light"]]
    nodes$border[-steps$at] <- condep_colours[["light"]]
  } else {
    nodes$note[blockers] <- "blocks"
  }
  kept <- edges$from %in% shown & edges$to %in% shown
  edges <- rows_of(edges, kept)
  edges[c("from", "to")] <- lapply(edges[c("from", "to")], match, shown)
  list(
    title = title, nodes = rows_of(nodes, shown), edges = edges, states = states[kept],
    blocks = length(blockers) > 0L
  )
}

styled_edges <- function(dag, states) {
  styles <- do.call(Map, c(list(c), unname(explanation_edge_styles())))
  c(dag[c("from", "to", "type")], rows_of(styles, states))
}

state_legend <- function(panels) {
  states <- sort(unique(unlist(lapply(panels, `[[`, "states"))))
  style_legend(legend_edge, explanation_edge_styles()[setdiff(states, 1L)])
}

role_styles <- function() {
  list(
    exposure = list(fill = tint(condep_colours[["green"]])),
    outcome = list(fill = tint(condep_colours[["sky"]], 0.6)),
    latent = list(lty = "22"),
    adjusted = list(shape = "box", lwd = 2),
    selected = list(shape = "box", fill = condep_colours[["light"]])
  )
}

explanation_node_styles <- function() {
  list(
    latent = role_styles()$latent,
    "asked about" = role_styles()$outcome,
    given = list(shape = "box", fill = tint(condep_colours[["yellow"]], 0.6)),
    "blocks the path" = list(border = condep_colours[["purple"]], lwd = 3.5)
  )
}

# An edge on several paths takes the last style that applies.
explanation_edge_styles <- function() {
  list(
    other = list(colour = condep_colours[["grey"]], width = 1, lty = "solid"),
    "blocked path" = list(colour = condep_colours[["ink"]], width = 1.5, lty = "22"),
    "open, causal" = list(colour = condep_colours[["blue"]], width = 3, lty = "solid"),
    "open, not causal" = list(colour = condep_colours[["vermillion"]], width = 3.5, lty = "solid")
  )
}

drawn_nodes <- function(dag, layout, labels, call = parent.frame()) {
  label <- per_node(labels, dag$nodes, "labels", call)
  label[is.na(label)] <- ifelse(is.na(dag$label), dag$nodes, dag$label)[is.na(label)]
  nodes <- c(
    list(name = dag$nodes, label = label), if (is.null(layout)) list(x = dag$x, y = -dag$y),
    node_defaults()
  )
  lapply(nodes, rep_len, length(dag$nodes))
}

with_style <- function(nodes, which, style) {
  for (part in names(style)) nodes[[part]][which] <- style[[part]]
  nodes
}

style_legend <- function(entry, styles) {
  unname(Map(function(label, style) do.call(entry, c(label, style)), names(styles), styles))
}

check_path_rows <- function(paths, count, call = parent.frame()) {
  if (!is.null(paths) && !(is.numeric(paths) && all(paths %in% seq_len(count)))) {
    abort_argument(paths, paste("row numbers of the", count_of(count, "path")), "paths", call)
  }
  unique(paths) %||% seq_len(count)
}

# For each edge of the DAG, the position in explanation_edge_styles() of how to draw it.
edge_states <- function(dag, steps, paths) {
  styles <- names(explanation_edge_styles())
  size <- length(dag$nodes)
  leaving <- which(!is.na(steps$arrow))
  keys <- edge_keys(steps$at[leaving], steps$at[leaving + 1L], steps$arrow[leaving], size)
  style <- ifelse(paths$causal, "open, causal", "open, not causal")
  state <- match(replace(style, !paths$open, "blocked path"), styles)[steps$path[leaving]]
  last_first <- order(state, decreasing = TRUE)
  found <- match(edge_keys(dag$from, dag$to, dag$type, size), keys[last_first])
  replace(state[last_first][found], is.na(found), 1L)
}

max_whole_explanation <- 30L

# The nodes on the paths, those of the question, and those that lead from a collider to the given
# descendant that opens it.
involved_nodes <- function(dag, steps, asked) {
  if (length(dag$nodes) <= max_whole_explanation) {
    return(seq_along(dag$nodes))
  }
  indirect <- which(steps$opened_by != steps$node)
  dag <- new_result(dag, "condep_dag")
  between <- intersect(
    dag_relatives(dag, steps$node[indirect], "descendants"),
    dag_relatives(dag, steps$opened_by[indirect], "ancestors")
  )
  sort(unique(c(steps$at, asked, match_nodes(dag, between))))
}

explanation_note <- function(x, dag, paths_marked, nodes_shown) {
  size <- length(dag$nodes)
  c(
    if (!x$complete || paths_marked < nrow(x$paths)) {
      paste0(
        "Marked are ", format_count(paths_marked), " of ", if (!x$complete) "over ",
        count_of(nrow(x$paths), "path"), "; `paths` chooses others."
      )
    },
    if (x$kind != "all") paste0("Only ", x$kind, " paths are marked."),
    if (!is.null(invalid_note(x, dag))) "The adjustment is not valid; printing says why.",
    if (has_undirected(dag)) "Drawn is one DAG of several; the verdict holds in all.",
    if (nodes_shown < size) {
      paste("Shown are", format_count(nodes_shown), "of the", format_count(size), "nodes.")
    }
  )
}
