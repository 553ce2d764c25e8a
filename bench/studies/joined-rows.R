# How often the warning on joined rows comes for real tables, as they are and multiplied.

library(condep)
source("bench/inputs/real-tables.R")
source("bench/inputs/studies.R")
set.seed(1)

warns <- function(table) {
  warning <- tryCatch(
    condep:::as_table(table, categories = TRUE),
    condep_warning_joined_rows = identity, condep_error = function(error) NULL
  )
  inherits(warning, "condep_warning")
}

rates <- lapply(lapply(real_tables(), usable_columns), function(table) {
  rows <- seq_len(nrow(table))
  versions <- list(
    "as they are" = rows, "each row three times" = rep(rows, 3),
    "resampled" = sample(rows, replace = TRUE)
  )
  sapply(c("2 columns" = 2, "4 columns" = 4, "all columns" = ncol(table)), function(size) {
    choices <- replicate(20, sample(ncol(table), min(size, ncol(table))), simplify = FALSE)
    sapply(versions, function(rows) mean(sapply(choices, function(j) warns(table[rows, j]))))
  })
})
print_markdown(as_percent(Reduce(`+`, rates) / length(rates), 1), "rows", "Warned, in %:")
warned <- Filter(function(rate) any(rate[1, ] > 0), rates)
cat("\nWarned as they are:", toString(names(warned)), "\n")
