#' Read and write DAGs
#'
#' `dag_format()` gives a DAG as text for another program, `dag_write()` saves that text, and
#' `dag_read()` reads a file with any text that [as_dag()] takes. Files are in UTF-8.
#'
#' | format | names | bidirected edges | also keeps |
#' | --- | --- | --- | --- |
#' | `"dagitty"` | nearly any | yes | roles, coefficients, positions, labels |
#' | `"dot"` (Graphviz) | nearly any | yes | roles, coefficients, positions, labels |
#' | `"lavaan"` | syntactic R names but `efa` | yes | latent nodes, coefficients |
#' | `"bnlearn"` | without brackets, bars or colons | no | nothing |
#'
#' Only the formats `"dagitty"` (as a `pdag`) and `"dot"` can hold undirected edges. To make an
#' object of another package, call `igraph::as.igraph()`, and pass its result to `bnlearn::as.bn()`,
#' `igraph::as_graphnel()` (for pcalg) or `igraph::as_adjacency_matrix()`.
#'
#' A name or an edge that the format cannot hold is an error. Anything else that is left out is
#' named in a warning.
#'
#' The package dagitty cannot read a few names: `node`, `graph`, words of JavaScript such as
#' `constructor`, and names with a line break, a tab, or a backslash at the end or before a quote.
#' `dag_read()` can, so `dag_write()` saves them, with a warning. DOT cannot hold a name with a
#' backslash before a line break.
#'
#' `lavaan::sem()` adds covariances among the variables that have no cause, and among those that
#' have no effect. The lavaan syntax that `dag_format()` writes fixes them at zero where the DAG has
#' no `<->`, so that `sem()` fits the DAG and nothing more. If several variables have no cause, call
#' `sem()` with `fixed.x = FALSE`.
#'
#' @param dag A DAG, in any form that [as_dag()] takes.
#' @param file The path of a file.
#' @param format The language to write. For a file that ends in `.dot` or `.gv`, the default is
#'   `"dot"`.
#' @returns `dag_format()` gives one string, `dag_read()` a DAG, and `dag_write()` the DAG,
#'   invisibly.
#' @inherit as_dag references
#' @seealso [condep-text] for what is read.
#' @examples
#' dag <- as_dag("Z -> W <- X -> Y")
#' cat(dag_format(dag))
#' dag_format(dag, "bnlearn")
#'
#' file <- tempfile(fileext = ".dag")
#' dag_write(dag, file)
#' dag_read(file)
#' unlink(file)
#' @export
dag_format <- function(dag, format = c("dagitty", "dot", "bnlearn", "lavaan")) {
  dag <- unclass(read_dag(dag))
  format <- check_choice(format, c("dagitty", "dot", "bnlearn", "lavaan"))
  call <- environment()
  if (format == "dagitty") check_format_names(beyond_dagitty(dag), format, call)
  if (format %in% c("bnlearn", "lavaan") && has_undirected(dag)) {
    undirected <- list_names(edge_texts(dag, dag$type == "--"))
    abort_format(format, paste("an edge without a direction:", undirected), call)
  }
  format_text(dag, format, call)
}

format_text <- function(dag, format, call) {
  switch(format,
    dagitty = dagitty_text(dag, call),
    dot = dot_text(dag, call),
    bnlearn = model_string(dag, call),
    lavaan = lavaan_text(dag, call)
  )
}

#' @rdname dag_format
#' @export
dag_write <- function(dag, file, format = c("dagitty", "dot")) {
  dag <- read_dag(dag)
  check_string(file)
  if (missing(format) && grepl("\\.(dot|gv)$", file, ignore.case = TRUE)) format <- "dot"
  format <- check_choice(format, c("dagitty", "dot"))
  text <- format_text(unclass(dag), format, environment())
  with_file(write_bytes(text, file), "write", file)
  unreadable <- if (format == "dagitty") beyond_dagitty(unclass(dag))
  if (length(unreadable) > 0L) {
    warn_data("{.fn dag_read} can read {quoted_names(unreadable)}, but dagitty cannot.", "format")
  }
  invisible(dag)
}

