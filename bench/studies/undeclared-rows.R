# What the order of the rows suggests in real tables that nobody has declared.

library(condep)
source("bench/inputs/real-tables.R")
set.seed(1)

verdict <- function(data) {
  table <- condep:::as_table(list2DF(as.list(data)), categories = TRUE)
  if (length(table$wandering) > 0) "wander" else if (isTRUE(table$rows_alike)) "alike" else "plain"
}

tables <- lapply(c(real_tables(), real_tables(held_out_table_names)), usable_columns)
series <- c(
  list(EuStockMarkets = EuStockMarkets, Seatbelts = Seatbelts, longley = longley),
  real_tables(list(AER = c("USMacroG", "USMacroSW", "KleinI", "ChinaIncome", "GermanUnemployment")))
)
groups <- list(
  `cross-sections` = tables,
  shuffled = lapply(tables, function(table) table[sample(nrow(table)), ]),
  `time series` = lapply(series, as.data.frame)
)
for (name in names(groups)) {
  verdicts <- vapply(groups[[name]], verdict, "")
  cat(name, ":", paste(table(verdicts), names(table(verdicts)), collapse = ", "), "\n")
  cat("  wandering:", toString(names(verdicts)[verdicts == "wander"]), "\n")
}
