# Graphs with categories. bench/studies/mixed-graphs.R counts the wrong edges, at more sizes.

list(
  job(
    "mgm_select of 20 mixed columns, 4,000 rows", x <- mixed_model(twenty_mixed, 4000)$data,
    mgm_select(x), alist(`mgm::mgm` = mgm_adjacency(x)), target = 50
  ),
  for_each(
    data.frame(n = c(300, 4000)),
    job(
      "mgm_select of 30 two-level columns, {n} rows", x <- mixed_model(rep(2, 30), n)$data,
      mgm_select(x), alist(`IsingFit::IsingFit` = ising_adjacency(x)), target = 5
    )
  ),
  job(
    "mgm_select of 200 mixed columns, 10,000 rows, two threads",
    x <- mixed_model(rep(twenty_mixed, 10), 10000, sweeps = 5)$data,
    mgm_select(x), alist(`one thread` = mgm_select(x, threads = 1)), target = 1.5, threads = 2
  )
)
