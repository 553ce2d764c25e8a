#' Causal diagrams as text and formulas
#'
#' [as_dag()] and [dag_read()] read each of these languages as its own program does.
#'
#' @section dagitty:
#' Text pasted from dagitty.net works as it is. Statements are separated by white space or `;`, and
#' comments start with `#` or `//`. `dag { }` or `pdag { }` around them is optional.
#'
#' * **Names** may hold letters of any script, digits, `_`, `.` and inner hyphens. Any other name
#'   goes in double quotes, with `\"` for a quote. Double the backslashes that come before a quote.
#' * **Edges** are `->`, `<-` and `<->`, which stands for a hidden common cause. Except in a
#'   `dag { }`, `--` is an edge whose direction is not known ([condep-pdag]). Edges form chains,
#'   and braces group nodes: `a -> {b c} -> d`.
#' * **Roles** follow a node in brackets: `exposure`, `outcome`, `latent`, `adjusted` (the default
#'   `include` of [dag_adjust()]) and `selected` (the node decided who is in the sample, so every
#'   answer is conditional on it). A position `pos="x,y"` and a `label="text"` go in the brackets
#'   too.
#' * **Coefficients** follow an edge: `a -> b [beta=0.5]`.
#'
#' The old files of dagitty 1 and 2 (`X E @1,2`) and Tetrad's graph files cannot be read. They give
#' an error that says how to convert them.
#'
#' @section DOT:
#' A `digraph { }` has the nodes and edges that Graphviz reads, with its subgraphs, lists of nodes,
#' and defaults such as `node [latent=true]`. An edge points where its arrows are drawn, so
#' `dir=both` is `<->`, and an edge without an arrow is `--`. DoWhy's `observed="no"` marks a latent
#' node. Where the nodes are numbers with a `name`, as igraph writes them, that is their name. Other
#' attributes for drawing are ignored.
#'
#' @section lavaan:
#' The diagram is the model that `lavaan::sem()` fits. That includes the covariances that it adds:
#' a `<->` joins any two predictors without a cause, any two factors without a cause, and any two
#' outcomes that predict nothing. Write `a ~~ 0*b` to remove one. Values that the syntax fixes
#' become coefficients.
#'
#' @section Formulas:
#' A formula has just the edges that it states: from each variable on the right to each on the left.
#' `y ~~ x` is `<->`, and `0.5 * x` gives a coefficient. `s(x, k = knots)` and `poly(x, degree)`
#' stand for `x` alone, since `knots` and `degree` are settings. The `by` of a smooth term does
#' count as a variable.
#' @name condep-text
#' @examples
#' as_dag("smoking [exposure]; gene [latent]; smoking -> cancer; gene -> {smoking cancer}")
#' as_dag("digraph { a, b -> c; c -> d [dir=both] }")
#' as_dag(list(m ~ x1 + x2, y ~ log(m)))
NULL

# A character vector is the lines of one text.
text_fields <- function(text, arg, call, control) {
  text <- joined_lines(text, arg, call)
  parsed <- parse_dag_cpp(
    text, limits$dag_depth$most, limits$dag_nodes$most, limits$dag_edges$most, control
  )
  if (is_failure(parsed) && !parsed$kind %in% names(syntax_problems)) dag_value(parsed, call)
  # No other language is valid dagitty with an edge.
  fields <- if (length(parsed$from) == 0L) other_text_fields(as_utf8(text), parsed, arg, call)
  fields %||% parsed_fields(parsed, text, arg, call)
}

# The bytes are UTF-8, but may lack that mark: setting it would copy a long text.
joined_lines <- function(lines, arg, call) {
  lines <- unclass(lines)
  if (anyNA(lines) || any(Encoding(lines) == "latin1") || !all(validUTF8(lines))) {
    lines <- as_utf8(lines)
    bad <- which(is.na(lines) | !validUTF8(lines))
    if (length(bad) > 0L) {
      abort_input(
        "Line {bad[1]} of {.arg {arg}} is NA or not valid UTF-8.",
        class = "encoding", call = call
      )
    }
  }
  if (length(lines) == 1L) lines else paste(as_utf8(lines), collapse = "\n")
}

parsed_fields <- function(parsed, text, arg, call) {
  nodes <- parsed$nodes
  names <- parsed$node_notes$name
  if (!all(is.na(names)) && all(grepl("^[0-9]+$", nodes))) {
    nodes <- check_node_names(ifelse(is.na(names), nodes, names), arg, call)
  }
  blank <- if (!parsed$has_plain_ends) nodes[is_blank(nodes)]
  if (length(blank) > 0L) {
    place <- regexpr(paste0("[[|:\"<]", blank[1], "[]|:\">]"), text, perl = TRUE, useBytes = TRUE)
    abort_syntax(list(kind = "empty_name", indices = rep(max(place, 1L), 2L)), text, call)
  }
  # A model string has no quotes to show that a space is meant.
  if (!parsed$has_plain_ends && grepl("^[^\\w\"{]*\\[", text, perl = TRUE)) {
    check_padding(nodes, arg, call)
  }
  if (length(parsed$ignored) > 0L) {
    warn_data("Ignored the attribute{?s} {.val {parsed$ignored}}.", "ignored_attribute")
  }
  if (length(parsed$strays) > 0L) {
    warn_data(
      c("Read {.val {nodes[parsed$strays]}} as {?a node/nodes} without edges.",
        i = "A name with a space goes in double quotes. To keep such a node, set it off by `;`."),
      "stray_node"
    )
  }
  c(
    list(nodes = nodes, type = c("--", "->", "<->")[parsed$heads + 1L]),
    parsed[c("from", "to", "box")], parsed$node_notes[c(dag_roles, "x", "y", "label")],
    parsed$edge_notes
  )
}

