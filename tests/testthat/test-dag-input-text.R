test_that("chains, groups and headers are read", {
  expect_equal(edges_of("a->b<-c<->d"), c("a -> b", "c -> b", "c <-> d"))
  expect_equal(
    edges_of("{a, b} -> {c -> {d}}"), c("c -> d", "a -> c", "a -> d", "b -> c", "b -> d")
  )
  expect_equal(edges_of("a -> b b <- a; a <-> b; b <-> a"), c("a -> b", "a <-> b"))
  for (header in c("dag", "DAG g", "strict Dag \"my graph\"", "digraph")) {
    expect_equal(edges_of(paste(header, "{ a -> b; }")), "a -> b")
  }
  expect_equal(edges_of("dag -> graph; strict -> mag"), c("dag -> graph", "strict -> mag"))
  expect_equal(edges_of("# ~ one\na -> b // two\n/* three */ c -> b"), c("a -> b", "c -> b"))
})

test_that("text from dagitty.net is read with any line ends and a byte-order mark", {
  lines <- c(
    "dag {", 'bb="0,0,1,1"', '"Vitamin D" [exposure,pos="-1.4,0.3"]', 'BMI [outcome,pos="1,1.6"]',
    'H.H.income [adjusted,pos="0,0"]', '"Vitamin D" -> BMI [pos="0.1,-0.2"]', "}"
  )
  dag <- as_dag(lines)
  expect_equal(dag$nodes, c("Vitamin D", "BMI", "H.H.income"))
  expect_equal(
    dag[c("x", "bend_y", "box")], list(x = c(-1.4, 1, 0), bend_y = -0.2, box = c(0, 0, 1, 1))
  )
  for (end in c("\r\n", "\r")) {
    expect_equal(as_dag(paste0("\ufeff", paste(lines, collapse = end))), dag)
  }
})

test_that("what dagitty misreads is read as meant", {
  expect_equal(edges_of("blood-pressure -> b-2->c"), c("blood-pressure -> b-2", "b-2 -> c"))
  expect_equal(as_dag("a -> b [beta=1e-3]")$beta, 1e-3)
  expect_equal(as_dag('a -> b [beta=-.5]; b -> c [beta="1E+2"]')$beta, c(-0.5, 100))
  expect_equal(as_dag("a -> {b c} [beta=0.5]")$beta, c(0.5, 0.5))
  expect_equal(as_dag("a [latent=false]; b [latent=TRUE]; {c d} [u]")$latent, 2:4)
})

test_that("Japanese names, wide spaces, arrows and curly quotes are read", {
  names <- japanese_names[1:2]
  expect_equal(as_dag(paste0(names[1], "\u3000->\u00a0", names[2]))$nodes, names)
  expect_equal(edges_of("\u201ca b\u201d\u2192c\u2190d"), c("a b -> c", "d -> c"))
  expect_error(as_dag("a\uff0d\uff1eb"), "column 2", class = "condep_error_syntax")
  expect_error(as_dag("a \u2013> b"), "column 3", class = "condep_error_syntax")
})

test_that("a syntax error gives the line and column", {
  place <- function(text) {
    error <- rlang::catch_cnd(as_dag(text), "condep_error_syntax")
    c(error$line, error$column)
  }
  expect_equal(place("a -> b\r\nc -> -> d"), c(2, 6))
  expect_equal(place(paste0("\ufeff", japanese_names[1], " -> ?")), c(1, 9))
  expect_equal(place("a -> b\nc -> \"d\n\"e f\" -> g"), c(2, 6))
  expect_equal(place("dag {\n a -> {b\n}"), c(1, 5))
  expect_equal(place("digraph { a [+b] }"), c(1, 14))
  expect_equal(place("a -> b }"), c(1, 8))
  expect_equal(place("a -> b [beta=big]"), c(1, 14))
  expect_equal(place("a [pos=\"1\"]"), c(1, 8))
  expect_equal(place("a -> \"\u3000 \""), c(1, 6))
  expect_equal(place("a -> \"\""), c(1, 6))
  expect_equal(place("\ufeff[a][b|a"), c(1, 4))
  expect_equal(place("[a][b|a]\n [c|]"), c(2, 2))
})

