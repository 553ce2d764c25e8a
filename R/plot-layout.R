# Where the nodes of a graph go, in units of about one edge, whatever the device.

# Beyond this, only nearby nodes repel each other, since all pairs take too long.
max_exact_nodes <- 1000L

# Sugiyama's layout adds a point wherever an edge crosses a layer, and is slow with more than this.
max_layer_crossings <- 5000L

# Laying out more nodes than this takes seconds, mostly in one call of igraph.
max_silent_nodes <- 10000L

graph_layout <- function(size, edges, layout) {
  if (layout == "circle") {
    return(circle_layout(size))
  }
  if (size > max_silent_nodes) {
    show_progress(run_control(frame = environment()), "Laying out the graph", 0, 0)
  }
  # igraph draws on R's random numbers.
  withr::with_seed(
    1L,
    if (layout == "layered") layered_layout(size, edges) else force_layout(size, edges),
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion", .rng_sample_kind = "Rejection"
  )
}

# Clockwise from the top, with neighbours one unit apart.
circle_layout <- function(size) {
  angle <- 2 * pi * (seq_len(size) - 1L) / size - if (size == 2L) pi / 2 else 0
  radius <- if (size > 1L) 0.5 / sin(pi / size) else 0
  radius * cbind(sin(angle), cos(angle))
}

index_graph <- function(size, from, to, directed = FALSE) {
  igraph::make_graph(as.vector(rbind(from, to)), n = size, directed = directed)
}

# Each component is laid out alone, since unconnected parts would drift apart and crush the rest.
force_layout <- function(size, edges) {
  component <- igraph::components(index_graph(size, edges$from, edges$to))$membership
  component <- factor(component, levels = seq_len(max(component)))
  members <- split(seq_len(size), component)
  place <- integer(size)
  place[unlist(members)] <- sequence(lengths(members))
  owner <- component[edges$from]
  parts <- Map(
    component_layout, lengths(members),
    split(place[edges$from], owner), split(place[edges$to], owner), split(edges$width, owner)
  )
  xy <- matrix(0, size, 2L)
  xy[unlist(members), ] <- pack_components(parts)
  xy
}

component_layout <- function(size, from, to, width) {
  nearly_complete <- length(from) > 0.75 * choose(size, 2L)
  if (size <= 3L || nearly_complete) {
    return(circle_layout(size))
  }
  graph <- index_graph(size, from, to)
  # Strong edges pull harder, so that groups stand out. Where every edge can be seen anyway, equal
  # lengths leave more room for labels.
  busy <- length(from) > max(1.5 * size, 25)
  pull <- if (busy) (width / mean(width))^2 else rep(1, length(from))
  if (busy && size > max_routed_nodes) pull <- pull * community_pull(graph, from, to, width)
  pull <- pmax(pull / mean(pull), 0.02)
  xy <- pivot_layout(graph, 1 / sqrt(pull))
  # Nodes with the same neighbours would start, and stay, on one spot.
  xy <- xy / mean(edge_lengths(xy, from, to)) + stats::runif(2L * size, -0.2, 0.2)
  exact <- size <= max_exact_nodes
  # A large layout that is wider than this is already untangled.
  if (exact || stats::sd(xy[, 1L]) < sqrt(size)) {
    # A chain that starts too short buckles.
    scale <- max(sqrt(size) / max(abs(xy)), if (exact) 3)
    xy <- igraph::layout_with_fr(
      graph, coords = xy * scale, weights = pull,
      niter = if (exact) 300L else 60L, start.temp = 1, grid = if (exact) "nogrid" else "grid"
    )
  }
  xy <- unname(stats::prcomp(xy)$x)
  xy <- coil(xy / stats::median(edge_lengths(xy, from, to)))
  # A tangle is only a few edges across, but its nodes need as much room as those of other parts.
  xy * max(1, sqrt(size / 20 / prod(apply(xy, 2L, stats::sd) + 0.2)))
}

# In a large graph the many stray edges draw its communities into one ball, so they pull less. Any
# graph can be cut into communities; those count that are clearly tighter than in a shuffled graph.
# The constants are checked by bench/studies/pictures.R.
community_pull <- function(graph, from, to, width) {
  found <- igraph::cluster_louvain(graph, weights = width)
  shuffled <- igraph::rewire(graph, igraph::keeping_degseq(niter = 5L * length(from)))
  by_chance <- igraph::cluster_louvain(shuffled, weights = sample(width))
  is_real <- max(found$modularity) > max(by_chance$modularity) + 0.1
  ifelse(is_real & found$membership[from] != found$membership[to], 0.1, 1)
}

