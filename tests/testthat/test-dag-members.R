# CONDEP_MORE_GRAPHS multiplies the number of random graphs.
graphs <- function(count) count * as.numeric(Sys.getenv("CONDEP_MORE_GRAPHS", "1"))

test_that("the members, and the directions that they share, are those of brute force", {
  withr::local_seed(1)
  refused <- 0
  faults <- replicate(graphs(150), simplify = FALSE, {
    graph <- random_pdag(sample(4:6, 1), bidirected = sample(c(0, 0, 0.1), 1))
    graph$undirected <- graph$undirected | !graph$bidirected & runif(length(graph$from)) < 0.15
    if (!any(graph$undirected)) {
      graph <- list(size = 2, from = 1, to = 2, bidirected = FALSE, undirected = TRUE)
    }
    members <- every_member(graph)
    dag <- tryCatch(small_pdag(graph), condep_error_no_member = function(error) NULL)
    refused <<- refused + is.null(dag)
    if (is.null(dag) || length(members) == 0L) {
      if (!is.null(dag) || length(members) > 0L) "existence"
    } else {
      arrows <- lapply(members, function(member) edges_of(small_dag(member)))
      closed <- edges_of(suppressMessages(dag_edit(dag)))
      listed <- lapply(dag_alternatives(dag, Inf), edges_of)
      c(
        if (!setequal(closed[!grepl("--", closed)], Reduce(intersect, arrows))) "closure",
        if (length(listed) != length(arrows) || !setequal(listed, arrows)) "members"
      )
    }
  })
  expect_null(unlist(faults))
  expect_gt(refused, 5)
})

test_that("each of Meek's rules directs its edge", {
  closed <- function(text) edges_of(suppressMessages(dag_edit(text)))[1]
  expect_equal(closed("b -- a; c -> a"), "a -> b")
  expect_equal(closed("b -- a; a -> c -> b"), "a -> b")
  expect_equal(closed("b -- a; a -- {c d} -> b"), "a -> b")
  expect_equal(closed("b -- a; a -- {c d}; c -> d -> b"), "a -> b")
  expect_equal(closed("b -- a; a <-> c"), "a -> b")
  expect_equal(closed("b -- a; a <-> b"), "b -- a")
})

test_that("relatives are those of all members, or of any", {
  withr::local_seed(2)
  expect_equal(character(), pdag_faults(graphs(60), function(graph, dag, members) {
    x <- random_pair(graph)[[1]]
    vapply(c("parents", "children", "ancestors", "descendants"), function(relation) {
      each <- lapply(members, relatives_in, x, relation)
      found <- function(which) match(dag_relatives(dag, letters[x], relation, which), letters)
      setequal(found("all"), Reduce(intersect, each)) && setequal(found("any"), unlist(each))
    }, NA)
  }))
  diamond <- "x -- {a b} -> y"
  expect_equal(dag_relatives(diamond, "x", "descendants", "all"), "y")
  expect_message(dag_relatives(diamond, "x", "children"), "x -- a", class = "condep_message")
})

test_that("separation and adjustment hold in every member", {
  withr::local_seed(3)
  check <- function(graph, dag, members) {
    pair <- random_pair(graph)
    x <- pair[[1]]
    y <- pair[[2]]
    sets <- subsets_of(setdiff(seq_len(graph$size), c(x, y, graph$latent)))
    given <- lapply(sets, function(set) letters[members_of(set)])
    paths <- lapply(members, every_path, x, y)
    below <- lapply(members, descendant_sets)
    separated <- vapply(given, d_separated, NA, dag = dag, x = letters[x], y = letters[y])
    adjusts <- function(effect) {
      in_each <- Map(is_valid_adjustment, paths, list(y), list(sets), below, effect)
      valid <- sets[Reduce(`&`, in_each)]
      found <- function(type) dag_adjust(dag, letters[x], letters[y], effect, type)
      is_one_valid <- function(one) {
        length(one) == min(length(valid), 1) && all(named_bits(one) %in% valid)
      }
      is_valid <- vapply(given, function(set) {
        dag_valid_adjustment(dag, letters[x], letters[y], set, effect)[[1]]
      }, NA)
      c(
        minimal = same_sets(found("minimal"), minimal_among(valid)),
        canonical = is_one_valid(found("canonical")),
        optimal = any(graph$bidirected, graph$latent > 0) || is_one_valid(found("optimal")),
        valid = identical(is_valid, sets %in% valid)
      )
    }
    c(
      separated = all(unlist(Map(blocks_all, paths, list(sets), below)) == separated),
      implied = is.null(implied_faults(members[[2]], dag, below[[2]])),
      total = adjusts("total"), direct = adjusts("direct")
    )
  }
  expect_equal(pdag_faults(graphs(40), check), character())
  expect_equal(pdag_faults(graphs(15), check, bidirected = 0.08, latent = 1), character())
})