test_that("errors say what is wrong", {
  expect_snapshot(error = TRUE, {
    as_dag("dag { a -- b }")
    as_dag("pag { a -> b }")
    as_dag("smoking [exposre]")
    as_dag("a -> b, c")
    as_dag("a -> {x} + b")
    as_dag(" ")
    as_dag("model.dag")
  })
  for (type in c("mag", "PAG", "graph")) expect_error(as_dag(paste(type, "{ a }")), "only a `dag`")
  expect_error(as_dag("a -> b [beta=1]\na -> b [beta=2]"), "two different", class = "condep_error")
  expect_error(as_dag("# a -> b"), "empty")
  expect_error(as_dag(c("a", NA)), "Line 2", class = "condep_error_encoding")
})

test_that("likely slips that are valid text get a warning", {
  expect_warning(as_dag("smoking -> lung cancer"), "cancer", class = "condep_warning_stray_node")
  expect_warning(as_dag("blood pressure -> b"), "blood", class = "condep_warning_stray_node")
  expect_warning(as_dag("lung cancer [outcome]"), "lung", class = "condep_warning_stray_node")
  expect_warning(as_dag("a -> b [bta=1]"), "bta", class = "condep_warning_ignored_attribute")
  expect_silent(as_dag("dag { a b a -> b b -> c; d\ne }"))
})

test_that("deep nesting and huge groups are refused at once", {
  expect_equal(edges_of(paste0("a -> ", strrep("{", 100), "b", strrep("}", 100))), "a -> b")
  expect_error(as_dag(strrep("{", 1e6)), "nested", class = "condep_error_limit")
  group <- function(prefix) paste0("{", paste0(prefix, 1:10000, collapse = " "), "}")
  expect_error(as_dag(paste(group("a"), "->", group("b"))), class = "condep_error_limit")
})

test_that("a model string may have a byte-order mark, and its faults are located", {
  expect_equal(as_dag("\ufeff[b|z:a]\r\n [a]")$nodes, c("b", "a", "z"))
  for (entry in c("[b|]", "[b:a]", "[b|a|c]", "[ ]", "[b", "b", "[b|a[c]")) {
    error <- expect_error(as_dag(paste0("[a]\n  ", entry)), class = "condep_error_syntax")
    expect_equal(c(error$line, error$column), c(2, 3))
  }
})

test_that("what dagitty itself writes is read", {
  expect_equal(as_dag('dag { a -> b [beta="NA"] }'), as_dag("a -> b"))
  expect_equal(as_dag("pdag { a -> b }"), as_dag("a -> b"))
  expect_equal(as_dag('dag { graph [bb="0,0,1,1"] a -> b }'), as_dag('bb="0,0,1,1" a -> b'))
  expect_error(as_dag("pdag { a -> b @-> c }"), "column 15", class = "condep_error_syntax")
})

test_that("stored files keep the names that dagitty and Graphviz reserve", {
  dag <- as_dag('dag {\ngraph [exposure,pos="6e-17,1"]\nnode\ngraph -> node\n}')
  expect_equal(dag[c("nodes", "exposure")], list(nodes = c("graph", "node"), exposure = 1L))
  expect_equal(as_dag('digraph {\n  "a\\\nb" [label="a&#92;&#92;\nb"];\n}')$nodes, "a\\\nb")
})

test_that("formats that are not read are named", {
  expect_error(as_dag("X E @1,2\nY O @2,2\n\nX Y"), "old format", class = "condep_error_syntax")
  expect_error(as_dag("X E\nY O\nZ 1\n\nX Y\nZ X Y"), "old format")
  expect_error(as_dag("Graph Nodes:\nX1;X2\n\nGraph Edges:\n1. X1 --> X2"), "Tetrad")
  expect_error(as_dag('graph [ directed 1 node [ id 0 label "a" ] ]'), "GML")
})

