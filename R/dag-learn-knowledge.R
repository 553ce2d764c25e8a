# What the user knows beforehand: each node's tier (0 for none), and the `kept` and `dropped` arrows
# as two columns of positions.
read_knowledge <- function(tiers, keep_edges, drop_edges, nodes, call) {
  known <- list(
    tiers = read_tiers(tiers, nodes, call), kept = read_arrows(keep_edges, nodes, TRUE, call),
    dropped = read_arrows(drop_edges, nodes, FALSE, call)
  )
  from <- known$kept[, 1L]
  to <- known$kept[, 2L]
  if (length(from) == 0L) {
    return(known)
  }
  arrows <- paste(nodes[from], "->", nodes[to])
  key <- function(ends) ends[, 1L] * length(nodes) + ends[, 2L]
  is_dropped <- key(known$kept) %in% key(known$dropped)
  goes_back <- known$tiers[to] > 0L & known$tiers[from] > known$tiers[to]
  if (any(is_dropped, goes_back)) {
    steps <- sprintf(" (tier %d to tier %d)", known$tiers[from], known$tiers[to])
    arrows_back <- paste0(arrows, steps)[goes_back]
    abort_input(
      c("No diagram can have every arrow of {.arg keep_edges}.",
        x = if (any(is_dropped)) "Also in {.arg drop_edges}: {list_names(arrows[is_dropped])}.",
        x = if (length(arrows_back) > 0L) "Against {.arg tiers}: {list_names(arrows_back)}."),
      class = "edge_conflict", call = call
    )
  }
  known
}

read_tiers <- function(tiers, nodes, call) {
  tier <- integer(length(nodes))
  if (is.null(tiers)) {
    return(tier)
  }
  if (!is.list(tiers)) {
    abort_argument(tiers, "a list of sets of names, the earliest first", "tiers", call)
  }
  members <- lapply(tiers, function(names) unique(match_names(names, nodes, "tiers", call = call)))
  listed <- unlist(members, use.names = FALSE)
  twice <- nodes[unique(listed[duplicated(listed)])]
  if (length(twice) > 0L) {
    abort_input(
      "{.val {twice}} {?is/are} in more than one of the {.arg tiers}.",
      class = "edge_conflict", call = call
    )
  }
  if (sum(lengths(members) > 0L) == 1L && length(listed) < length(nodes)) {
    abort_input(
      c("A single tier rules out nothing, since a variable that is in no tier is free.",
        i = "List the later variables as a second tier."),
      class = "argument", call = call
    )
  }
  replace(tier, listed, rep.int(seq_along(members), lengths(members)))
}

# Arrows that are `kept` must form a DAG. Among others, `--` stands for both arrows.
read_arrows <- function(edges, nodes, kept, call) {
  if (is.null(edges) || identical(edges, character())) {
    return(no_pairs)
  }
  arg <- if (kept) "keep_edges" else "drop_edges"
  control <- run_control(NULL, call)
  read <- input_fields(edges, arg, call, control)
  type <- if (length(read$type) > 0L) read$type else rep.int("->", length(read$from))
  wrong <- which(type == "<->" | kept & type == "--")
  if (length(wrong) > 0L) {
    abort_input(
      c("{.arg {arg}} must hold arrows, not
         {list_names(paste(read$nodes[read$from], type, read$nodes[read$to])[wrong])}.",
        i = if (any(type == "<->")) "A learned diagram has no hidden common causes."),
      class = "argument", call = call
    )
  }
  if (kept) new_dag(read, call, control)
  ends <- cbind(read$from, read$to)
  ends <- rbind(ends, ends[type == "--", 2:1, drop = FALSE])
  unique(matrix(match_names(read$nodes, nodes, arg, call = call)[ends], ncol = 2L))
}
