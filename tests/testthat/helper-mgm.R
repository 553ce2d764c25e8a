mixed_fit <- function(...) suppressMessages(mgm_select(...))

# The edges under names that no order changes.
mixed_edges <- function(fit) {
  edges <- edge_table(fit)
  sort(paste(pmin(edges$from, edges$to), pmax(edges$from, edges$to), sep = "-"), method = "radix")
}

# A draw from the multinomial logit model with a column of `logits` for each level.
drawn_levels <- function(logits, labels = LETTERS) {
  factor(labels[max.col(logits - log(stats::rexp(length(logits))), "first")])
}

# group - x - y - pick - flag, each drawn from the one before.
mixed_chain <- function(rows, size = 1) {
  group <- factor(sample(c("north", "south", "west"), rows, TRUE))
  x <- size * as.integer(group) + stats::rnorm(rows)
  y <- x + stats::rnorm(rows)
  pick <- drawn_levels(outer(c(scale(y)), size * c(0, -1, 1)))
  flag <- stats::runif(rows) < stats::plogis(size * c(-1, 1, 0)[pick])
  data.frame(group, x, y, pick, flag)
}

mixed_chain_edges <- c("flag-pick", "group-x", "pick-y", "x-y")

printed_text <- function(x) paste(printed(x), collapse = " ")