#' @rdname dag_format
#' @export
dag_read <- function(file) {
  check_string(file)
  if (!utils::file_test("-f", file)) {
    abort_input("There is no file {.file {file}}.", class = "file")
  }
  lines <- with_file(
    readLines(file, encoding = "UTF-8", warn = FALSE, skipNul = TRUE), "read", file
  )
  if (!all(validUTF8(lines))) {
    abort_input(
      c("Line {which(!validUTF8(lines))[1]} of {.file {file}} is not UTF-8 text.",
        i = "Save the file as UTF-8."),
      class = "encoding"
    )
  }
  if (grepl("\\.[ct]sv$", file, ignore.case = TRUE)) {
    abort_input(
      c("{.file {file}} is a table.", i = "Use {.code as_dag(read.csv(file))}."),
      class = "file"
    )
  }
  read_dag(lines, "file")
}

write_bytes <- function(lines, path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  writeLines(lines, connection, useBytes = TRUE)
}

# R gives the cause of a failure to open a file as a warning.
with_file <- function(code, verb, file, call = parent.frame()) {
  outcome <- tryCatch(code, warning = identity, error = identity)
  if (inherits(outcome, "condition")) {
    abort_input(
      c("Cannot {verb} {.file {file}}.", x = "{conditionMessage(outcome)}"),
      class = "file", call = call
    )
  }
  outcome
}

# One string from blocks, each a list of columns to be joined row by row, as paste0() would.
join_blocks <- function(..., call) {
  blocks <- lapply(list(...), function(block) Filter(Negate(is.null), as.list(block)))
  rows <- vapply(blocks, function(block) max(lengths(block), 0L) * all(lengths(block) > 0L), 0L)
  join_blocks_cpp(blocks, rows, run_control(NULL, call))
}

# A column of `words[codes]`, without the cost of making it.
coded <- function(words, codes) structure(codes, levels = words, class = "factor")

abort_format <- function(format, what, call) {
  abort_input(
    c("The {format} format cannot hold {what}.",
      i = "{.code ?dag_format} says what each format can hold."),
    class = "format", call = call
  )
}

check_format_names <- function(refused, format, call) {
  if (length(refused) > 0L) abort_format(format, quoted_names(refused), call)
}

# dagitty and DOT ---------------------------------------------------------------------------------

quoted <- function(text) paste0("\"", escaped(text), "\"", recycle0 = TRUE)

escaped <- function(text) {
  if (!any(endsWith(text, "\\"), grepl("\"", text, fixed = TRUE))) {
    return(text)
  }
  gsub("\"", "\\\"", gsub("(\\\\++)(?=\"|\\z)", "\\1\\1", text, perl = TRUE), fixed = TRUE)
}

# The shorter of two forms that reads back to the same number. dagitty misreads an exponent.
exact_number <- function(x) {
  text <- sprintf("%.15g", x + 0)
  inexact <- which(as.double(text) != x)
  text[inexact] <- sprintf("%.17g", x[inexact])
  scaled <- grep("e", text, fixed = TRUE)
  exponent <- as.integer(sub(".*e", "", text[scaled]))
  decimals <- nchar(gsub("^-?\\d\\.?|e.*", "", text[scaled])) - exponent
  replace(text, scaled, sprintf("%.*f", pmax(decimals, 0L), x[scaled]))
}

# These two give "" for what is not stated, and NULL if nothing is.
text_setting <- function(key, text) {
  stated <- !is.na(text)
  if (any(stated)) replace(character(length(text)), stated, paste0(key, "=", quoted(text[stated])))
}

number_setting <- function(key, ..., suffix = "") {
  if (all(is.na(..1))) {
    return(NULL)
  }
  stated <- which(!is.na(Reduce(`+`, list(...))))
  numbers <- lapply(list(...), function(x) exact_number(x[stated]))
  values <- do.call(paste, c(numbers, sep = ","))
  replace(character(length(..1)), stated, paste0(key, "=\"", values, suffix, "\""))
}

mark_setting <- function(marked, text) if (any(marked)) c("", text)[marked + 1L]

role_settings <- function(dag, suffix = "") {
  lapply(used_roles(dag), function(role) mark_setting(has_role(dag, role), paste0(role, suffix)))
}

# What follows each statement, as in " [latent,pos=...]", or NULL for nothing.
bracketed <- function(settings) {
  listed <- Reduce(
    function(left, right) paste0(left, c("", ",")[1L + (nzchar(left) & nzchar(right))], right),
    settings[lengths(settings) > 0L]
  )
  if (!is.null(listed)) replace(listed, nzchar(listed), paste0(" [", listed[nzchar(listed)], "]"))
}

box_setting <- function(key, dag) {
  if (length(dag$box) > 0L) do.call(number_setting, c(key, as.list(dag$box)))
}

