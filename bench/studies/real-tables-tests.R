# The level of every test on real tables, where shuffling makes the hypothesis true: a column is
# shuffled throughout, or within the levels of a given category, on which it then still depends.
# Usage: Rscript bench/studies/real-tables-tests.R [held-out]
library(condep)
source("bench/inputs/real-tables.R")
source("bench/inputs/studies.R")
set.seed(1)

held_out <- identical(commandArgs(TRUE), "held-out")
tables <- real_tables(if (held_out) held_out_table_names else real_table_names)
tables <- lapply(tables, function(table) usable_columns(as.data.frame(table)))
rounds <- if (held_out) 40 else 10

pick <- function(values, count) values[sample.int(length(values), min(count, length(values)))]
few_valued <- function(data) names(Filter(function(x) length(unique(x)) <= 10, data))
shuffled <- function(column, strata = rep(1, length(column))) {
  strata <- match(strata, unique(strata))
  column[order(strata)] <- column[order(strata, runif(length(column)))]
  column
}
all_shuffled <- function(data, within) {
  data[] <- lapply(data, shuffled, data[[within]])
  data
}

single <- function(method, others, within = FALSE) {
  force(method)
  function(data) {
    if (method == "discrete") data <- data[few_valued(data)]
    if (method == "mic") data <- usable_columns(data[pick(seq_len(nrow(data)), 100), ], FALSE)
    category <- if (within) pick(few_valued(data), 1)
    names <- pick(setdiff(names(data), category), 2 + others)
    if (length(names) < 2 + others || (within && length(category) == 0)) {
      return(NULL)
    }
    y <- data[[names[2]]]
    data[[names[2]]] <- if (within) shuffled(y, data[[category]]) else shuffled(y)
    if (method == "mic") {
      return(dep_test(names[1], names[2], NULL, data, "mic", permutations = 99)$p.value)
    }
    dep_test(names[1], names[2], c(category, names[-(1:2)]), data, method)$p.value
  }
}

scan <- function(data) {
  dep_scan(list2DF(lapply(data, shuffled)), measures = NULL)$p_value
}

# One category causes all other columns.
star <- function(data) {
  centre <- pick(few_valued(data), 1)
  if (length(centre) == 0) {
    return(NULL)
  }
  rest <- pick(setdiff(names(data), centre), 8)
  list(data = all_shuffled(data[c(centre, rest)], centre), edges = data.frame(centre, rest))
}
diagram <- function(method) {
  function(data) {
    case <- star(data)
    if (!is.null(case)) dag_test(case$edges, case$data, method)$tests$p_value
  }
}
check <- function(data) {
  case <- star(usable_columns(data, FALSE))
  fit <- if (!is.null(case)) {
    tryCatch(ggm_fit(case$data, case$edges), condep_error = function(error) NULL)
  }
  if (!is.null(fit)) ggm_check(fit)$p_value
}

singles <- list(mic = single("mic", 0))
for (method in c("auto", "nonlinear", "linear", "discrete")) {
  singles[paste0(method, c("", ", given 3", ", in strata", ", in strata, given 2"))] <- list(
    single(method, 0), single(method, 3), single(method, 0, TRUE), single(method, 2, TRUE)
  )
}
families <- list(
  dep_scan = scan, dag_test = diagram("auto"), `dag_test, linear` = diagram("linear"),
  ggm_check = check
)

levels <- c(0.05, 0.01, 1e-3, 1e-4)
summary_of <- function(test, times) {
  by_table <- lapply(tables, function(data) {
    Filter(length, replicate(times, suppressMessages(suppressWarnings(test(data))), FALSE))
  })
  calls <- lapply(unlist(by_table, recursive = FALSE), stats::na.omit)
  p_values <- unlist(calls)
  any_rejected <- vapply(Filter(length, calls), function(p) min(p) * length(p) <= 0.05, NA)
  c(
    tests = length(p_values), untested = sum(is.na(unlist(by_table))),
    `calls (%)` = sprintf("%.1f", 100 * mean(any_rejected)),
    stats::setNames(vapply(levels, function(level) {
      sprintf("%d / %.1f", sum(p_values <= level), level * length(p_values))
    }, ""), levels)
  )
}
rows <- c(lapply(singles, summary_of, 3 * rounds), lapply(families, summary_of, rounds))
print_markdown(do.call(rbind, rows), "test", paste(
  length(tables), "tables: calls that reject at 5% after Bonferroni's correction, and the p-values",
  "at or below each level, found / expected."
))
