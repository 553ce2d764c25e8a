# Error rates on real tables, with every option on its default. One column at a time is permuted,
# so that each edge at it is false.
#
#   Rscript bench/studies/real-tables-gaussian.R [held-out]
#
# test    percentage of that column's p-values under 0.05 in partial_cor_test(); 5 is right
# tail    how many of them pass Bonferroni's limit for all pairs, and how many are `due` to
# prune   percentage of that column's edges that ggm_prune() keeps; about 5 is right
# select  edges that ggm_select() keeps at that column, for each permutation

library(condep)
source("bench/inputs/real-tables.R")
options(condep.threads = 1)
set.seed(as.integer(Sys.getenv("BENCH_SEED", "1")))

held_out <- identical(commandArgs(trailingOnly = TRUE), "held-out")
tables <- real_tables(if (held_out) held_out_table_names else real_table_names)
pairs_wanted <- as.integer(Sys.getenv("BENCH_PAIRS", "600"))

quietly <- function(call) suppressWarnings(suppressMessages(call))

# Follows the advice of a refusal, as a user would.
accepted_columns <- function(data) {
  refusal <- tryCatch(
    quietly(list(partial_cor(data), partial_cor(data, cor = "normal_scores"))),
    condep_error_collinear_columns = identity, condep_error_unobserved_pair = identity
  )
  if (!inherits(refusal, "error")) {
    return(data)
  }
  accepted_columns(data[names(data) != refusal$columns[1]])
}

permuted_once <- function(data, column) {
  data[[column]] <- sample(data[[column]])
  at_column <- function(edges) edges$from == column | edges$to == column
  tests <- quietly(partial_cor_test(data))
  p <- tests$p_value[at_column(tests)]
  c(
    tail = sum(p < 0.05 / nrow(tests)), due = length(p) * 0.05 / nrow(tests),
    test = 100 * mean(p < 0.05),
    prune = 100 * sum(at_column(edge_table(quietly(ggm_prune(data))))) / length(p),
    select = sum(at_column(edge_table(quietly(ggm_select(data)))))
  )
}

rates <- t(vapply(tables, function(table) {
  data <- accepted_columns(list2DF(utils::head(as.list(usable_columns(table, FALSE)), 30)))
  columns <- rep_len(names(data), max(ncol(data), ceiling(pairs_wanted / (ncol(data) - 1))))
  each <- vapply(columns, permuted_once, numeric(5), data = data)
  c(n = nrow(data), p = ncol(data), rowSums(each[1:2, ]), rowMeans(each[-(1:2), ]))
}, numeric(7)))

writeLines(knitr::kable(rates, digits = c(0, 0, 0, 1, 1, 1, 2)))
cat(sprintf("\nIn the tail: %d, with %.1f due.\n\n", sum(rates[, "tail"]), sum(rates[, "due"])))
summaries <- apply(rates[, -(1:4)], 2, function(x) c(mean = mean(x), most = max(x)))
writeLines(knitr::kable(summaries, digits = c(1, 1, 2)))
