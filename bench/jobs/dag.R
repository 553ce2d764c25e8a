# Directed graphs, and paths in undirected ones. Peers get their graphs ready-made, and ciflyr also
# gets its nodes as numbers, while condep looks up names in every call. caugi needs R 4.3.

made <- function(shape, size) {
  cases <- expand.grid(size = size, shape = shape, stringsAsFactors = FALSE)
  cbind(graph = paste(cases$shape, cases$size), cases)
}

known <- function(...) {
  names <- c(...)[file.exists(network_file(c(...)))]
  data.frame(graph = names, size = rep(NA, length(names)), shape = names)
}

both <- c("random", "deep")
usual <- made("random", c(10, 100, 1000))
smallest_networks <- known("asia", "sachs", "child", "insurance", "alarm")
networks <- rbind(smallest_networks, known(
  "hailfinder", "hepar2", "win95pts", "pathfinder", "andes", "diabetes", "pigs", "link", "munin"
))
every_graph <- rbind(made(both, c(100, 1000, 10000)), networks)

# for_each() on graphs, whose jobs can use the variables of dag_inputs().
on_graphs <- function(graphs, ..., setup = NULL) {
  eval(substitute(for_each(graphs, ..., setup = {
    dag_inputs(shape, size, environment())
    setup
  })), parent.frame())
}

separation_peers <- alist(
  "ciflyr::reach" = for (i in 1:500) {
    match(cifly$y[i], ciflyr::reach(cifly$graph, cifly$sets[[i]], cifly$rules))
  },
  "caugi::d_separated" = for (i in 1:500) caugi::d_separated(caugi, xs[i], ys[i], given[[i]])
)[c(TRUE, getRversion() >= "4.3")]

# These are the minimal separators, if `far` is neither joined to `x` nor an ancestor of it.
direct_sets <- function(dagitty, x, far) {
  dagitty::adjustmentSets(dagitty, x, far, effect = "direct", max.results = 100)
}

text_peer <- alist("dagitty::dagitty" = dagitty::dagitty(text))
adjustment_peer <- alist(
  "dagitty::adjustmentSets" = dagitty::adjustmentSets(dagitty, x, y, max.results = 100)
)

headlines <- list(
  on_graphs(
    every_graph,
    setup = {
      questions <- dag_questions(dag, 500)
      xs <- questions$x
      ys <- questions$y
      given <- questions$given
      delayedAssign("caugi", as_caugi(dag))
      delayedAssign("cifly", as_cifly(dag, questions))
    },
    job(
      "headline: 500 calls of d_separated, {graph}",
      ours = for (i in 1:500) d_separated(dag, xs[i], ys[i], given[[i]]),
      peers = separation_peers, target = 1
    ),
    job(
      "headline: d_separated_each of 500, {graph}",
      ours = d_separated_each(dag, xs, ys, given), peers = separation_peers,
      agree = identical(ours, cifly_verdicts(cifly)), target = 20
    )
  ),
  on_graphs(
    every_graph,
    job("headline: as_dag of text, {graph}", ours = as_dag(text), peers = text_peer, target = 50)
  ),
  on_graphs(rbind(known("asia", "munin"), made("random", 100)), job(
    "headline: as_dag of text with positions, {graph}",
    setup = text <- dag_format(with_positions(dag)),
    ours = as_dag(text), peers = text_peer, target = 50
  )),
  on_graphs(rbind(made(both, c(100, 1000)), networks), job(
    "headline: dag_adjust, {graph}",
    ours = dag_adjust(dag, x, y), peers = adjustment_peer,
    agree = length(ours) == length(peer), target = 50
  )),
  # dagitty lists every minimal separator of a pair, and has no way to ask for one.
  on_graphs(smallest_networks, job(
    "headline: dag_implied, {graph}",
    ours = dag_implied(dag), target = 50,
    peers = alist("dagitty::implied" = dagitty::impliedConditionalIndependencies(dagitty))
  )),
  on_graphs(rbind(made("random", c(10, 100)), known("alarm")), job(
    "headline: linear dag_effects of 1,000 rows, {graph}",
    setup = {
      data <- dag_simulate(dag, 1000)
      model <- lavaan_effect_model(dag, x, y)
    },
    ours = dag_effects(dag, data, x, y, model = "linear"),
    peers = alist("lavaan::sem" = lavaan::sem(model, data)),
    agree = all.equal(ours$estimate[2], lavaan::coef(peer, "user")[["total"]], tolerance = 1e-4),
    target = 20
  ))
)

