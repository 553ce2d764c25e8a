# Directed graphs, and paths in undirected ones. Peers get their graphs ready-made, and ciflyr also
# gets its nodes as numbers, while condep looks up names in every call. A peer is left out at the
# sizes where it takes over a minute. caugi needs R 4.3.

# A job on each of `graphs`: "random 100", "deep 1000" or the name of a network. Its code can use
# `table`, `dag`, `text`, a cause `x` and its effect `y`, and the graph as each peer holds it.
dag_jobs <- function(what, graphs, ours, peers = list(), setup = NULL, agree = NULL, target = 2) {
  code <- list(ours = substitute(ours), setup = substitute(setup), agree = substitute(agree))
  graphs <- graphs[grepl(" ", graphs) | file.exists(network_file(graphs))]
  lapply(graphs, function(graph) {
    words <- strsplit(graph, " ")[[1]]
    setup <- bquote({
      table <- dag_table(.(words[1]), .(as.numeric(words[2])))
      dag <- as_dag(table)
      text <- dag_format(dag)
      ends <- cause_and_effect(dag)
      x <- ends[1]
      y <- ends[2]
      delayedAssign("dagitty", dagitty::dagitty(text))
      delayedAssign("network", bnlearn::model2network(dag_format(dag, "bnlearn")))
      .(code$setup)
    })
    do.call(job, list(paste0(what, ", ", graph), setup, code$ours, peers, target, code$agree))
  })
}

networks <- c(
  "asia", "sachs", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "pathfinder",
  "andes", "diabetes", "pigs", "link", "munin"
)
made <- function(...) paste(rep(c("random", "deep"), each = ...length()), c(...))
every_graph <- c(made(100, 1000, 10000), networks)
usual <- paste("random", c(10, 100, 1000))

separation_peers <- alist(
  "ciflyr::reach" = for (i in 1:500) {
    match(cifly$y[i], ciflyr::reach(cifly$graph, cifly$sets[[i]], cifly$rules))
  },
  "caugi::d_separated" = for (i in 1:500) caugi::d_separated(caugi, xs[i], ys[i], given[[i]])
)[c(TRUE, getRversion() >= "4.3")]

separation_jobs <- function(what, ours, target) {
  eval(bquote(dag_jobs(
    what, every_graph, .(substitute(ours)), separation_peers,
    setup = {
      questions <- dag_questions(dag, 500)
      xs <- questions$x
      ys <- questions$y
      given <- questions$given
      delayedAssign("caugi", as_caugi(dag))
      delayedAssign("cifly", as_cifly(dag, questions))
    },
    agree = identical(d_separated_each(dag, xs, ys, given), cifly_verdicts(cifly)), target = target
  )))
}

headlines <- c(
  separation_jobs(
    "headline: 500 calls of d_separated",
    for (i in 1:500) d_separated(dag, xs[i], ys[i], given[[i]]), 2
  ),
  separation_jobs("headline: d_separated_each of 500", d_separated_each(dag, xs, ys, given), 10),
  dag_jobs(
    "headline: as_dag of text", every_graph, as_dag(text),
    alist("dagitty::dagitty" = dagitty::dagitty(text)),
    target = 50
  ),
  dag_jobs(
    "headline: as_dag of text with positions", c("asia", "random 100", "munin"), as_dag(text),
    alist("dagitty::dagitty" = dagitty::dagitty(text)),
    setup = text <- dag_format(with_positions(dag)), target = 50
  ),
  dag_jobs(
    "headline: dag_adjust", c(made(100, 1000), networks), dag_adjust(dag, x, y),
    alist("dagitty::adjustmentSets" = dagitty::adjustmentSets(dagitty, x, y, max.results = 100)),
    agree = length(ours) == length(peer), target = 50
  ),
  # dagitty lists every minimal separator of a pair, and has no way to ask for one.
  dag_jobs(
    "headline: dag_implied", networks[1:5], dag_implied(dag),
    alist("dagitty::implied" = dagitty::impliedConditionalIndependencies(dagitty)),
    target = 50
  ),
  dag_jobs(
    "headline: dag_effects of 1,000 rows", c("random 10", "alarm", "random 100"),
    dag_effects(dag, data, x, y), alist("lavaan::sem" = lavaan::sem(model, data)),
    setup = {
      data <- dag_simulate(dag, 1000)
      model <- lavaan_effect_model(dag, x, y)
    },
    agree = all.equal(ours$estimate[2], lavaan::coef(peer, "user")[["total"]], tolerance = 1e-4),
    target = 20
  )
)

