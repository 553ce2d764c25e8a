test_that("up to five nodes, the score is the best of all DAGs", {
  withr::local_seed(1)
  dags <- every_dag(5)
  expect_identical(nrow(dags), 29281L)
  for (rows in c(25, 60, 200, 1000)) {
    data <- linear_sample(5, rows, degree = 3)
    dag <- dag_learn(cor(data), n = rows, gamma = 1)
    best <- min(dag_scores(dags, linear_family(data, 1)))
    expect_equal(dag$learned$score, best, tolerance = 1e-6)
    expect_equal(member_score(dag, linear_family(data, 1)), best, tolerance = 1e-6)
  }
  for (levels in 2:4) {
    data <- cut_columns(linear_sample(5, 3000, degree = 3), levels = levels)
    dag <- dag_learn(data, gamma = 1)
    expect_equal(dag$learned$score, min(dag_scores(dags, table_family(data, 1))))
  }
})

test_that("the search over orders reports its diagram's score, no worse than the truth's", {
  withr::local_seed(2)
  for (degree in c(2, 5)) {
    data <- linear_sample(25, 400, degree)
    family <- linear_family(data, 0.75)
    dag <- dag_learn(cor(data), n = 400, gamma = 0.75)
    expect_equal(dag$learned$score, member_score(dag, family), tolerance = 1e-6)
    expect_lte(dag$learned$score, member_score(as_dag(attr(data, "parents")), family) + 1e-3)
  }
  data <- cut_columns(linear_sample(15, 6000))
  dag <- dag_learn(data, gamma = 1)
  expect_equal(dag$learned$score, member_score(dag, table_family(data, 1)))
})

test_that("a category among numbers is scored as the regression of its indicators", {
  withr::local_seed(3)
  n <- 4000
  data <- data.frame(group = sample(letters[1:3], n, TRUE), x = rnorm(n))
  data$y <- (data$group == "b") + data$x + rnorm(n)
  dag <- dag_learn(data, cor = "pearson")
  expect_identical(edges_of(dag), c("group -> y", "x -> y"))
  indicators <- outer(data$group, names(sort(table(data$group)))[1:2], "==")
  deviance <- n * log((1 - summary(lm(y ~ group + x, data))$r.squared) * det(cor(indicators)))
  expect_equal(dag$learned$score, deviance + 3 * log(n) + 1.5 * log(2), tolerance = 1e-3)
})

test_that("many rows give the true class: numbers, skewed numbers, a matrix and wide data", {
  withr::local_seed(4)
  data <- linear_sample(30, 5000)
  truth <- learned_marks(dag_cpdag(attr(data, "parents")))
  expect_identical(learned_marks(dag_learn(data)), truth)
  expect_identical(learned_marks(dag_learn(exp(2 * data))), truth)
  expect_identical(learned_marks(dag_learn(cov(data), n = 5000)), truth)

  wide <- matrix(rnorm(60 * 300), 60)
  wide[, 3] <- wide[, 1] + wide[, 2] + 0.3 * wide[, 3]
  edges <- edges_of(dag_learn(wide))
  expect_true(all(c("V1 -> V3", "V2 -> V3") %in% edges))
  expect_lte(length(edges), 4)
})

test_that("holes leave the true class, in numbers, categories and a mix", {
  withr::local_seed(5)
  holed_copy <- function(data) list2DF(lapply(data, with_holes, 0.15))
  truth <- c("a -> c", "b -> c", "c -> d", "d -> e")
  categories <- collider_categories(4000)
  expect_identical(edges_of(dag_learn(categories)), truth)
  holed <- holed_copy(categories)
  dag <- dag_learn(holed)
  expect_identical(edges_of(dag), truth)
  expect_equal(dag$learned$n, sum(rowSums(!is.na(holed)) > 0))
  expect_equal(dag_learn(holed, missing = "complete")$learned$n, sum(complete.cases(holed)))

  numbers <- dag_simulate(paste(truth, "[beta=0.8]"), 4000)
  expect_identical(edges_of(dag_learn(holed_copy(numbers[letters[1:5]]))), truth)
  mixed <- transform(categories, e = as.integer(d) %% 2 + rnorm(4000))
  expect_identical(edges_of(dag_learn(holed_copy(mixed))), truth)
})