arcs_peer <- alist("bnlearn::arcs" = bnlearn::`arcs<-`(bnlearn::empty.graph(nodes), value = arcs))
matrix_peer <- alist(
  "bnlearn::amat" = bnlearn::`amat<-`(bnlearn::empty.graph(nodes), value = as.matrix(adjacency))
)

inputs <- list(
  on_graphs(
    usual[3, ],
    job("as_dag of a table, {graph}", ours = as_dag(table), peers = arcs_peer),
    job(
      "as_dag of a sorted tibble of factors, {graph}",
      setup = table <- tibble::as_tibble(lapply(table[order(table$from, table$to), ], factor)),
      ours = as_dag(table), peers = arcs_peer
    ),
    job(
      "as_dag of a table with every row twice, {graph}",
      setup = table <- rbind(table, table), ours = as_dag(table), peers = arcs_peer
    ),
    job(
      "as_dag of a matrix, {graph}",
      setup = adjacency <- igraph::as_adjacency_matrix(igraph, sparse = FALSE),
      ours = as_dag(adjacency), peers = matrix_peer
    ),
    job(
      "as_dag of a sparse matrix, {graph}",
      setup = adjacency <- igraph::as_adjacency_matrix(igraph),
      ours = as_dag(adjacency), peers = matrix_peer
    ),
    job(
      "as_dag of an igraph, {graph}",
      ours = as_dag(igraph), peers = alist("bnlearn::as.bn" = bnlearn::as.bn(igraph))
    ),
    job(
      "as_dag of a model string, {graph}",
      setup = string <- dag_format(dag, "bnlearn"), ours = as_dag(string),
      peers = alist("bnlearn::model2network" = bnlearn::model2network(string))
    ),
    job(
      "as_dag of formulas, {graph}",
      setup = formulas <- dag_formulas(dag), ours = as_dag(formulas),
      peers = alist("all.vars() into an igraph" = formulas_to_igraph(formulas))
    ),
    job(
      "as_dag of a bn, {graph}",
      ours = as_dag(network), peers = alist("bnlearn::as.igraph" = bnlearn::as.igraph(network))
    ),
    job(
      "as_dag of a dagitty, {graph}",
      ours = as_dag(dagitty), peers = alist("dagitty::edges" = dagitty::edges(dagitty))
    )
  ),
  on_graphs(usual[1:2, ], job(
    "as_dag of lavaan syntax, {graph}",
    setup = model <- dag_format(dag, "lavaan"), ours = as_dag(model),
    peers = alist("dagitty::lavaanToGraph" = dagitty::lavaanToGraph(lavaan::lavaanify(model)))
  ))
)

