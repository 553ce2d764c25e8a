# Directed graphs, and paths in undirected ones. Peers get their graphs ready-made, and ciflyr also
# gets its nodes as numbers, while condep looks up names in every call.

# A job on the graph `on`: "random 100", "deep 1000" or the name of a network. Its setup can use
# `table`, `dag`, `text`, the cause `x` and the effect `y`.
dag_job <- function(what, on, ours, peers = list(), setup = NULL, ...) {
  words <- strsplit(on, " ")[[1]]
  if (length(words) == 1 && !file.exists(network_file(on))) {
    return(NULL)
  }
  code <- bquote({
    table <- dag_table(.(words[1]), .(as.numeric(words[2])))
    dag <- as_dag(table)
    text <- dag_format(dag)
    ends <- cause_and_effect(dag)
    x <- ends[1]
    y <- ends[2]
    delayedAssign("dagitty", dagitty::dagitty(text))
    delayedAssign("network", bnlearn::model2network(dag_format(dag, "bnlearn")))
    delayedAssign("caugi", as_caugi(dag))
    .(substitute(setup))
  })
  eval(bquote(job(.(paste0(what, ", ", on)), .(code), .(substitute(ours)), peers, ...)))
}

each <- function(graphs, make) lapply(graphs, make)

sized <- function(sizes) paste(rep(c("random", "deep"), each = length(sizes)), sizes)
networks <- c(
  "asia", "sachs", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "pathfinder",
  "andes", "diabetes", "pigs", "link", "munin"
)
every_size <- c(sized(c(100, 1000, 10000)), networks)
usual_sizes <- paste("random", c(10, 100, 1000))

separation_peers <- alist(
  "caugi::d_separated" = ask_each(function(i) caugi::d_separated(caugi, q$x[i], q$y[i], q$given[[i]])),
  "ciflyr::reach" = ask_each(function(i) !cifly$y[i] %in% ciflyr::reach(cifly$graph, cifly$sets[[i]], cifly$rules))
)

separation_setup <- quote({
  q <- dag_questions(dag, 500)
  ask_each <- function(ask) vapply(seq_len(500), ask, NA)
  delayedAssign("cifly", as_cifly(dag, q))
})

separation_job <- function(what, on, ours, target) {
  eval(bquote(dag_job(
    what, on, .(substitute(ours)), separation_peers, .(separation_setup),
    target = target, agree = identical(ours, peer)
  )))
}

headlines <- c(
  each(every_size, function(on) {
    separation_job(
      "headline: 500 calls of d_separated", on,
      ask_each(function(i) d_separated(dag, q$x[i], q$y[i], q$given[[i]])), 2
    )
  }),
  each(every_size, function(on) {
    separation_job(
      "headline: d_separated_each of 500", on, d_separated_each(dag, q$x, q$y, q$given), 10
    )
  }),
  each(c(sized(c(100, 1000)), networks), function(on) {
    dag_job(
      "headline: as_dag of text", on, as_dag(text),
      alist("dagitty::dagitty" = dagitty::dagitty(text)),
      target = 50, agree = setequal(ours$nodes, names(peer))
    )
  }),
  each(c(sized(c(100, 1000)), networks), function(on) {
    dag_job(
      "headline: dag_adjust", on, dag_adjust(dag, x, y),
      alist("dagitty::adjustmentSets" = dagitty::adjustmentSets(dagitty, x, y, max.results = 100)),
      target = 50, agree = length(ours) == length(peer)
    )
  }),
  each(networks[1:6], function(on) {
    dag_job(
      "headline: dag_implied", on, dag_implied(dag),
      alist("dagitty::implied" = dagitty::impliedConditionalIndependencies(dagitty, "basis.set")),
      target = 50
    )
  })
)
headlines
