# What an edge of a mixed graph means: its sign, and in words what goes with what.

# A pattern names so many levels on a side, of those that matter at least this share of the most.
most_pattern_levels <- 3L
least_pattern_share <- 0.35

# How much each pair of levels of edge `k` adds to the edge: its term, centred and weighted as a
# Pearson residual is, so that the wild term of a rare level does not lead. An end that is not on
# the scale of levels has one row or column, for its high values.
edge_leanings <- function(fit, k) {
  by_rows <- function(terms, node) {
    if (nrow(terms) == 1L) {
      return(t(terms))
    }
    shares <- proportions(fit$level_cases[[node]])
    t(sqrt(shares) * sweep(terms, 2L, colSums(shares * terms)))
  }
  by_rows(by_rows(fit$couplings[[k]], fit$edges[k, 1L]), fit$edges[k, 2L])
}

# Ordered levels with an effect each have the sign of their trend.
edge_signs <- function(fit) {
  trend <- function(node) {
    if (fit$scale[node] != "levels") {
      return(1)
    }
    root <- sqrt(fit$level_cases[[node]])
    root * seq_along(root) * if (fit$table$kinds[node] == "category") NA else 1
  }
  vapply(seq_along(fit$couplings), function(k) {
    sign(sum(outer(trend(fit$edges[k, 1L]), trend(fit$edges[k, 2L])) * edge_leanings(fit, k)))
  }, 0)
}

edge_patterns <- function(fit, edges = seq_along(fit$couplings)) {
  labels <- mixed_nodes(fit)$labels
  # Words for some of a node's levels, or else for its low (1) or high (2) end.
  sides <- Map(function(name, levels, scale) {
    if (scale == "levels" || length(levels) == 2L) {
      function(k) paste(name, "=", toString(levels[k]))
    } else {
      function(k) paste(c("low", "high")[k], name)
    }
  }, fit$table$names, labels, fit$scale)
  vapply(edges, function(k) {
    describe_leanings(edge_leanings(fit, k), sides[[fit$edges[k, 1L]]], sides[[fit$edges[k, 2L]]])
  }, "")
}

describe_leanings <- function(leanings, from, to) {
  leading <- function(values) {
    ranked <- order(-values)
    utils::head(ranked[values[ranked] >= least_pattern_share * max(values)], most_pattern_levels)
  }
  clauses <- if (all(leanings == 0)) {
    "none"
  } else if (length(leanings) == 1L) {
    paste(from(2L), "with", to(1L + (leanings > 0)))
  } else if (ncol(leanings) == 1L) {
    paste(c(from(leading(leanings)), from(leading(-leanings))), "with", c(to(2L), to(1L)))
  } else if (nrow(leanings) == 1L) {
    paste(c(from(2L), from(1L)), "with", c(to(leading(leanings)), to(leading(-leanings))))
  } else {
    cells <- arrayInd(leading(leanings), dim(leanings))
    paste(vapply(cells[, 1L], from, ""), "with", vapply(cells[, 2L], to, ""))
  }
  paste(clauses, collapse = "; ")
}
