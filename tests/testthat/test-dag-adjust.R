test_that("known problems have their known sets", {
  expect_setequal(dag_adjust("C -> B -> X; C -> Y", "X", "Y"), list("B", "C"))
  expect_length(dag_adjust("C -> X; C <-> X; C -> Y; C <-> Y; X -> Y", "X", "Y"), 0)
  expect_equal(dag_adjust("X -> M -> Y; X -> Y; M <- C -> Y", "X", "Y", "direct")[[1]], c("M", "C"))
})

test_that("include and exclude agree with the definition", {
  withr::local_seed(3)
  faults <- replicate(80, simplify = FALSE, {
    graph <- random_graph(7, density = 0.35, bidirected = sample(c(0, 0.08), 1), latent = 0)
    nodes <- sample(7)
    adjustment_faults_of(
      graph, small_dag(graph), nodes[1], nodes[2], every_path(graph, nodes[1], nodes[2]),
      descendant_sets(graph), sample(c("total", "direct"), 1),
      include = nodes[3], exclude = nodes[3 + seq_len(sample(0:1, 1))]
    )
  })
  expect_equal(unlist(faults), character())
})

test_that("valid sets are those that recover the effect, and the optimal one is most precise", {
  withr::local_seed(4)
  for (trial in 1:25) {
    graph <- random_graph(6, density = 0.5, bidirected = 0, latent = 0)
    beta <- matrix(0, 6, 6)
    beta[cbind(graph$from, graph$to)] <- runif(length(graph$from), 0.3, 1)
    effects <- solve(diag(6) - beta)
    covariance <- crossprod(effects)
    pair <- c(graph$from[1], graph$to[1])
    sets <- lapply(subsets_of(setdiff(1:6, pair)), members_of)
    fits <- vapply(sets, function(set) {
      precision <- solve(covariance[c(pair, set), c(pair, set)])
      slope <- -precision[1, 2] / precision[2, 2]
      c(
        bias = slope - effects[pair[1], pair[2]],
        variance = precision[1, 1] / precision[2, 2] - slope^2
      )
    }, c(bias = 0, variance = 0))
    ask <- function(f, ...) f(small_dag(graph), letters[pair[1]], letters[pair[2]], ...)
    valid <- vapply(sets, function(set) ask(dag_valid_adjustment, letters[set])[[1]], NA)
    expect_equal(valid, abs(fits["bias", ]) < 1e-9)
    optimal <- vapply(sets, bits_of, 0L) == named_bits(ask(dag_adjust, type = "optimal"))
    expect_equal(fits[["variance", which(optimal)]], min(fits["variance", valid]))
  }
})

test_that("adjustment sets agree with dagitty", {
  skip_if_not_installed("dagitty")
  for (name in c("Shrier", "Polzer", "Schipf", "Kampen", "Sebastiani")) {
    peer <- dagitty::getExample(name)
    for (effect in c("total", "direct")) {
      expect_setequal(
        lapply(dag_adjust(peer, effect = effect), sort),
        lapply(
          dagitty::adjustmentSets(peer, effect = effect), function(set) sort(as.character(set))
        )
      )
    }
  }
})

test_that("adjusted nodes are included by default, and selected ones always count", {
  dag <- as_dag("X <- A -> M <- B -> Y; X -> Y; M [adjusted]")
  expect_setequal(dag_adjust(dag, "X", "Y"), list(c("A", "M"), c("M", "B")))
  expect_equal(dag_adjust(dag, "X", "Y", include = character())[[1]], character())
  selected <- as_dag("X <- A -> M <- B -> Y; X -> Y; M [selected]")
  expect_setequal(dag_adjust(selected, "X", "Y", include = character()), list("A", "B"))
  expect_length(dag_adjust("X -> Y -> S; S [selected]", "X", "Y"), 0)
})

test_that("a verdict comes with its reason", {
  dag <- as_dag("X -> M -> Y; M -> D; X <- C -> Y; U [latent]")
  reason <- function(given) attr(dag_valid_adjustment(dag, "X", "Y", given), "reason")
  expect_match(reason(c("D", "M")), "M is a mediator")
  expect_match(reason("D"), "D is a descendant")
  expect_match(reason(NULL), "X <- C -> Y is open")
  expect_match(reason(c("C", "U")), "U is latent")
  expect_match(reason("C"), "blocks every")
})

test_that("impossible requests are refused", {
  dag <- as_dag("X <- C -> Y; X -> Y; U -> Y")
  expect_error(
    dag_adjust(dag, "X", "Y", include = "C", exclude = "C"), class = "condep_error_overlap"
  )
  expect_error(dag_adjust(dag, "X", "Y", type = "optimal", exclude = "U"), "rules out")
  hidden <- as_dag(dag, latent = "U")
  expect_error(dag_adjust(hidden, "X", "Y", include = "U"), class = "condep_error_latent")
  expect_error(dag_adjust(hidden, "X", "Y", type = "optimal"), class = "condep_error_latent")
})

test_that("adjustment sets print", {
  expect_snapshot({
    dag_adjust("C -> B -> X; C -> Y", "X", "Y")
    dag_adjust("X -> Y", "X", "Y", type = "canonical")
    dag_adjust("X -> M -> Y", "X", "Y", include = "M")
  })
})

test_that("a verdict mentions the nodes marked as adjusted that the set lacks", {
  dag <- as_dag("X -> Y; C -> {X Y}; C [adjusted]")
  expect_false(c(dag_valid_adjustment(dag, "X", "Y")))
  expect_match(attr(dag_valid_adjustment(dag, "X", "Y"), "reason"), "C is marked as adjusted")
  expect_no_match(attr(dag_valid_adjustment(dag, "X", "Y", "C"), "reason"), "marked")
})

test_that("a count may be an integer64", {
  skip_if_not_installed("bit64")
  one <- bit64::as.integer64(1)
  dag <- as_dag("C -> B -> X; C -> Y; X -> Y")
  expect_length(dag_adjust(dag, "X", "Y", max_sets = one), 1)
  expect_length(dag_alternatives(dag, max_dags = one), 1)
  expect_equal(nrow(dag_explain(dag, "X", "Y", max_paths = one)$paths), 1)
  expect_equal(nrow(dag_simulate(dag, one)), 1)
})
