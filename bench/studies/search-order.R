# The score that ggm_select() reaches on real tables, beside the best that another version of condep
# reaches over 20 orders of the columns. Both get the same correlation matrix and number of rows.
#
#   Rscript bench/studies/search-order.R LIBRARY
#
# LIBRARY holds the other version. The table in bench/README.md is for the stepwise search of 0.1.0.

library(condep)
source("bench/inputs/real-tables.R")
source("bench/inputs/studies.R")

items <- function(name, columns) read_real_table("psychTools", name)[columns]
tables <- c(
  list(
    `bfi[1:25]` = items("bfi", 1:25), `msq[1:40]` = items("msq", 1:40),
    `spi[11:60]` = items("spi", 11:60), Satellite = read_real_table("mlbench", "Satellite")
  ),
  real_tables(), real_tables(held_out_table_names)
)
inputs <- lapply(tables, function(table) {
  values <- data.matrix(usable_columns(table, categories = FALSE))
  fit <- tryCatch(suppressWarnings(suppressMessages(ggm_select(values))), condep_error = identity)
  if (inherits(fit, "condep_ggm")) list(cor = fitted(fit) + residuals(fit), n = nobs(fit))
})
inputs <- Filter(function(input) NCOL(input$cor) > 2, inputs)

# For each table and order: the adaptive score of ?ggm_select, and the seconds taken.
search_orders <- function(inputs, orders) {
  set.seed(1)
  lapply(inputs, function(input) {
    n <- input$n
    pairs <- choose(ncol(input$cor), 2)
    gamma <- max(0.75, 1 - log(n) / (2 * log(pairs)))
    replicate(orders, {
      order <- sample(ncol(input$cor))
      seconds <- system.time(gcFirst = FALSE, {
        fit <- condep::ggm_select(input$cor[order, order], n = n, threads = 1)
      })[["user.self"]]
      edges <- nrow(condep::edge_table(fit))
      penalty <- edges * log(n) + 2 * gamma * lchoose(pairs, min(edges, pairs %/% 2))
      c((n - 2.5) * determinant(stats::fitted(fit))$modulus + penalty, seconds)
    })
  })
}

ours <- search_orders(inputs, 5)
theirs <- callr::r(search_orders, list(inputs, 20), c(commandArgs(TRUE)[1], .libPaths()))
figures <- t(mapply(inputs, ours, theirs, FUN = function(input, ours, theirs) {
  c(
    variables = ncol(input$cor), `other: worst - best` = diff(range(theirs[1, ])),
    `this: worst - best` = diff(range(ours[1, ])),
    `this - other's best` = max(ours[1, ]) - min(theirs[1, ]),
    `other, ms` = 1000 * mean(theirs[2, ]), `this, ms` = 1000 * mean(ours[2, ])
  )
}))
lead <- figures[, "this - other's best"]
shown <- figures[, "other: worst - best"] > 0.01 | lead > 0.01
print_markdown(round(figures[shown, ], 1), "table", "Where order mattered (lower is better):")
cat(sprintf(
  "\nOf %d tables: %d better, %d equal, %d worse; order matters in %d. Median time: %.2f times.\n",
  length(lead), sum(lead < -0.01), sum(abs(lead) <= 0.01), sum(lead > 0.01),
  sum(figures[, "this: worst - best"] > 0.01), median(figures[, 6] / figures[, 5])
))