# dagitty keeps its nodes in a JavaScript object, which has these properties already.
dagitty_words <- c(
  "node", "graph", "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
  "toLocaleString", "toString", "valueOf", "__proto__"
)

# The names and labels that dagitty refuses or misreads, however they are quoted.
beyond_dagitty <- function(dag) {
  texts <- c(dag$nodes, dag$label[!is.na(dag$label)])
  c(
    dagitty_words[dagitty_words %in% dag$nodes],
    texts[grepl("[\\x01-\\x1f\\x7f]|\\\\(\"|$)", texts, perl = TRUE)]
  )
}

dagitty_text <- function(dag, call) {
  names <- dag$nodes
  needs_quotes <- grepl("[^A-Za-z0-9_.]|^(node|graph)$", names, perl = TRUE)
  names[needs_quotes] <- quoted(names[needs_quotes])
  nodes <- bracketed(c(
    role_settings(dag), list(number_setting("pos", dag$x, dag$y), text_setting("label", dag$label))
  ))
  edges <- bracketed(list(
    number_setting("beta", dag$beta), number_setting("pos", dag$bend_x, dag$bend_y)
  ))
  arrows <- coded(paste0(" ", dag_arrows, " "), match(dag$type, dag_arrows))
  join_blocks(
    if (has_undirected(dag)) "pdag {\n" else "dag {\n",
    if (length(dag$box) > 0L) list(box_setting("bb", dag), "\n"), list(names, nodes, "\n"),
    list(coded(names, dag$from), arrows, coded(names, dag$to), edges, "\n"), "}",
    call = call
  )
}

dot_text <- function(dag, call) {
  check_format_names(dag$nodes[grepl("\\\\[\r\n]", dag$nodes, perl = TRUE)], "DOT", call)
  names <- escaped(dag$nodes)
  nodes <- bracketed(c(role_settings(dag, "=true"), list(
    mark_setting(has_role(dag, "latent"), "style=dashed,observed=no"),
    number_setting("pos", dag$x, -dag$y, suffix = "!"), dot_label_setting(dag)
  )))
  edges <- bracketed(list(
    mark_setting(dag$type == "<->", "dir=both,style=dashed,constraint=false"),
    mark_setting(dag$type == "--", "dir=none"),
    number_setting("beta", dag$beta), number_setting("bend", dag$bend_x, -dag$bend_y)
  ))
  join_blocks(
    "digraph {\n", if (length(dag$box) > 0L) list("  ", box_setting("frame", dag), ";\n"),
    list("  \"", names, "\"", nodes, ";\n"),
    list("  \"", coded(names, dag$from), "\" -> \"", coded(names, dag$to), "\"", edges, ";\n"), "}",
    call = call
  )
}

# Graphviz decodes entities and then backslashes in a label, which by default is the name.
dot_label_setting <- function(dag) {
  label <- dag$label
  has <- function(sign) grepl(sign, dag$nodes, fixed = TRUE)
  needed <- is.na(label) & (has("\\") | has("&"))
  label[needed] <- dag$nodes[needed]
  if (!all(is.na(label))) {
    label <- gsub("&", "&amp;", label, fixed = TRUE)
    text_setting("label", gsub("\\", "&#92;&#92;", label, fixed = TRUE))
  }
}

# bnlearn and lavaan ------------------------------------------------------------------------------

warn_left_out <- function(dag, format, kept = character()) {
  has <- c(
    `names<-`(lengths(dag[dag_roles]) > 0, paste("the mark", dag_roles)),
    coefficients = !all(is.na(dag$beta)), labels = !all(is.na(dag$label)),
    positions = !all(is.na(dag$x), is.na(dag$bend_x), is.na(dag$box))
  )
  lost <- names(has)[has & !names(has) %in% kept]
  if (length(lost) > 0) warn_data("The {format} format leaves out {lost}.", "format")
}

model_string <- function(dag, call) {
  check_format_names(dag$nodes[grepl("[][|:]", dag$nodes, perl = TRUE)], "bnlearn", call)
  if (any(dag$type == "<->")) abort_format("bnlearn", "bidirected edges", call)
  warn_left_out(dag, "bnlearn")
  size <- length(dag$nodes)
  signs <- c(rep("][", size), c("|", ":")[duplicated(dag$to) + 1L])
  rows <- order(c(seq_len(size), dag$to))
  signs[1L] <- "["
  names <- coded(dag$nodes, c(seq_len(size), dag$from)[rows])
  join_blocks(list(signs[rows], names), if (size > 0L) "]", call = call)
}