# Classical scaling on the distances to a few nodes (Brandes and Pich, 2007): an untangled start.
pivot_layout <- function(graph, span) {
  size <- igraph::vcount(graph)
  squares <- t(igraph::distances(graph, sample.int(size, min(size, 40L)), weights = span))^2
  centred <- squares - rowMeans(squares) - rep(colMeans(squares), each = size) + mean(squares)
  axes <- svd(centred, nu = 2L, nv = 0L)
  # The sign of a singular vector depends on the library.
  axes$u * rep(sqrt(axes$d[1:2]) * ifelse(axes$u[1L, ] > 0, -1, 1), each = size)
}

edge_lengths <- function(xy, from, to) {
  sqrt((xy[from, 1L] - xy[to, 1L])^2 + (xy[from, 2L] - xy[to, 2L])^2)
}

# A long thin graph, such as a chain, is wound into a spiral so that it can use the whole page.
coil <- function(xy) {
  along <- xy[, 1L] - min(xy[, 1L])
  bend <- stats::lm.fit(outer(along, 0:2, `^`), xy[, 2L])
  across <- bend$residuals
  pitch <- diff(range(across)) + 1.2
  if (max(along) < 3 * pitch || diff(range(xy[, 2L])) > max(along) / 3) {
    return(xy)
  }
  # On the spiral r = pitch * angle / (2 pi), the arc length is about pitch * angle^2 / (4 pi).
  angle <- sqrt((2 * pi)^2 + 4 * pi * along / pitch)
  radius <- pitch * angle / (2 * pi) + across
  cbind(-radius * cos(angle), radius * sin(angle))
}

# Shelves of components, largest first, that together are about square.
pack_components <- function(parts) {
  if (length(parts) == 1L) {
    return(parts[[1L]])
  }
  low <- vapply(parts, function(xy) c(min(xy[, 1L]), min(xy[, 2L])), numeric(2L))
  high <- vapply(parts, function(xy) c(max(xy[, 1L]), max(xy[, 2L])), numeric(2L))
  sizes <- vapply(parts, nrow, 1L)
  by_size <- order(-sizes)
  extent <- (high - low + c(0.8, 0.5))[, by_size, drop = FALSE]
  area <- sum(extent[1L, ] * extent[2L, ])
  shelf <- flow_rows(extent[1L, ], max(extent[1L, ], 1.15 * sqrt(area)))
  heights <- tapply(extent[2L, ], shelf, max)
  centres <- cbind(
    stats::ave(extent[1L, ], shelf, FUN = function(w) cumsum(w) - w / 2 - sum(w) / 2),
    (heights / 2 - cumsum(heights))[shelf]
  )
  shift <- centres[order(by_size), , drop = FALSE] - t(low + high) / 2
  do.call(rbind, parts) + shift[rep(seq_along(parts), sizes), , drop = FALSE]
}

# Every arrow points down, but for the fewest that close a cycle.
layered_layout <- function(size, edges) {
  arrows <- rows_of(edges, edges$type == "->")
  graph <- index_graph(size, arrows$from, arrows$to, directed = TRUE)
  graph <- igraph::delete_edges(graph, igraph::feedback_arc_set(graph))
  # An undirected edge also joins two layers, in whichever order the arrows allow.
  place <- order(as.integer(igraph::topo_sort(graph)))
  links <- rows_of(edges, edges$type != "<->")
  downward <- place[links$from] < place[links$to]
  from <- replace(links$to, downward, links$from[downward])
  to <- links$from + links$to - from
  graph <- index_graph(size, from, to, directed = TRUE)
  layer <- node_layers(graph, from, to)
  x <- if (length(from) > 0L && size + sum(layer[to] - layer[from]) <= max_layer_crossings) {
    igraph::layout_with_sugiyama(graph, layers = layer, maxiter = 30L)$layout[, 1L]
  } else {
    force_layout(size, edges)[, 1L]
  }
  # igraph's order avoids crossings, but its spacing leaves wide holes, so most of it is evened out.
  count <- tabulate(layer)
  even <- (replace(layer, order(layer, x), sequence(count)) - 0.5) / count[layer]
  # A full layer gets the depth to stagger its nodes.
  depth <- pmin(pmax(count / 8, 1), 4)
  # A long chain zigzags, or its arrows would have no length.
  zigzag <- (length(count) > 12L & count == 1L) * (-1)^seq_along(count) / 2
  x <- (0.7 * even + 0.3 * unit_range(x)) * max(count) + zigzag[layer]
  cbind(x, (depth / 2 - cumsum(depth))[layer])
}

# A node lies one layer below its lowest parent; one without parents lies just above its children.
node_layers <- function(graph, from, to) {
  nodes <- seq_len(igraph::vcount(graph))
  parents <- split(from, factor(to, nodes))
  children <- split(to, factor(from, nodes))
  layer <- rep(1L, length(nodes))
  for (node in as.integer(igraph::topo_sort(graph))) {
    layer[node] <- max(0L, layer[parents[[node]]]) + 1L
  }
  for (node in which(lengths(parents) == 0L & lengths(children) > 0L)) {
    layer[node] <- min(layer[children[[node]]]) - 1L
  }
  layer
}
