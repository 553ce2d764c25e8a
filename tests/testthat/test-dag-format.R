awkward_names <- c(
  "Q 1", "2nd", "a-b", "{x}", "<b>", "dag", "node", "say \"hi\"", "back\\slash", "end\\", "\\\"",
  "\\\\", "two\nlines", "a -> b", "x ~ y", "#1", " padded ", "&amp;", "NA", "\u8996\u8074",
  "\u201cq\u201d"
)

awkward_dag <- function() {
  size <- length(awkward_names)
  graph <- igraph::make_graph(c(rbind(1:(size - 2), 2:(size - 1)), 1, 2), n = size)
  igraph::vertex_attr(graph) <- list(
    name = awkward_names, latent = 1:size == 3, exposure = 1:size == 1, selected = 1:size == 5,
    x = (1:size) / 3, y = -(1:size) * 1e-7, label = c("a \"label\"\\", rep(NA, size - 1))
  )
  igraph::edge_attr(graph) <- list(
    type = rep(c("->", "<->"), c(size - 2, 1)), beta = c(pi, -1e-20, rep(NA, size - 3))
  )
  as_dag(graph)
}

test_that("dagitty text and DOT read back to the same graph, with any names", {
  drawn <- as_dag('bb="0,-1,2,3"; a -> b [pos="1,2"]')
  for (dag in list(awkward_dag(), drawn, as_dag("dag {}"))) {
    for (format in c("dagitty", "dot")) {
      file <- withr::local_tempfile()
      suppressWarnings(dag_write(dag, file, format), "condep_warning_format")
      expect_equal(dag_read(file), dag, tolerance = 1e-15)
    }
  }
})

test_that("dagitty reads what is written for it", {
  skip_if_not_installed("dagitty")
  dag <- as_dag('"Q 1" [exposure,pos="1,2"]; "Q 1" -> "a\\"b" [beta=1e-5]; a-b <-> "Q 1"')
  peer <- dagitty::dagitty(dag_format(dag))
  expect_setequal(names(peer), dag$nodes)
  expect_equal(dag_contents(as_dag(peer)), dag_contents(dag))
})

test_that("Graphviz draws the same names and edges", {
  skip_if_not(nzchar(Sys.which("dot")))
  skip_if_not_installed("jsonlite")
  dag <- awkward_dag()
  dag$label[] <- NA
  file <- withr::local_tempfile(fileext = ".gv")
  dag_write(dag, file)
  json <- system2("dot", c("-Tjson", shQuote(file)), stdout = TRUE)
  drawn <- jsonlite::fromJSON(as_utf8(json), simplifyVector = FALSE)
  texts <- vapply(drawn$objects, function(node) {
    paste(unlist(lapply(node[["_ldraw_"]], `[[`, "text")), collapse = "\n")
  }, "")
  expect_equal(texts, dag$nodes)
  edges <- vapply(drawn$edges, function(edge) paste(edge$tail, edge$head, !is.null(edge$dir)), "")
  expect_setequal(edges, paste(dag$from - 1, dag$to - 1, dag$type == "<->"))
})

test_that("a model string reads back, or says what it cannot hold", {
  dag <- as_dag('"Q 1" -> {a-b "{x}" "x ~ y"}; a-b -> "{x}"; "#1"; "\\"q" -> "\u8996"')
  expect_equal(dag_contents(as_dag(dag_format(dag, "bnlearn"))), dag_contents(dag))
  expect_error(dag_format("a <-> b", "bnlearn"), "bidirected", class = "condep_error_format")
  expect_error(dag_format('"a:b"', "bnlearn"), "a:b", class = "condep_error_format")
  expect_warning(dag_format("a [latent]; a -> b [beta=1]", "bnlearn"), "latent and coefficients")
})

test_that("lavaan syntax reads back, or says what it cannot hold", {
  skip_if_not_installed("lavaan")
  dag <- as_dag(c(
    "{f g h} [latent]; f -> {a b} [beta=-0.25]; x -> {f g}; x -> a [beta=1e-7]", "a <-> b; q"
  ))
  expect_equal(dag_contents(as_dag(dag_format(dag, "lavaan"))), dag_contents(dag))
  expect_error(dag_format('"Q 1" -> b', "lavaan"), "Q 1", class = "condep_error_format")
  expect_warning(dag_format("a [exposure]; a -> b", "lavaan"), "exposure")
})

test_that("a file is read with a byte-order mark and Windows line ends, but only in UTF-8", {
  file <- withr::local_tempfile()
  for (text in c("dag {\r\na -> b\r\n}\r\n", "[a]\r\n[b|a]\r\n")) {
    writeBin(charToRaw(paste0("\ufeff", text)), file)
    expect_equal(edges_of(dag_read(file)), "a -> b")
  }
  writeBin(as.raw(c(0x61, 0x0a, 0x63, 0xe9, 0x0a)), file)
  expect_error(dag_read(file), "Line 2", class = "condep_error_encoding")
  expect_error(dag_read(tempdir()), class = "condep_error_file")
  expect_error(dag_write("a -> b", file.path(file, "no", "folder")), class = "condep_error_file")
})