outputs <- on_graphs(
  usual[2:3, ],
  job(
    "dag_write and dag_read, {graph}",
    setup = file <- tempfile(), ours = dag_read(c(file, dag_write(dag, file))[[1]]),
    peers = alist("dagitty::dagitty, through a file" = {
      writeLines(dagitty, file)
      dagitty::dagitty(paste(readLines(file), collapse = "\n"))
    })
  ),
  job(
    "dag_write of DOT, {graph}",
    setup = file <- tempfile(), ours = dag_write(dag, file, "dot"),
    peers = alist(
      "bnlearn::write.dot" = bnlearn::write.dot(file, network),
      "igraph::write_graph" = igraph::write_graph(igraph, file, "dot")
    )
  ),
  job(
    "dag_format, {graph}",
    ours = dag_format(dag),
    peers = alist("dagitty::convert" = dagitty::convert(dagitty, "dagitty.old"))
  ),
  job(
    "dag_format for bnlearn, {graph}",
    ours = dag_format(dag, "bnlearn"),
    peers = alist("bnlearn::modelstring" = bnlearn::modelstring(network))
  ),
  job(
    "dag_format for lavaan, {graph}",
    ours = dag_format(dag, "lavaan"),
    peers = alist("dagitty::convert" = dagitty::convert(dagitty, "lavaan"))
  ),
  # bnlearn returns a plain list. The second of each pair of rows has both end in an igraph.
  job(
    "dag_moral, {graph}",
    ours = dag_moral(dag), peers = alist("bnlearn::moral" = bnlearn::moral(network))
  ),
  job(
    "dag_moral, the peer's as an igraph, {graph}",
    ours = dag_moral(dag),
    peers = alist("bnlearn::moral, as.igraph" = bnlearn::as.igraph(bnlearn::moral(network))),
    agree = 2 * igraph::ecount(ours) == igraph::ecount(peer)
  ),
  job(
    "dag_cpdag, {graph}",
    ours = dag_cpdag(dag), peers = alist("bnlearn::cpdag" = bnlearn::cpdag(network))
  ),
  job(
    "dag_cpdag as an igraph, {graph}",
    ours = igraph::as.igraph(dag_cpdag(dag)),
    peers = alist("bnlearn::cpdag, as.igraph" = bnlearn::as.igraph(bnlearn::cpdag(network))),
    agree = igraph::ecount(ours) == igraph::ecount(peer)
  )
)

searches_peer <- alist("ciflyr::reach, twice for each set" = repeat_searches(cifly, 2 * listed))