# What to do with text in which the parser found no edge. NULL accepts what it found.
other_text_fields <- function(text, parsed, arg, call) {
  start <- sub("^\ufeff", "", text)
  code <- gsub("\"[^\"]*\"|[#!][^\r\n]*", "", start, perl = TRUE)
  if (identical(parsed$nodes, character()) && !grepl("{", code, fixed = TRUE)) {
    abort_input("{.arg {arg}} is empty.", class = "syntax", call = call)
  }
  for (other in other_texts) {
    if (grepl(other$pattern, start, perl = TRUE)) {
      abort_input(c(other$problem, i = other$advice), class = "syntax", call = call)
    }
  }
  if (!is_failure(parsed)) {
    NULL
  } else if (grepl("~", code, fixed = TRUE) && !grepl("^\\s*\\[|->|<-|\\{", code)) {
    lavaan_fields(start, call)
  } else {
    abort_syntax(parsed, text, call)
  }
}

other_texts <- list(
  list(
    pattern = "^[^\n\"<>{}\\[]{1,300}\\.(dag|dagitty|dot|gv|txt|lav)$",
    problem = "{.val {text}} looks like the name of a file, not a graph.",
    advice = "Use {.fn dag_read}."
  ),
  list(
    pattern = "^\\s*(?:\\S+ +[1AEOU]+ +@|(?:[^\\s;]+ +[1AEOU]+ *\\R){2,}+ *\\R[^\\s;]+ )",
    problem = "This is the old format of dagitty 1 and 2.",
    advice = "Convert it with {.code dagitty::dagitty(text)}, or paste it into dagitty.net and copy
      the model code that appears."
  ),
  list(
    pattern = "^\\s*Graph Nodes:",
    problem = "This is a graph file of Tetrad.",
    advice = "Export the graph from Tetrad in Graphviz's DOT language, and read that."
  ),
  list(
    pattern = "^\\s*(?:(?:Creator|Version).*\\s+)*graph\\s*\\[\\s*(?:directed|node|multigraph)\\s",
    problem = "This is a graph in GML.",
    advice = "Read it with {.code igraph::read_graph(file, \"gml\")}, and give the vertices of that
      graph their {.field name} and {.field latent}."
  )
)

# The parser's failures. They are templates, and `found` is the text at fault.
syntax_problems <- c(
  character = paste(
    "unexpected {found}; edges are ->, <-, <-> and --,",
    "and a name with such a character goes in double quotes"
  ),
  comma = "unexpected {found}; part statements with `;`, and group nodes as in a -> {{b c}}",
  edge_kind = "a diagram has only the edges ->, <-, <-> and --",
  undirected = "an edge without a direction needs `pdag` in place of `dag`, or in DOT [dir=none]",
  graph_kind = "this is a {found}, and only a `dag` or `pdag` can be read",
  open_brace = "this `{{` is never closed",
  open_comment = "this comment is never closed",
  open_quote = "this quote is never closed",
  quote_spans_lines = "this quote is not closed on its line",
  empty_name = "a name cannot be empty",
  expected_node = "expected a name or `{{` but found {found}",
  expected_attribute = "expected an attribute or `]` but found {found}",
  expected_value = "expected a value but found {found}",
  expected_end = "expected the end of the text but found {found}",
  model_string = "expected [node] or [node|parent:parent]",
  setting = "only `bb` can be set with `=`; an edge is written a -> b",
  needs_value = "{found} needs a value",
  needs_flag = "expected true or false but found {found}",
  needs_number = "expected a number such as 0.5 but found {found}",
  needs_point = "expected a position such as \"1.5,2\" but found {found}",
  needs_box = "expected a box such as \"0,0,1,1\" but found {found}",
  node_attribute =
    "unknown attribute {found}; a node can be exposure, outcome, latent, adjusted or selected",
  edge_attribute = paste(
    "unknown attribute {found}; an edge takes beta and pos,",
    "and a node's role goes in a statement of its own"
  )
)

# The indices of `failure` are the first byte at fault, and the one after the last.
abort_syntax <- function(failure, text, call) {
  bytes <- charToRaw(text)
  first <- failure$indices[1]
  piece <- function(from, to) {
    size <- max(0, min(to, length(bytes)) - from + 1)
    iconv(rawToChar(bytes[seq.int(from, length.out = size)]), "UTF-8", "UTF-8", sub = "")
  }
  tidy <- function(part) gsub("[[:cntrl:]]", " ", part)
  read <- gsub("\r\n?", "\n", sub("^\ufeff", "", piece(1, first - 1)))
  lines <- strsplit(paste0(read, "\n"), "\n", fixed = TRUE)[[1]]
  line <- length(lines)
  column <- nchar(lines[line]) + 1L
  before <- tidy(substr(lines[line], column - 30, column))
  after <- tidy(substr(sub("[\r\n].*", "", piece(first, first + 200)), 1, 31))
  found <- paste0("`", tidy(piece(first, min(failure$indices[2] - 1, first + 100))), "`")
  if (first > length(bytes)) found <- "the end of the text"
  if (found == "` `") found <- "control character"
  problem <- paste0(syntax_problems[[failure$kind]], ".")
  abort_input(
    c(paste("Cannot read the graph at line {line}, column {column}:", problem),
      i = if (grepl("\\S", after) && nzchar(before)) {
        "That is between {.code {before}} and {.code {after}}."
      } else if (grepl("\\S", paste0(before, after))) {
        "That is {if (nzchar(before)) 'after' else 'at'} {.code {paste0(before, after)}}."
      }),
    class = "syntax", call = call, line = line, column = column
  )
}