test_that("pure noise gives hardly any edge", {
  withr::local_seed(6)
  noise <- list(
    function() matrix(rnorm(500 * 60), 500), function() matrix(rnorm(20 * 300), 20),
    function() matrix(rbinom(500 * 40, 1, 0.02), 500),
    function() as.data.frame(matrix(sample(letters[1:3], 50 * 20, TRUE), 50)),
    function() cut_columns(as.data.frame(matrix(rnorm(200 * 20), 200)), 1:10, levels = 5),
    function() as.data.frame(matrix(with_holes(sample(letters[1:3], 1500, TRUE), 0.4), 150))
  )
  for (make in noise) expect_lte(mean(replicate(8, length(dag_learn(make())$from))), 1.25)
})

test_that("with few cases, one true parent of a category brings no false ones", {
  withr::local_seed(8)
  false_edges <- replicate(10, {
    data <- replicate(10, sample(3, 100, TRUE))
    for (j in 2:6) data[, j] <- ifelse(runif(100) < 0.4, data[, j - 1], data[, j])
    dag <- dag_learn(as.data.frame(matrix(letters[data], 100)))
    sum(abs(dag$from - dag$to) > 1 | pmax(dag$from, dag$to) > 6)
  })
  expect_lte(mean(false_edges), 1)
})

test_that("the result depends on neither order, threads, seed nor memory", {
  withr::local_seed(7)
  numbers <- linear_sample(120, 100, degree = 4)
  categories <- cut_columns(linear_sample(20, 300, degree = 4))
  categories[cbind(1:40, 1:20)] <- NA
  for (data in list(numbers, categories, cut_columns(numbers[1:40], 1:20))) {
    seed <- .Random.seed
    dag <- dag_learn(data, threads = 1)
    expect_identical(.Random.seed, seed)
    expect_identical(dag_learn(data, threads = 2), dag)
    shuffled <- data[sample(nrow(data)), sample(ncol(data))]
    expect_equal(sum(learned_marks(dag_learn(shuffled)) != learned_marks(dag)), 0)
  }
  backwards <- learned_marks(dag_learn(stats::setNames(rev(numbers), names(numbers))))
  expect_equal(sum(backwards[120:1, 120:1] != learned_marks(dag_learn(numbers))), 0)

  control <- run_control(2)
  moments <- learning_data(numbers[1:40], NULL, "pearson", "em", NULL, control)$moments
  options <- dag_learn(numbers[1:40])$learned$options
  expect_identical(
    learn_cpp(moments, NULL, replace(options, "memory", 2e4), control),
    learn_cpp(moments, NULL, options, control)
  )
})

test_that("counts give the result of the rows written out, however large they are", {
  people <- as.data.frame(Titanic)
  people <- people[rep(seq_len(nrow(people)), people$Freq), 1:4]
  expect_equal(dag_learn(Titanic)$learned$score, dag_learn(people)$learned$score)
  expect_identical(edges_of(dag_learn(Titanic)), edges_of(dag_learn(people)))
  expect_identical(edges_of(dag_learn(UCBAdmissions)), c("Admit -- Dept", "Gender -- Dept"))

  chain <- expand.grid(a = c(TRUE, FALSE), b = c(TRUE, FALSE), c = c(TRUE, FALSE))
  chain$cases <- with(chain, 1e8 * (1 + 3 * (a == b)) * (1 + 2 * (b != c)))
  expect_identical(edges_of(dag_learn(dep_data(chain, counts = "cases"))), c("a -- b", "b -- c"))

  withr::local_seed(8)
  mixed <- cut_columns(linear_sample(8, 60), 1:3)
  counts <- sample(1:5, 60, TRUE)
  expect_equal(
    dag_learn(dep_data(cbind(mixed, counts), counts = "counts"))$learned$score,
    dag_learn(dep_data(mixed[rep(1:60, counts), ]))$learned$score
  )
})