test_that("an instrument is one in every member", {
  withr::local_seed(4)
  check <- function(graph, dag, members) {
    ends <- sample(graph$size, 2)
    found <- dag_instruments(dag, letters[ends[1]], letters[ends[2]])
    in_each <- lapply(members, function(member) {
      paths <- every_path(member, ends[1], ends[2])
      onward <- lapply(Filter(is_causal_path, paths), function(path) path$nodes[-1])
      kept <- member$bidirected | member$from != ends[1] | !member$to %in% unlist(onward)
      cut <- small_graph(graph$size, member$from[kept], member$to[kept], member$bidirected[kept])
      unlist(Map(function(z, given) {
        !blocks_all(every_path(member, z, ends[1]), given, descendant_sets(member)) &&
          blocks_all(every_path(cut, z, ends[2]), given, descendant_sets(cut))
      }, match(found$instrument, letters), named_bits(found$given)))
    })
    c(instruments = all(unlist(in_each)))
  }
  expect_equal(pdag_faults(graphs(40), check, bidirected = 0.08), character())
  expect_equal(dag_instruments("w -- z -> x -> y; x <-> y", "x", "y")$instrument, c("w", "z"))
  expect_match(printed(dag_instruments("z -- x -- y", "x", "y")), "x -- y", all = FALSE)
})

test_that("no answer depends on the order of the nodes", {
  one <- as_dag("a -- b -- c -- d; e")
  other <- as_dag("e; d -- c -- b -- a")
  expect_setequal(dag_adjust(one, "e", "b", type = "optimal")[[1]],
                  dag_adjust(other, "e", "b", type = "optimal")[[1]])
  expect_setequal(dag_adjust(one, "e", "b", type = "canonical")[[1]], c("a", "c", "d"))
})

test_that("long chains, hubs and cliques take no time", {
  chain <- dag_cpdag(data.frame(from = 1:49999, to = 2:50000))
  expect_length(dag_relatives(chain, "25000", "descendants", "any"), 49999)
  expect_false(any(dag_edit(chain, drop = "1 -- 2")$type == "->"))
  expect_true(all(suppressMessages(dag_edit(chain, add = "1 -> 2"))$type == "->"))
  hub <- dag_cpdag(data.frame(from = 0, to = 1:50000))
  expect_length(dag_relatives(hub, "0", "descendants", "all"), 0)
  expect_length(dag_adjust(hub, "0", "1"), 0)
  expect_length(dag_alternatives(dag_cpdag(upper.tri(diag(100)))), 100)
})

test_that("data are simulated from a member", {
  withr::local_seed(5)
  data <- dag_simulate("a -- b -- c; b -> d <- e; e -> d [beta=2]", 2000)
  expect_true(dag_equivalent(attr(data, "dag"), "a -> b -> c; b -> d <- e"))
  expect_within(coef(lm(d ~ b + e, data))[["e"]], 2, 0.1)
  expect_gt(dag_test("a -- b -- c; b -> d <- e", data, "linear")$p_value, 0.01)
  expect_lt(dag_test("b -- a -- c; b -> d <- e", data, "linear")$p_value, 1e-6)
  expect_error(dag_simulate("a -- b [beta=1]", 5), "a -- b", class = "condep_error_undirected")
})