inputs <- c(
  dag_jobs(
    "as_dag of a table", usual, as_dag(table),
    alist("bnlearn::arcs" = bnlearn::`arcs<-`(bnlearn::empty.graph(dag$nodes), value = arcs)),
    setup = arcs <- as.matrix(table[table$to != "", ])
  ),
  dag_jobs(
    "as_dag of a matrix", usual, as_dag(adjacency),
    alist("bnlearn::amat" = bnlearn::`amat<-`(bnlearn::empty.graph(dag$nodes), value = adjacency)),
    setup = adjacency <- igraph::as_adjacency_matrix(igraph::as.igraph(dag), sparse = FALSE)
  ),
  dag_jobs(
    "as_dag of an igraph", usual, as_dag(graph), alist("bnlearn::as.bn" = bnlearn::as.bn(graph)),
    setup = graph <- igraph::as.igraph(dag)
  ),
  dag_jobs(
    "as_dag of a model string", usual, as_dag(string),
    alist("bnlearn::model2network" = bnlearn::model2network(string)),
    setup = string <- dag_format(dag, "bnlearn")
  ),
  dag_jobs(
    "as_dag of lavaan syntax", usual[1:2], as_dag(model),
    alist("dagitty::lavaanToGraph" = dagitty::lavaanToGraph(lavaan::lavaanify(model))),
    setup = model <- dag_format(dag, "lavaan")
  ),
  dag_jobs(
    "as_dag of formulas", usual, as_dag(formulas),
    setup = formulas <- lapply(strsplit(dag_format(dag, "lavaan"), "\n")[[1]], function(line) {
      stats::as.formula(sub("~~.*", "~ 1", line))
    })
  ),
  dag_jobs("as_dag of a bn", usual, as_dag(network)),
  dag_jobs(
    "dag_write and dag_read", usual, dag_read(c(file, dag_write(dag, file))[[1]]),
    setup = file <- tempfile()
  ),
  dag_jobs(
    "dag_format", usual, dag_format(dag),
    alist("dagitty::convert" = dagitty::convert(dagitty, "dagitty.old"))
  ),
  dag_jobs(
    "edge_table of a DAG", usual, edge_table(dag), alist("dagitty::edges" = dagitty::edges(dagitty))
  ),
  dag_jobs("node_table of a DAG", usual, node_table(dag)),
  dag_jobs(
    "as.igraph of a DAG", usual, igraph::as.igraph(dag),
    alist("bnlearn::as.igraph" = bnlearn::as.igraph(network))
  )
)

queries <- c(
  dag_jobs(
    "dag_explain", c("asia", "alarm"), dag_explain(dag, x, y),
    alist("dagitty::paths" = dagitty::paths(dagitty, x, y))
  ),
  dag_jobs("dag_explain", made(100, 1000, 10000), dag_explain(dag, x, y)),
  dag_jobs("dag_separators", made(100, 1000, 10000), dag_separators(dag, x, far), setup = {
    far <- sample(setdiff(dag$nodes, c(x, dag_relatives(dag, x, "blanket"))), 1)
  }),
  dag_jobs("dag_adjust", made(10000), dag_adjust(dag, x, y)),
  dag_jobs("dag_implied", c(made(100, 1000), "munin"), dag_implied(dag)),
  dag_jobs(
    "dag_valid_adjustment", usual, dag_valid_adjustment(dag, x, y, parents),
    alist("dagitty::isAdjustmentSet" = dagitty::isAdjustmentSet(dagitty, parents, x, y)),
    setup = parents <- dag_relatives(dag, x, "parents"), agree = ours[[1]] == peer
  ),
  dag_jobs(
    "dag_relatives", usual, dag_relatives(dag, y, "ancestors"),
    alist("bnlearn::ancestors" = bnlearn::ancestors(network, y)),
    agree = setequal(ours, peer)
  ),
  dag_jobs("dag_moral", usual, dag_moral(dag), alist("bnlearn::moral" = bnlearn::moral(network))),
  dag_jobs("dag_cpdag", usual, dag_cpdag(dag), alist("bnlearn::cpdag" = bnlearn::cpdag(network))),
  dag_jobs(
    "dag_equivalent", usual, dag_equivalent(dag, dag),
    alist("bnlearn::shd" = bnlearn::shd(network, network))
  ),
  dag_jobs(
    "dag_alternatives", usual[1:2], dag_alternatives(dag),
    alist("dagitty::equivalentDAGs" = dagitty::equivalentDAGs(dagitty))
  ),
  dag_jobs(
    "dag_simulate of 2,000 rows", usual[1:2], dag_simulate(dag, 2000),
    alist("dagitty::simulateSEM" = dagitty::simulateSEM(dagitty, N = 2000, standardized = FALSE))
  ),
  dag_jobs(
    "dag_effects of 10,000 rows", "deep 1000", dag_effects(dag, data, x, y),
    setup = data <- dag_simulate(dag, 10000)
  ),
  dag_jobs("print of a DAG", usual, print(dag)),
  dag_jobs("print of an explanation", usual, print(why), setup = why <- dag_explain(dag, x, y)),
  dag_jobs("plot of a DAG", usual, plot(dag)),
  dag_jobs("plot of an explanation", usual, plot(why), setup = why <- dag_explain(dag, x, y))
)

undirected_jobs <- function(p) {
  setup <- bquote({
    model <- gaussian_model(.(p), 2 * .(p) + 50)
    fit <- ggm_fit(model$data, model$graph)
    graph <- igraph::as.igraph(fit)
    nodes <- node_table(fit)$node[order(-node_table(fit)$degree)]
  })
  list(
    do.call(job, list(
      paste("ggm_separated, p =", p), setup,
      quote(ggm_separated(fit, nodes[1], nodes[2], nodes[3])),
      alist("igraph::distances" = {
        is.infinite(igraph::distances(igraph::delete_vertices(graph, nodes[3]), nodes[1], nodes[2]))
      }),
      agree = quote(ours == peer[[1]])
    )),
    do.call(job, list(
      paste("ggm_explain, p =", p), setup, quote(ggm_explain(fit, nodes[1], nodes[2]))
    ))
  )
}

c(headlines, inputs, queries, do.call(c, lapply(c(10, 100, 1000), undirected_jobs)))
