# Learning a diagram. bench/studies/dag-learn.R counts the errors of the same methods.

default_pc <- function(x) {
  pcalg::pc(list(C = stats::cor(x), n = nrow(x)), pcalg::gaussCItest, 0.01, names(x))
}

list(
  for_each(
    data.frame(p = 200, n = 1000),
    setup = x <- known_dag("normal", "sparse", p, n)$data,
    job(
      "dag_learn, {n} x {p} numbers", NULL, dag_learn(x),
      alist(`pcalg::ges` = learners$ges(x), `bnlearn::tabu` = learners$tabu(x)),
      target = 20
    )
  ),
  for_each(
    data.frame(shape = c("sparse", "dense", "sparse"), p = c(10, 25, 200), n = 1000),
    job(
      "dag_learn beside pc, {n} x {p} numbers, {shape}", x <- known_dag("normal", shape, p, n)$data,
      dag_learn(x), alist(`pcalg::pc` = default_pc(x)),
      target = 1
    )
  ),
  for_each(
    data.frame(n = c(500, 20000)),
    job(
      "dag_learn, {n} x 37 categories", x <- known_dag("categories", "alarm", NA, n)$data,
      dag_learn(x), alist(`bnlearn::tabu` = learners$tabu(x))
    )
  ),
  job(
    "dag_learn, 5,000 x 30 mixed", x <- known_dag("mixed_ordered", "sparse", 30, 5000)$data,
    dag_learn(x), alist(`bnlearn::tabu` = learners$tabu(x))
  ),
  job(
    "dag_learn, 1,000 x 1,000 numbers, two threads",
    x <- known_dag("normal", "sparse", 1000, 1000)$data,
    dag_learn(x), alist(`one thread` = dag_learn(x, threads = 1)),
    target = 1.6, threads = 2
  ),
  job(
    "dag_bootstrap, 1,000 x 30 numbers, two threads",
    dag <- dag_learn(known_dag("normal", "sparse", 30, 1000)$data),
    dag_bootstrap(dag, 100), alist(`one thread` = dag_bootstrap(dag, 100, threads = 1)),
    target = 1.6, threads = 2
  )
)
