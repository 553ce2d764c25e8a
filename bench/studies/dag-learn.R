# Wrong pairs and CPU seconds of dag_learn() and its peers, each on its defaults and one thread.
#
#   Rscript bench/studies/dag-learn.R [large]
#
# "large" adds ges and tabu at 1,000 nodes, which take most of an hour. If CONDEP_PEER_CACHE names a
# folder, the peers' results are kept there.
for (file in c("dag", "learn", "studies")) source(sprintf("bench/inputs/%s.R", file))
options(cli.progress_show_after = Inf)

cases_of <- function(group, kind, shape, size, rows, seeds = 1) {
  expand.grid(
    group = group, kind = kind, shape = shape, size = size, rows = rows, seed = seeds,
    stringsAsFactors = FALSE
  )
}
networks <- c("child", "insurance", "alarm", "hailfinder")
cases <- rbind(
  cases_of("sparse, 10 nodes", "normal", "sparse", 10, c(200, 2000), 1:5),
  cases_of("sparse, 50 nodes", "normal", "sparse", 50, c(200, 2000), 1:2),
  cases_of("dense, 25 nodes", "normal", "dense", 25, c(500, 2000), 1:2),
  cases_of("hubs, 50 nodes", "normal", "hubs", 50, c(200, 2000), 1:2),
  cases_of("shared networks", "normal", c(networks, "hepar2", "win95pts"), NA, 1000),
  cases_of("skewed, 50 nodes", "skewed", "sparse", 50, c(200, 2000), 1:2),
  cases_of("sparse, 200 nodes", "normal", "sparse", 200, 1000),
  cases_of("categories, 500 rows", "categories", networks, NA, 500),
  cases_of("categories, 5,000 rows", "categories", networks, NA, 5000),
  cases_of("categories, 20,000 rows", "categories", networks, NA, 20000),
  cases_of("mixed", "mixed", "sparse", 30, c(500, 5000), 1:2),
  cases_of("mixed, categories first", "mixed_ordered", "sparse", 30, c(500, 5000), 1:2),
  cases_of("sparse, 1,000 nodes", "normal", "sparse", 1000, 1000)
)

methods_for <- function(case) {
  if (!case$kind %in% c("normal", "skewed")) {
    return(c("condep", "tabu"))
  }
  is_slow <- isTRUE(case$size >= 1000) && !"large" %in% commandArgs(TRUE)
  if (is_slow) c("condep", "pc") else names(learners)
}

measure <- function(method, case, known) {
  folder <- Sys.getenv("CONDEP_PEER_CACHE")
  file <- file.path(folder, paste(c(method, case[-1]), collapse = "-"))
  is_kept <- nzchar(folder) && method != "condep"
  if (is_kept && file.exists(file)) {
    return(readRDS(file))
  }
  seconds <- system.time(found <- learners[[method]](known$data), FALSE)[["user.self"]]
  classes <- lapply(list(found, known$graph), class_matrix, names(known$data))
  result <- c(wrong = wrong_pairs(classes[[1]], classes[[2]]), seconds = seconds)
  if (is_kept) saveRDS(result, file)
  result
}

# Loading a package is no part of its time.
invisible(loadNamespace("pcalg"))
for (learner in learners) learner(known_dag("normal", "sparse", 10, 100)$data)

results <- array(NA, c(nrow(cases), 4, 2), list(NULL, names(learners), c("wrong", "seconds")))
for (i in seq_len(nrow(cases))) {
  case <- cases[i, ]
  known <- do.call(known_dag, case[-1])
  for (method in methods_for(case)) results[i, method, ] <- measure(method, case, known)
}

by_group <- function(what) rowsum(results[, , what], cases$group, reorder = FALSE)
wrong <- by_group("wrong")
is_numeric <- !is.na(results[, "ges", "wrong"])
wrong <- rbind(wrong,
  "all numbers that all ran" = colSums(results[is_numeric, , "wrong"]),
  "all categories" = colSums(results[cases$kind == "categories", , "wrong"])
)
share <- wrong[, "condep"] / apply(wrong[, -1], 1, min, na.rm = TRUE)
print_markdown(cbind(wrong, "share of the best peer" = round(share, 2)), "data", "Wrong pairs")
print_markdown(round(by_group("seconds"), 3), "data", "CPU seconds")