test_that("DOT has subgraphs, lists, defaults, ports and continued names", {
  dot <- function(text) as_dag(paste("digraph {", text, "}"))
  expect_equal(edges_of(dot("a -> subgraph { b c }")), c("a -> b", "a -> c"))
  expect_equal(edges_of(dot("subgraph s { a, b -> c }")), c("a -> c", "b -> c"))
  expect_equal(dot("a; node [latent=true]; u; a; { node [latent=false] v } w")$latent, c(2, 4))
  expect_equal(dot('"lo\\\nng":p:n -> "a" + "b" -> <<i>c</i>>')$nodes, c("long", "ab", "<i>c</i>"))
  expect_equal(dot('node [label="\\N"]; a [target="_blank"]'), dot("a"))
  expect_warning(dot("{a b} [latent=true]"), "latent", class = "condep_warning_ignored_attribute")
})

test_that("DOT is read as DoWhy, bnlearn, causal-learn and igraph write it", {
  expect_equal(as_dag('digraph { U [observed="no"]; x [observed=yes]; U -> x }')$latent, 1)
  expect_equal(edges_of('digraph { edge [dir=forward] "A" -> "B" ; }'), "A -> B")
  expect_equal(edges_of("digraph { a -> b [dir=both, arrowtail=none] }"), "a -> b")
  for (ends in c("dir=none", "arrowhead=none")) {
    expect_equal(edges_of(paste("digraph { a -> b [", ends, "] }")), "a -- b")
  }
  expect_error(as_dag("digraph { a -> b [dir=both, arrowtail=odot] }"), "only the edges")
  dag <- as_dag(c(
    '"a \\"b" [latent,pos="1,2"]; "c\\d" [label=C]; "a \\"b" -> "c\\d" [beta=0.5,pos="3,4"]',
    '"c\\d" <-> e; 7 -> e'
  ))
  file <- withr::local_tempfile()
  suppressWarnings(igraph::write_graph(igraph::as.igraph(dag), file, "dot"))
  expect_equal(dag_read(file), dag)
})

test_that("random DOT has the nodes, edges and marks that Graphviz reads", {
  skip_if_not(nzchar(Sys.which("gvpr")))
  withr::local_seed(1)
  pick <- function(...) sample(c(...), 1)
  # Edges go from the first kind of node to the second, so there is no cycle.
  kinds <- list(c("a", '"b\\\nc"', "-1.5", "<d>", "e:p"), c("X", '"Y" + "Z"', '"node"', "W:p:n"))
  mark <- function() pick("[latent=true]", "[latent=false]", '[latent=""]', "[color=red]")
  arrow <- function() pick("[dir=both]", "[dir=forward]", '[dir=""]', "[color=red]")
  nodes <- function(kind) paste(sample(kinds[[kind]], pick(1, 1, 2)), collapse = ", ")
  term <- function(kind) {
    opening <- pick("", "subgraph", paste0("subgraph s", kind))
    pick(nodes(kind), paste(opening, "{", pick("", paste("node", mark())), nodes(kind), "}"))
  }
  statements <- function(depth) {
    paste(collapse = pick(";", "\n"), replicate(4, switch(sample(4 + (depth < 2), 1),
      paste(term(1), "->", term(2), pick("", arrow())),
      paste(nodes(pick(1, 2)), mark()),
      paste("node", mark()),
      paste("edge", arrow()),
      paste(pick("", "subgraph t"), "{", statements(depth + 1), "}")
    )))
  }
  texts <- replicate(150, paste(pick("", "strict"), "digraph {", statements(0), "}"))
  program <- 'BEG_G { print("graph") }
    N { print(name, hasAttr($, "latent") && aget($, "latent") == "true" ? " latent" : "") }
    E { print(tail.name, hasAttr($, "dir") && aget($, "dir") == "both" ? " <-> " : " -> ",
      head.name) }'
  lines <- system2("gvpr", shQuote(program), input = texts, stdout = TRUE)
  expected <- split(lines, cumsum(lines == "graph"))
  for (i in seq_along(texts)) {
    dag <- as_dag(texts[i])
    found <- c(paste0(dag$nodes, ifelse(has_role(dag, "latent"), " latent", "")), edges_of(dag))
    expect_equal(sort(found), sort(unique(expected[[i]][-1])), info = texts[i])
  }
})