lavaan_text <- function(dag, call) {
  nodes <- dag$nodes
  # lavaan takes `efa` for its keyword.
  check_format_names(nodes[make.names(nodes) != nodes | nodes == "efa"], "lavaan", call)
  if (any(dag$beta == 0, na.rm = TRUE)) {
    abort_format("lavaan", "an edge with the coefficient 0", call)
  }
  warn_left_out(dag, "lavaan", kept = c("the mark latent", "coefficients"))
  latent <- has_role(dag, "latent")
  dag <- with_zero_regressions(dag, latent)
  is_free <- is.na(dag$beta)
  factor <- character(length(is_free))
  factor[!is_free] <- paste0(exact_number(dag$beta[!is_free]), "*")
  is_loading <- dag$type == "->" & latent[dag$from]
  regressions <- which(dag$type == "->" & !is_loading)
  # sem() fixes the first loading at 1 unless it has a value, so those with a value go first.
  loadings <- which(is_loading)[order(is_free[is_loading])]
  covariances <- which(dag$type == "<->")
  zeros <- unwanted_covariances(dag, regressions, loadings, call)
  statements <- function(left, op, factor, right) {
    rows <- order(left, method = "radix")
    counts <- tabulate(left, length(nodes))
    heads <- which(counts > 0L)
    starts <- (cumsum(counts) - counts)[heads] + 1L
    signs <- replace(rep.int(1L, length(rows)), starts, seq_along(heads) + 1L)
    list(
      coded(c(" + ", paste0("\n", nodes[heads], op)), signs),
      if (length(factor) > 1L) factor[rows] else factor, coded(nodes, right[rows])
    )
  }
  alone <- nodes[tabulate(c(dag$from, dag$to), length(nodes)) == 0 & !latent]
  sub("\n", "", fixed = TRUE, join_blocks(
    statements(dag$from[loadings], " =~ ", factor[loadings], dag$to[loadings]),
    list("\n", nodes[setdiff(dag$latent, dag$from[loadings])], " =~ 0"),
    statements(dag$to[regressions], " ~ ", factor[regressions], dag$from[regressions]),
    statements(dag$to[covariances], " ~~ ", factor[covariances], dag$from[covariances]),
    statements(zeros$to, " ~~ ", "0*", zeros$from), list("\n", alone, " ~~ ", alone),
    call = call
  ))
}

# lavaan cannot fit a chain of covariances that leads more than one step away from the factors and
# regressions. A regression with the coefficient 0 brings a pair in, and changes no model.
with_zero_regressions <- function(dag, latent) {
  covaries <- dag$type == "<->"
  regresses <- !covaries & !latent[dag$from]
  inside <- replace(latent, c(dag$from[regresses], dag$to[regresses]), TRUE)
  outer <- covaries & !inside[dag$from] & !inside[dag$to]
  ends <- function(edges) c(dag$from[edges], dag$to[edges])
  if (any(ends(outer) %in% ends(covaries & !outer))) {
    added <- list(dag$from[outer], dag$to[outer], rep("->", sum(outer)), double(sum(outer)))
    fields <- c("from", "to", "type", "beta")
    dag[fields] <- Map(c, dag[fields], added)
  }
  dag
}

# The pairs that sem() would let covary, though no <-> joins them: observed predictors without a
# cause, factors without a cause, and outcomes that neither predict nor measure anything.
unwanted_covariances <- function(dag, regressions, loadings, call) {
  predictors <- dag$from[regressions]
  caused <- dag$to[c(regressions, loadings)]
  groups <- list(
    setdiff(predictors, caused), setdiff(dag$latent, caused),
    setdiff(dag$to[regressions], c(predictors, dag$to[loadings]))
  )
  check_limit(
    sum(choose(lengths(groups), 2)), "dag_edges",
    "lavaan syntax must fix that many covariances at zero.", call
  )
  groups <- lapply(groups, sort)
  from <- unlist(lapply(groups, function(group) group[sequence(seq_along(group) - 1L)]))
  to <- unlist(lapply(groups, function(group) rep(group, seq_along(group) - 1L)))
  if (!any(dag$type == "<->")) {
    return(list(from = from, to = to))
  }
  size <- length(dag$nodes)
  kept <- !edge_keys(from, to, "<->", size) %in% edge_keys(dag$from, dag$to, dag$type, size)
  list(from = from[kept], to = to[kept])
}