# A diagram on `names` with random edges, roles and numbers of very different sizes.
random_diagram <- function(names, drawn = TRUE) {
  size <- length(names)
  pairs <- utils::combn(size, 2)
  pairs <- pairs[, sample(ncol(pairs), sample(size + 2, 1)), drop = FALSE]
  numbers <- function(count) rnorm(count) * 10^sample(c(-2, -17, if (drawn) c(0, 22)), count, TRUE)
  some <- function(values) replace(values, runif(length(values)) < 0.7, NA)
  graph <- igraph::make_graph(c(pairs), n = size)
  igraph::edge_attr(graph) <- list(
    type = sample(c("->", "->", "->", "<->"), ncol(pairs), TRUE), beta = some(numbers(ncol(pairs)))
  )
  igraph::vertex_attr(graph) <- c(
    list(name = names, latent = seq_len(size) %in% sample(size, sample(0:3, 1))),
    if (drawn) {
      list(
        exposure = runif(size) < 0.2, adjusted = runif(size) < 0.2, x = numbers(size),
        y = numbers(size), label = some(paste(rev(names), "!"))
      )
    }
  )
  as_dag(graph)
}

test_that("random diagrams mean the same to dagitty", {
  skip_if_not_installed("dagitty")
  withr::local_seed(1)
  names <- setdiff(awkward_names, beyond_dagitty(awkward_dag()))
  for (i in 1:25) {
    dag <- random_diagram(sample(c(names, "edge", "bb", "Graph", "1e5"), 6))
    peer <- dagitty::dagitty(dag_format(dag))
    expect_setequal(names(peer), dag$nodes)
    expect_setequal(as.character(dagitty::latents(peer)), dag$nodes[dag$latent])
    back <- dag_contents(as_dag(peer))
    contents <- dag_contents(dag)
    # dagitty keeps three decimals of a position.
    places <- c("x", "y")
    moved <- abs(back$nodes[places] - contents$nodes[places])
    expect_lt(max(moved / (1 + abs(back$nodes[places]))), 1e-3)
    back$nodes[places] <- contents$nodes[places]
    expect_equal(back, contents)
  }
})

test_that("what dagitty would misread is not written for it", {
  expect_match(dag_format('a [pos="6e-17,1e22"]'), "0.00000000000000006,10000000000000000000000")
  for (name in c("node", "graph", "constructor", "end\\", "two\nlines")) {
    dag <- as_dag(data.frame(from = name, to = "b"))
    expect_error(dag_format(dag), class = "condep_error_format")
    file <- withr::local_tempfile()
    expect_warning(dag_write(dag, file), "dagitty cannot", class = "condep_warning_format")
    expect_equal(dag_read(file), dag)
  }
  expect_error(dag_format('"a\\\nb"', "dot"), class = "condep_error_format")
})

test_that("random diagrams come back whole from Graphviz", {
  skip_if_not(nzchar(Sys.which("gvpr")))
  withr::local_seed(1)
  for (i in 1:25) {
    dag <- random_diagram(sample(c(awkward_names, strrep("long name ", 30), "a\\N"), 6))
    input <- withr::local_tempfile()
    dag_write(dag, input, "dot")
    back <- as_dag(system2("gvpr", c("-c", shQuote("BEG_G {}"), shQuote(input)), stdout = TRUE))
    expect_equal(dag_contents(back), dag_contents(dag))
  }
})

test_that("sem() fits a diagram and nothing more", {
  skip_if_not_installed("lavaan")
  withr::local_seed(1)
  for (text in c("a -> b; a -> c", "a -> c <- b")) {
    fit <- lavaan::sem(dag_format(text, "lavaan"), dag_simulate(text, 100))
    expect_equal(lavaan::fitMeasures(fit, "df")[[1]], 1)
  }
  chain <- dag_format("mpg -> wt <-> hp <-> qsec", "lavaan")
  expect_equal(lavaan::fitMeasures(lavaan::sem(chain, scale(mtcars)), "df")[[1]], 3)
  expect_equal(dag_format("f [latent]; f -> a; f -> b [beta=2]", "lavaan"), "f =~ 2*b + a")

  expect_refused(dag_format("efa -> y", "lavaan"), "format", "efa")
  names <- c("a", "b.1", "c_2", "group", "start", "level", "e1", "t1", "T")
  for (i in 1:40) {
    dag <- random_diagram(sample(names, 7), drawn = FALSE)
    text <- dag_format(dag, "lavaan")
    expect_equal(dag_contents(as_dag(text)), dag_contents(dag), info = text)
    fit <- suppressWarnings(lavaan::sem(text, do.fit = FALSE, check.start = FALSE))
    rows <- lavaan::parTable(fit)
    is_edge <- rows$op %in% c("~", "=~", "~~") & rows$lhs != rows$rhs & !rows$ustart %in% 0
    expect_equal(sum(is_edge), length(dag$from), info = text)
  }
})
