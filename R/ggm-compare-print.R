# What a comparison's report calls a difference.
reported_level <- 0.05

#' @export
report_blocks.condep_comparison <- function(x, ...) {
  groups <- x$groups
  edges <- x$edges[names(x$edges) != "pooled"]
  differing <- function(table, heading) {
    rows <- differing_rows(table)
    if (length(rows) > 0L) list(block_text(heading), block_table(new_table(rows_of(table, rows))))
  }
  c(
    list(
      block_title(paste0(
        "Comparison of Gaussian graphs by ", x$by, ": ", count_of(nrow(x$nodes), "variable"), ", ",
        count_of(nrow(groups), "group")
      )),
      block_text(comparison_verdict(x)),
      block_text(c(
        paste0(
          "Correlations: ", x$method, "; n = ",
          list_names(paste0(format_count(groups$n), " (", groups$group, ")"), Inf), "; ",
          count_of(x$permutations, "permutation"), "."
        ),
        if (x$paired > 0L) paste0("Paired across the groups: ", count_of(x$paired, "cluster"), "."),
        x$notes, detectable_note(x)
      ))
    ),
    differing(edges, "Edges that differ, surest first:"),
    differing(x$nodes, "Variables whose strength differs:")
  )
}

differing_rows <- function(table) {
  rows <- which(table$p_adjusted <= reported_level)
  rows[order(table$p_adjusted[rows], -abs(table$difference[rows]))]
}

# Whether the networks differ, and where, in one sentence.
comparison_verdict <- function(x) {
  groups <- x$groups
  p <- paste0(" (", p_words(x$p_value), ")")
  who <- if (nrow(groups) == 2L) {
    paste(x$by, "=", groups$group, collapse = " and ")
  } else {
    paste("the", nrow(groups), "groups")
  }
  if (x$p_value > reported_level) {
    return(paste0("No difference was found between the networks of ", who, p, "."))
  }
  edges <- rows_of(x$edges, differing_rows(x$edges))
  nodes <- x$nodes$node[differing_rows(x$nodes)]
  where <- if (length(edges$from) > 0L) {
    paste0(
      "at the edge", if (length(edges$from) > 1L) "s", " ",
      list_names(paste(edges$from, "--", edges$to), 5L)
    )
  } else if (length(nodes) > 0L) {
    paste("in the strength of", list_names(nodes, 5L))
  }
  overall <- x$tests$p_value[x$tests$statistic == "overall_strength"]
  if (overall <= reported_level / nrow(x$tests)) {
    weakest <- groups$group[which.min(groups$signed_sum)]
    where <- c(where, paste0(
      "as a whole, with the shared edges ", if (nrow(groups) == 2L) "weaker" else "weakest",
      " for ", x$by, " = ", weakest
    ))
  }
  where <- if (is.null(where)) {
    ", but no single edge or variable stands out"
  } else {
    paste0(" ", where, collapse = ", and")
  }
  paste0("The networks of ", who, " differ", p, where, ".")
}

# The change in one edge that the corrected test finds four times in five. Pairing can lower it.
detectable_note <- function(x) {
  rows <- pmax(x$groups$effective_n - nrow(x$nodes) - 1, 1)
  reach <- stats::qnorm(1 - reported_level / 2 / nrow(x$edges)) + stats::qnorm(0.8)
  change <- tanh(reach * sqrt(1 / min(rows) + 1 / max(rows)))
  if (x$paired == 0L) {
    sprintf(
      "With the rows at hand, one edge must differ by about %.2f in %s = %s to be found reliably.",
      change, x$by, x$groups$group[which.min(rows)]
    )
  }
}

#' @export
edge_table.condep_comparison <- function(x, ...) {
  check_dots_empty(...)
  rlang::duplicate(x$edges)
}

#' @export
node_table.condep_comparison <- function(x, ...) {
  check_dots_empty(...)
  rlang::duplicate(x$nodes)
}

#' @export
tidy.condep_comparison <- function(x, ...) {
  edges <- edge_table(x, ...)
  new_table(list(
    term = paste(edges$from, edges$to, sep = " -- "), from = edges$from, to = edges$to,
    estimate = edges$difference, p.value = edges$p_value, adj.p.value = edges$p_adjusted
  ))
}

#' @export
glance.condep_comparison <- function(x, ...) {
  check_dots_empty(...)
  new_table(rlang::duplicate(list(
    p.value = x$p_value, groups = nrow(x$groups), differing.edges = length(differing_rows(x$edges)),
    permutations = x$permutations, nobs = sum(x$groups$n)
  )))
}

#' Draw the networks of groups beside their difference
#'
#' Each group has a panel, and all show the partial correlations of the same pairs: the edges of the
#' pooled graph, and any others that differ. The last panel has their differences, in colour where
#' `p_adjusted` is at most `alpha` and otherwise in grey. All panels share one layout and one scale.
#'
#' @param x A result of [ggm_compare()].
#' @inheritDotParams plot.condep_ggm -x -main -which
#' @param alpha The level at which an edge counts as different.
#' @param main A title.
#' @returns Invisibly, a matrix of the nodes' positions.
#' @inherit ggm_compare references
#' @examples
#' set.seed(1)
#' plot(ggm_compare(iris, by = "Species", threads = 2), layout = "circle")
#' @export
plot.condep_comparison <- function(x, ..., alpha = 0.05, main = NULL) {
  alpha <- check_number(alpha, 0, 1, open = TRUE)
  look <- network_look(x$nodes$node, ...)
  groups <- x$groups
  edges <- rows_of(x$edges, x$edges$pooled | x$edges$p_adjusted <= alpha)
  panels <- lapply(seq_len(nrow(groups)), function(k) {
    list(
      from = edges$from, to = edges$to, size = edges[[paste0("pcor_", groups$group[k])]],
      title = paste0(x$by, " = ", groups$group[k], " (n = ", format_count(groups$n[k]), ")")
    )
  })
  differs <- edges$p_adjusted <= alpha
  ends <- if (nrow(groups) > 2L) c("largest", "smallest") else groups$group
  difference <- list(
    from = edges$from, to = edges$to, size = edges$difference, unsigned = !differs,
    title = paste("Difference:", ends[1L], "minus", ends[2L])
  )
  meaning <- paste0(
    "Edges are partial correlations. Test of equal networks: ", p_words(x$p_value), ". ",
    "Edges that differ (adjusted p of ", format(alpha), " or less): ",
    if (any(differs)) format_count(sum(differs)) else "none", "."
  )
  draw_networks(
    look, c(panels, list(difference)), main, meaning, paste0("No edge; ", p_words(x$p_value), "."),
    signs = c("positive", "negative", "may be chance")
  )
}
