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
