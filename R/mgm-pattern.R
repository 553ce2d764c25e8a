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
  # Each level, or else the low and the high end.
  sides <- Map(function(name, levels, scale) {
    if (scale == "levels" && !all(matches_whole(levels, stored_forms[["number"]]))) {
      levels
    } else if (scale == "levels" || length(levels) == 2L) {
      paste(name, "=", levels)
    } else {
      paste(c("low", "high"), name)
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
  high_and_low <- function(levels) {
    vapply(c(1, -1), function(side) toString(levels[leading(side * leanings)]), "")
  }
  clauses <- if (all(leanings == 0)) {
    "none"
  } else if (length(leanings) == 1L) {
    paste(from[2L], "with", to[1L + (leanings > 0)])
  } else if (ncol(leanings) == 1L) {
    paste(high_and_low(from), "with", rev(to))
  } else if (nrow(leanings) == 1L) {
    paste(rev(from), "with", high_and_low(to))
  } else {
    cells <- arrayInd(leading(leanings), dim(leanings))
    paste(from[cells[, 1L]], "with", to[cells[, 2L]])
  }
  paste(clauses, collapse = "; ")
}
