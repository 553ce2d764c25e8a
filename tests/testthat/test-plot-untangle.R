# How many edges of a drawn DAG enter the box of a third node. Each is followed in 2,000 steps.
edges_through_nodes <- function(dag, layout = NULL) {
  withr::local_pdf(NULL, width = 7, height = 5)
  drawn <- NULL
  keep <- function(edges, curves, boxes) drawn <<- list(edges, curves, boxes)
  where <- asNamespace("condep")
  suppressMessages(
    trace("draw_edges", bquote(.(keep)(edges, curves, boxes)), print = FALSE, where = where)
  )
  withr::defer(suppressMessages(untrace("draw_edges", where = where)))
  plot(dag, layout = layout)
  path <- sample_curves(drawn[[2]], points = 2000)
  boxes <- drawn[[3]]
  sum(vapply(seq_along(boxes$x), function(node) {
    inside <- abs(path$x - boxes$x[node]) < boxes$half_width[node] &
      abs(path$y - boxes$y[node]) < boxes$half_height[node]
    sum(rowSums(inside) > 0 & drawn[[1]]$from != node & drawn[[1]]$to != node)
  }, 0))
}

# Shrier and Platt (2008), BMC Medical Research Methodology 8, 70.
warm_up <- function() {
  as_dag(c(
    "Coach -> {TeamMotivation FitnessLevel}", "TeamMotivation -> {WarmUpExercises PreviousInjury}",
    "Genetics -> {FitnessLevel NeuromuscularFatigue ConnectiveTissueDisorder}",
    "FitnessLevel -> {PreGameProprioception NeuromuscularFatigue}",
    "ConnectiveTissueDisorder -> {NeuromuscularFatigue TissueWeakness}",
    "PreGameProprioception -> WarmUpExercises -> IntraGameProprioception -> Injury",
    "ContactSport -> {PreviousInjury IntraGameProprioception}", "TissueWeakness -> Injury",
    "NeuromuscularFatigue -> {IntraGameProprioception Injury}"
  ))
}

test_that("Shrier and Platt's diagram can be read at 7 by 5 inches", {
  expect_identical(edges_through_nodes(warm_up()), 0)
  text <- drawn_text(plot(warm_up()), 7, 5)
  expect_identical(paste(text$text, collapse = ""), paste(warm_up()$nodes, collapse = ""))
  expect_match(text$text, "^[A-Z]")
  expect_gte(min(text$size), 8)
})

test_that("no edge of a random diagram passes through a node, in any layout", {
  withr::local_seed(1)
  for (size in c(12, 18, 25)) {
    names <- paste0(rep_len(warm_up()$nodes, size), seq_len(size))
    edges <- random_edges(size, 2 * size)
    dag <- as_dag(c(names, paste(names[edges$from], "->", names[edges$to])))
    for (layout in list("layered", "circle", matrix(runif(2 * size), size))) {
      expect_identical(edges_through_nodes(dag, layout), 0)
    }
  }
})

test_that("nor of dagitty's published diagrams", {
  skip_if_not_installed("dagitty")
  for (name in c("Shrier", "Polzer", "Acid", "Thoemmes", "Kampen")) {
    dag <- as_dag(dagitty::getExample(name))
    expect_identical(edges_through_nodes(dag), 0)
    expect_identical(edges_through_nodes(dag, "layered"), 0)
  }
})

test_that("arrows still all point one way", {
  withr::local_pdf(NULL, width = 7, height = 5)
  dag <- warm_up()
  xy <- plot(dag)
  steps <- xy[dag$to, ] - xy[dag$from, ]
  expect_true(all(steps[, "y"] < 0) || all(steps[, "x"] > 0))
})
