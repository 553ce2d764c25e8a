# Runs every function that takes data on its defaults over real tables, and prints and plots each
# result. An error that is no condep_error, or a warning that is not condep's, fails the study.
#
#   Rscript bench/studies/real-tables-defaults.R [held-out]

library(condep)
source("bench/inputs/real-tables.R")
source("bench/inputs/studies.R")
set.seed(1)
grDevices::pdf(NULL)

held_out <- identical(commandArgs(TRUE), "held-out")
tables <- real_tables(if (held_out) held_out_table_names else real_table_names)

calls <- alist(
  partial_cor = partial_cor(numbers), partial_cor_test = partial_cor_test(numbers),
  ggm_fit = ggm_fit(numbers), ggm_prune = ggm_prune(numbers), ggm_select = ggm_select(numbers),
  ggm_bootstrap = ggm_bootstrap(ggm_select(numbers), 20),
  ggm_check = ggm_check(ggm_select(numbers)),
  dep_scan = dep_scan(columns), dep_test = dep_test(any[1], any[2], any[3:4], columns),
  mutual_info = mutual_info(any[1], any[2], data = columns),
  mic_fit = mic_fit(ordered[1], ordered[2], columns),
  dag_test = dag_test(data.frame(from = any[1:3], to = any[2:4]), columns),
  dag_effects = dag_effects(confounded, columns, ordered[1], ordered[2])
)

outcome_of <- function(call, inputs) {
  warned <- FALSE
  tryCatch(
    withCallingHandlers(
      {
        result <- suppressMessages(eval(call, inputs))
        utils::capture.output(print(result))
        if (is.object(result) && !is.null(utils::getS3method("plot", class(result)[1], TRUE))) {
          suppressMessages(plot(result))
        }
        if (warned) "warned" else "answered"
      },
      condep_warning = function(warning) {
        warned <<- TRUE
        invokeRestart("muffleWarning")
      }
    ),
    condep_error = function(error) sub("condep_error_", "refused: ", class(error)[1]),
    error = function(error) paste("FAILED:", conditionMessage(error)),
    warning = function(warning) paste("FAILED:", conditionMessage(warning))
  )
}

outcomes <- sapply(tables, function(table) {
  columns <- usable_columns(table)
  numbers <- usable_columns(table, categories = FALSE)
  ordered <- sample(names(numbers), 2)
  any <- sample(names(columns), 4)
  cause <- setdiff(any, ordered)[1]
  confounded <- data.frame(from = c(cause, cause, ordered[1]), to = ordered[c(1, 2, 2)])
  vapply(calls, outcome_of, "", environment())
})

kinds <- c("answered", "warned", "refused", "FAILED")
counts <- t(apply(outcomes, 1, function(row) table(factor(sub(":.*", "", row), kinds))))
print_markdown(counts, "function", paste(length(tables), "tables:"))
others <- which(outcomes != "answered", arr.ind = TRUE)
writeLines(c("", paste(colnames(outcomes)[others[, 2]], rownames(others), outcomes[others])))
quit(status = as.integer(any(counts[, "FAILED"] > 0)))
