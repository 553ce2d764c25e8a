# Graphs whose edges have a size and mostly a sign: one, or several on one scale.

max_labelled_edges <- 15L

# The strongest edge gets the full width, unless all are weaker than this and should look it.
least_full_pcor <- 0.3

# The options of plot.condep_ggm(), checked. Other plot methods pass their `...` on to this, and may
# add columns to its `nodes` and keys to its `legend`.
network_look <- function(variables, ..., layout = "force", edge_labels = NULL, labels = NULL,
                         groups = NULL, min_pcor = 0, colours = NULL, sizes = NULL,
                         edge_colours = NULL, edge_scale = NULL, .call = parent.frame()) {
  check_dots_empty(..., .call = .call)
  if (is.character(layout)) check_choice(layout, c("force", "circle"), call = .call)
  if (!is.null(edge_labels)) edge_labels <- check_flag(edge_labels, call = .call)
  if (!is.null(edge_scale)) edge_scale <- check_number(edge_scale, 0, open = TRUE, call = .call)
  c(
    node_look(variables, labels, groups, colours, sizes, .call),
    list(
      layout = layout, edge_labels = edge_labels, scale = edge_scale,
      least = check_number(min_pcor, min = 0, max = 1, call = .call),
      edge_colours = sign_colours(edge_colours, .call), call = .call
    )
  )
}

# The colours of positive edges, negative ones, and those without a sign.
sign_colours <- function(colours, call) {
  signs <- c("positive", "negative", "unsigned")
  if (is.null(names(colours)) && length(colours) %in% 1:3) {
    colours <- rep_len(colours, max(length(colours), 2L))
    names(colours) <- signs[seq_along(colours)]
  }
  defaults <- c(sign_colour(c(1, -1)), "#555555")
  chosen_colours(colours, signs, defaults, "edge_colours", "sign", call)
}

# Each of `panels` has `from` and `to` by name and a signed `size`. It may have `unsigned` (TRUE
# where an edge has no sign), `type`, a `suffix` for the edges' labels, a `tag` that shows even
# without them, and the `title` and `nodes` of draw_panels(). `meaning` says what the edges are, and
# `signs` names them in the legend.
draw_networks <- function(look, panels, main, meaning, none = "The model has no edges.",
                          signs = c("positive", "negative", "no sign")) {
  sizes <- abs(as.double(unlist(lapply(panels, `[[`, "size"))))
  shown <- sizes[sizes >= look$least]
  strongest <- look$scale %||% max(shown, least_full_pcor)
  panels <- lapply(panels, function(panel) {
    list(title = panel$title, nodes = panel$nodes, edges = network_edges(panel, look, strongest))
  })
  used <- sort(unique(unlist(lapply(panels, function(panel) panel$edges$sign))))
  keys <- if (length(shown) > 0L) width_keys(look$scale %||% max(shown))
  legend <- list(
    legend_edge(signs[used], look$edge_colours[used], 3, sign_dashes[used]),
    legend_edge(sprintf("%g", keys), condep_colours[["grey"]], pcor_width(keys, strongest))
  )
  has_notes <- any(nzchar(unlist(lapply(panels, function(panel) panel$nodes$note))))
  note <- c(
    if (length(sizes) == 0L) none,
    paste(collapse = " ", c(
      if (length(sizes) > 0L || has_notes) meaning,
      if (length(shown) < length(sizes)) {
        sprintf("Not shown: %s of %s, weaker than %g.", format_count(length(sizes) - length(shown)),
                format_count(length(sizes)), look$least)
      },
      if (any(shown > strongest)) sprintf("Edges beyond %g have the full width.", strongest)
    ))
  )
  draw_panels(
    look$nodes, panels, c(legend, look$legend), look$layout, main, note[nzchar(note)], look$call
  )
}

network_edges <- function(panel, look, strongest) {
  edges <- with_defaults(
    panel[intersect(names(panel), c("from", "to", "size", "unsigned", "type", "suffix", "tag"))],
    list(unsigned = FALSE, type = "--", suffix = "", tag = ""), length(panel$size)
  )
  edges <- rows_of(edges, abs(edges$size) >= look$least)
  sign <- replace(1L + (edges$size < 0), edges$unsigned, 3L)
  is_labelled <- look$edge_labels %||% (length(sign) <= max_labelled_edges)
  list(
    from = match(edges$from, look$nodes$name), to = match(edges$to, look$nodes$name),
    type = edges$type, sign = sign, lty = sign_dashes[sign],
    # Weak edges fade, so that they do not hide the strong ones.
    colour = tint(look$edge_colours[sign], pmin(0.3 + 1.8 * abs(edges$size) / strongest, 1)),
    width = pcor_width(edges$size, strongest),
    label = trimws(paste(if (is_labelled) sprintf("%.2f%s", edges$size, edges$suffix), edges$tag))
  )
}

# Round values for the legend, none beyond the widest line.
width_keys <- function(largest) {
  unit <- 10^floor(log10(max(largest, 0.01)))
  keys <- unique(signif(floor(largest / unit + 1e-9) * unit * c(0.25, 0.6, 1), 1L))
  keys[keys >= 0.01]
}

pcor_width <- function(pcor, strongest) {
  0.5 + 6.5 * pmin(abs(pcor) / strongest, 1)
}

# Dashes keep the sign in a black-and-white print: positive, negative, none.
sign_dashes <- c("solid", "31", "11")