test_that("given columns and time take out the edges that they explain", {
  withr::local_seed(9)
  site <- rep(1:40, each = 15)
  data <- data.frame(replicate(6, 2 * rnorm(40)[site] + rnorm(600)), site = factor(site))
  data$y <- data$X1 + rnorm(600)
  expect_gt(length(dag_learn(dep_data(data[-7]))$from), 3)
  expect_identical(edges_of(dag_learn(data, given = "site")), "X1 -- y")
  expect_error(dag_learn(dep_data(data, cluster = "site")), class = "condep_error_role_refused")
  categories <- collider_categories(2000)[c("c", "d", "e")]
  expect_length(dag_learn(categories, given = "d")$from, 0)

  walks <- apply(matrix(rnorm(500 * 6), 500), 2, cumsum)
  walks[, 2] <- walks[, 1] + rnorm(500)
  expect_error(dag_learn(walks), class = "condep_error_undeclared_time")
  dag <- dag_learn(dep_data(walks, time = TRUE))
  expect_identical(edges_of(dag), "V1 -- V2")
  expect_identical(lag_table(dag), lag_table(ggm_select(dep_data(walks, time = TRUE))))
  expect_error(lag_table(dag_learn(swiss)), class = "condep_error_no_time")

  runs <- as.data.frame(replicate(4, letters[cumsum(runif(600) < 0.05) %% 3 + 1]))
  expect_gt(length(dag_learn(dep_data(runs))$from), 1)
  expect_length(dag_learn(dep_data(runs, time = TRUE))$from, 0)
})

test_that("weights undo a selection of the rows, and make no edges of their own", {
  withr::local_seed(11)
  data <- as.data.frame(matrix(rnorm(8000 * 5), 8000))
  chance <- ifelse(data$V1 * data$V2 > 0, 0.8, 0.1)
  data <- cbind(data, weight = 1 / chance)[runif(8000) < chance, ]
  expect_identical(edges_of(dag_learn(data[1:5])), "V1 -- V2")
  expect_length(dag_learn(dep_data(data, weights = "weight"))$from, 0)
})

test_that("a category may follow from another, but no column may be a copy", {
  withr::local_seed(10)
  town <- sample(1:6, 300, TRUE)
  data <- data.frame(town = letters[town], region = LETTERS[(town + 1) %/% 2], x = rnorm(300))
  expect_identical(edges_of(dag_learn(data)), "town -- region")
  expect_error(dag_learn(data, given = "town"), 'Column "region" is determined')
  for (table in list(data[1:2], data)) {
    copied <- cbind(table, code = paste0("t", 7 - town))
    expect_error(dag_learn(copied), '"town" and "code"', class = "condep_error_collinear_columns")
  }
  for (table in list(data[3], data)) {
    copied <- cbind(table, y = rnorm(300), z = exp(data$x))
    expect_error(dag_learn(copied), '"x" and "z"', class = "condep_error_collinear_columns")
  }
})

test_that("bad input is refused by its cause", {
  refused <- function(class, ...) {
    expect_error(dag_learn(...), class = paste0("condep_error_", class))
  }
  refused("missing_n", cor(swiss))
  refused("needs_rows", cor(swiss), n = 47, given = "Catholic")
  refused("conflicting_n", swiss, n = 5)
  refused("too_few_columns", swiss[1])
  refused("argument", swiss, gamma = -1)
  refused("argument", swiss, restarts = 0.5)
  refused("category", iris, cor = "polychoric")
  refused("constant_column", cbind(iris, same = "a"))
  refused("constant_column", data.frame(iris[5], same = TRUE))
  refused("empty_column", data.frame(iris[5], none = NA))
  refused("limit", data.frame(x = 1:1004 %% 7, code = paste0("c", 1:251)))
})

test_that("a learned diagram says what it rests on, until it is edited", {
  dag <- dag_learn(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
  expect_snapshot({
    dag
    dag_learn(dep_data(iris), keep_edges = "Species -> Petal.Length")
    dag_learn(dep_data(airquality[1:4], time = TRUE))
  })
  expect_output(print(as_dag(dag, exposure = "Class")), "no hidden common cause")
  expect_null(dag_edit(dag, drop = "Age -> Class")[["learned"]])
})

test_that("a learned diagram shares no memory with its data", {
  skip_if_not_installed("data.table")
  data <- as.data.frame(lapply(swiss, `+`, 0))
  dag <- dag_learn(data)
  before <- unserialize(serialize(dag, NULL))
  data.table::setorderv(data.table::setDT(data), "Catholic")
  expect_identical(dag, before)
})