test_that("undirected edges come back from every form that holds them", {
  dag <- as_dag('x [exposure,pos="1,2"]; a -- b -- x; x -> y [beta=2]; u -> y; y <-> v')
  for (form in list(dag_format(dag), dag_format(dag, "dot"), igraph::as.igraph(dag))) {
    expect_equal(dag_contents(as_dag(form)), dag_contents(dag))
  }
  expect_equal(edges_of(edge_table(dag)), edges_of(dag))
  expect_match(dag_format(dag), "^pdag")
  expect_equal(edges_of("a -- b; b -> a; b -- a"), "b -> a")
  for (format in c("lavaan", "bnlearn")) {
    expect_error(dag_format(dag, format), "a -- b", class = "condep_error_format")
  }
})

test_that("opposite arcs are an undirected edge only where the user says so", {
  graph <- igraph::as.igraph(dag_cpdag("a -> b -> c <- d"))
  expect_equal(igraph::E(graph)$reversible, c(TRUE, FALSE, FALSE, TRUE))
  adjacency <- igraph::as_adjacency_matrix(graph, sparse = FALSE)
  expect_error(as_dag(adjacency), "undirected = TRUE", class = "condep_error_cycle")
  expect_equal(edges_of(as_dag(adjacency, undirected = TRUE)), c("a -- b", "b -> c", "d -> c"))
  path <- igraph::make_graph(~ a - b - c)
  expect_equal(edges_of(as_dag(path, undirected = TRUE)), c("a -- b", "b -- c"))
})

test_that("dagitty and bnlearn agree on the class, and read it", {
  text <- "a -> b -> c <- d; c -> e; f -> a"
  ours <- dag_cpdag(text)
  skip_if_not_installed("bnlearn")
  network <- bnlearn::cpdag(bnlearn::model2network(dag_format(text, "bnlearn")))
  expect_equal(dag_contents(as_dag(network))$edges, dag_contents(ours)$edges)
  expect_true(all.equal(bnlearn::as.bn(igraph::as.igraph(ours)), network))
  skip_if_not_installed("dagitty")
  peer <- dagitty::equivalenceClass(dagitty::dagitty(paste("dag {", text, "}")))
  expect_equal(dag_contents(as_dag(peer)), dag_contents(ours))
  expect_equal(dag_contents(as_dag(dagitty::dagitty(dag_format(ours)))), dag_contents(ours))
})

test_that("the results of pcalg are read with their directions", {
  skip_if_not_installed("pcalg")
  withr::local_seed(6)
  truth <- "a -> b [beta=1]; b -> c [beta=1]; d -> c [beta=1]"
  data <- dag_simulate(truth, 2000)
  fit <- pcalg::pc(list(C = cor(data), n = 2000), pcalg::gaussCItest, 0.001, names(data))
  score <- methods::new("GaussL0penObsScore", data)
  for (form in list(fit, fit@graph, methods::as(fit, "amat"), pcalg::ges(score))) {
    expect_equal(dag_contents(as_dag(form)), dag_contents(dag_cpdag(truth)))
  }
  expect_equal(
    dag_contents(as_dag(igraph::as_graphnel(igraph::as.igraph(as_dag(fit))))),
    dag_contents(as_dag(fit))
  )
  ancestral <- pcalg::fci(list(C = cor(data), n = 2000), pcalg::gaussCItest, 0.001, names(data))
  expect_error(as_dag(methods::as(ancestral, "amat")), "ancestral", class = "condep_error")
})

test_that("what is said of undirected edges", {
  dag <- as_dag("a -- x -- m -> y; u -> y; y -- z")
  expect_snapshot({
    dag
    dag_alternatives(dag)
    dag_adjust(dag, "x", "y")
    dag_valid_adjustment(dag, "m", "y", "z")
    dag_relatives(dag, "y", "ancestors")
    dag_explain(dag, "x", "y", paths = "biasing")
  })
  expect_snapshot(as_dag("a -- b -- c -- d -- a; e -> a"), error = TRUE)
})
