# The bindings under gctorture(), which frees at once whatever they leave unprotected.

# Calls that between them reach every binding. They run in a new R process, whose small heap is
# quick to collect.
seam_calls <- quote({
  set.seed(1)
  data <- data.frame(a = rnorm(40), b = rnorm(40), c = rnorm(40), d = rnorm(40))
  data[c("b", "c")] <- data[c("b", "c")] + data$a
  holes <- cbind(data, e = factor(replace(data$a + rnorm(40) > 0, 1:3, NA)))
  words <- rep(c("one", "two"), 20)
  fit <- ggm_select(holes)
  pruned <- ggm_prune(cor(data), n = structure(40 * 2^-1074, class = "integer64"))
  boot <- ggm_bootstrap(fit, 5)
  dag <- as_dag("a [pos=\"0,1\"]; a -> {b c}; b -> d [beta=0.5]; c -> d")
  list(
    fit, pruned, glance(pruned), edge_table(ggm_fit(data, ~ a:b + b:c)), ggm_at(fit, 1),
    ggm_steps(fit), partial_cor(data), simulate(pruned, 3), ggm_check(fit),
    ggm_explain(fit, "b", "c"), ggm_separated(fit, "b", "c", "a"),
    edge_table(boot), node_table(boot), summary(ggm_bootstrap(fit, 20, "case_drop")),
    ggm_select(data[1:4, ], cor = "pearson", search = "nodewise"),
    mgm_bootstrap(mgm_select(holes), 2),
    lag_table(ggm_select(ts(data))), ggm_differences(boot, "strength"),
    ggm_compare(cbind(holes, words), "words", permutations = 19),
    dag, dag_format(dag), d_separated(dag, "b", "c", "a"), d_separated(dag, factor("b"), "c"),
    d_separated_each(dag, c("a", "b"), c("d", "c")), dag_relatives(dag, "d", "ancestors"),
    dag_separators(dag, "a", "d"), dag_adjust(dag, "b", "d"),
    dag_valid_adjustment(dag, "b", "d", "a"), dag_implied(dag), dag_explain(dag, "b", "d"),
    dag_equivalent(dag, dag), dag_alternatives(dag), dag_simulate(dag, 3),
    dag_test(dag, data, "linear"), dag_effects(dag, data, "a", "d"),
    dag_instruments(dag, "b", "d"), dag_bootstrap(dag_learn(holes, keep_edges = "a -> b"), 3),
    dep_test("b", "c", "a", data), dep_test(data$a, words, method = "auto"),
    dep_test("a", "b", data = data, method = "mic", permutations = 9), dep_scan(holes),
    mic(data$a, data$b), mic_fit(data$a, data$b), mutual_info(data$a, data$b), mutual_info(diag(2)),
    tryCatch(as_dag("a -> b -> a"), condep_error = conditionMessage),
    tryCatch(as_dag("a -> ["), condep_error = conditionMessage),
    tryCatch(partial_cor(cbind(data, e = 1)), condep_error = conditionMessage),
    condep:::avx2_enabled_cpp(), condep:::d_separated_by_name_cpp(dag, "b", "c", "a", dag$format),
    igraph::as_edgelist(dag_moral(dag)), dag_cpdag(dag),
    dag_adjust(dag_cpdag(dag), "b", "d"), dag_test(dag, cor(data), n = 20),
    dag_effects(dag_cpdag(dag), data, "a", "d"), as_dag(upper.tri(diag(3)))
  )
})

test_that("every binding gives the same result under gctorture()", {
  skip_on_cran()
  skip_if_not_installed("callr")
  found <- callr::r(timeout = 1800, args = list(seam_calls), function(calls) {
    library(condep)
    # Compiling a function, drawing a bar or counting the cores would take thousands of collections.
    compiler::enableJIT(0)
    options(cli.progress_show_after = Inf, condep.threads = 2)
    package <- asNamespace("condep")
    bindings <- grep("^[a-z].*_cpp$", names(package), value = TRUE)
    counts <- new.env()
    lapply(bindings, function(name) {
      binding <- package[[name]]
      unlockBinding(name, package)
      package[[name]] <- function(...) {
        list(...)
        # Each collection takes milliseconds, so a binding is tortured in its first call only.
        counts[[name]] <- sum(counts[[name]], 1)
        gctorture(counts[[name]] == 1)
        on.exit(gctorture(FALSE))
        binding(...)
      }
    })
    tortured <- eval(calls, new.env())
    list(
      tortured = tortured, missed = setdiff(bindings, names(counts)), plain = eval(calls, new.env())
    )
  })
  expect_identical(found$missed, character())
  expect_identical(found$tortured, found$plain)
})