queries <- list(
  on_graphs(known("asia", "alarm"), job(
    "dag_explain, {graph}",
    ours = dag_explain(dag, x, y),
    peers = alist("dagitty::paths" = dagitty::paths(dagitty, x, y))
  )),
  # dagitty can take many minutes on these. Listing paths by length takes a search for each.
  on_graphs(made(both, c(100, 1000, 10000)), job(
    "dag_explain, {graph}",
    setup = listed <- nrow(dag_explain(dag, x, y)$paths), ours = dag_explain(dag, x, y),
    peers = alist("igraph::shortest_paths, once for each path" = {
      for (i in seq_len(listed)) igraph::shortest_paths(igraph, x, y, mode = "all")
    })
  )),
  on_graphs(rbind(made("random", c(100, 1000, 10000)), made("deep", 100)), job(
    "dag_separators, {graph}",
    # dagitty may list more sets than it is asked for, so condep is asked for as many.
    setup = most <- max(length(direct_sets(dagitty, x, far)), 100),
    ours = dag_separators(dag, x, far, most), agree = length(ours) == length(peer),
    peers = alist("dagitty::adjustmentSets" = direct_sets(dagitty, x, far))
  )),
  on_graphs(made("random", 10000), job(
    "dag_adjust, {graph}",
    ours = dag_adjust(dag, x, y), peers = adjustment_peer, agree = length(ours) == length(peer)
  )),
  # dagitty is too slow here. Finding a minimal set takes a search from each end.
  on_graphs(made("deep", c(1000, 10000)), job(
    "dag_separators, {graph}",
    setup = {
      cifly <- as_cifly(dag, dag_questions(dag, 200))
      listed <- length(dag_separators(dag, x, far))
    },
    ours = dag_separators(dag, x, far), peers = searches_peer
  )),
  on_graphs(made("deep", 10000), job(
    "dag_adjust, {graph}",
    setup = {
      cifly <- as_cifly(dag, dag_questions(dag, 200))
      listed <- length(dag_adjust(dag, x, y))
    },
    ours = dag_adjust(dag, x, y), peers = searches_peer
  )),
  on_graphs(rbind(made(both, 100), known("munin")), job(
    "dag_implied, {graph}",
    setup = cifly <- as_cifly(dag, dag_questions(dag, 500)), ours = dag_implied(dag),
    peers = alist("ciflyr::reach, once for every tenth pair" = {
      repeat_searches(cifly, choose(length(nodes), 2) / 10)
    })
  )),
  # A hundred times the pairs, and in a deep graph ten times the ancestors to search for each.
  on_graphs(made(both, 1000), job(
    "dag_implied, {graph}",
    ours = dag_implied(dag), growth = grows(size = 100, by = if (shape == "deep") 1000 else 100)
  )),
  on_graphs(
    usual,
    job(
      "dag_valid_adjustment, {graph}",
      setup = parents <- dag_relatives(dag, x, "parents"),
      ours = dag_valid_adjustment(dag, x, y, parents), agree = ours[[1]] == peer,
      peers = alist("dagitty::isAdjustmentSet" = dagitty::isAdjustmentSet(dagitty, parents, x, y))
    ),
    job(
      "dag_equivalent, {graph}",
      ours = dag_equivalent(dag, dag), agree = ours == (peer == 0),
      peers = alist("bnlearn::shd" = bnlearn::shd(network, network))
    ),
    job(
      "dag_simulate of 2,000 rows, {graph}",
      setup = fitted <- gaussian_network(network), ours = dag_simulate(dag, 2000),
      peers = alist(
        "bnlearn::rbn" = bnlearn::rbn(fitted, 2000),
        "dagitty::simulateSEM" = dagitty::simulateSEM(dagitty, N = 2000, standardized = FALSE)
      )[c(TRUE, size < 1000)]
    )
  ),
  on_graphs(usual[1:2, ], job(
    "dag_alternatives, {graph}",
    ours = dag_alternatives(dag),
    peers = alist("dagitty::equivalentDAGs" = dagitty::equivalentDAGs(dagitty))
  )),
  on_graphs(usual[2, ], job(
    "possible effects in a CPDAG, {graph}",
    setup = {
      data <- dag_simulate(dag, 1000)
      cpdag <- dag_cpdag(dag)
      open <- match("--", cpdag$type)
      ends <- c(cpdag$from[open], cpdag$to[open])
      graph <- igraph::as_graphnel(igraph::as.igraph(cpdag))
    },
    ours = dag_effects(cpdag, data, nodes[ends[1]], nodes[ends[2]], model = "linear"),
    peers = alist("pcalg::ida" = pcalg::ida(ends[1], ends[2], cov(data), graph, "local"))
  )),
  on_graphs(made("deep", 1000), job(
    "linear dag_effects of 10,000 rows, {graph}",
    setup = data <- dag_simulate(dag, 10000), ours = dag_effects(dag, data, x, y, model = "linear"),
    peers = alist("lm.fit() for each node on the way" = regress_on_paths(dag, data, x, y))
  ))
)

undirected <- for_each(
  data.frame(p = c(10, 100, 1000)),
  setup = {
    model <- gaussian_model(p, 2 * p + 50)
    fit <- ggm_fit(model$data, model$graph)
    graph <- igraph::as.igraph(fit)
    nodes <- node_table(fit)$node[order(-node_table(fit)$degree)]
  },
  # The peer only lists the paths, and is told how long they may be.
  job(
    "ggm_explain, p = {p}",
    setup = longest <- max(lengths(strsplit(ggm_explain(fit, nodes[1], nodes[2])$path, " -- ")), 2),
    ours = ggm_explain(fit, nodes[1], nodes[2]),
    peers = alist("igraph::all_simple_paths" = {
      igraph::all_simple_paths(graph, nodes[1], nodes[2], cutoff = longest - 1)
    })
  )
)

list(headlines, inputs, outputs, queries, undirected)
