#' Read and write DAGs
#'
#' `dag_format()` gives a DAG as text for another program, `dag_write()` saves that text, and
#' `dag_read()` reads a file with any text that [as_dag()] takes. Files are in UTF-8.
#'
#' | format | names | bidirected edges | also keeps |
#' | --- | --- | --- | --- |
#' | `"dagitty"` | any | yes | roles, coefficients, positions, labels |
#' | `"dot"` (Graphviz) | any | yes | roles, coefficients, positions, labels |
#' | `"lavaan"` | syntactic R names | yes | latent nodes, coefficients |
#' | `"bnlearn"` | without brackets, bars or colons | no | nothing |
#'
#' A name or an edge that the format cannot hold is an error. Anything else that is left out is
#' named in a warning.
#'
#' @param dag A DAG, in any form that [as_dag()] takes.
#' @param file The path of a file.
#' @param format The language to write. For a file that ends in `.dot` or `.gv`, the default is
#'   `"dot"`.
#' @returns `dag_format()` gives one string, `dag_read()` a DAG, and `dag_write()` the DAG,
#'   invisibly.
#' @inherit as_dag references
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
  control <- run_control()
  format <- check_choice(format, c("dagitty", "dot", "bnlearn", "lavaan"))
  lines <- format_lines(dag, format, control)
  join_rows(control, length(lines), "\n", lines) %||% ""
}

# An element may hold several lines.
format_lines <- function(dag, format, control) {
  switch(format,
    dagitty = dagitty_lines(dag, control),
    dot = dot_lines(dag, control),
    bnlearn = model_string(dag, control),
    lavaan = lavaan_lines(dag, control)
  )
}

#' @rdname dag_format
#' @export
dag_write <- function(dag, file, format = c("dagitty", "dot")) {
  dag <- read_dag(dag)
  check_string(file)
  if (missing(format) && grepl("\\.(dot|gv)$", file, ignore.case = TRUE)) format <- "dot"
  lines <- format_lines(unclass(dag), check_choice(format, c("dagitty", "dot")), run_control())
  with_file(write_bytes(lines, file), "write", file)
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

# paste0(...) with the rows of each of `count` groups joined. A NULL among `...` is left out.
join_groups <- function(control, groups, count, separator, ...) {
  dag_value(join_rows_cpp(list(...), groups, count, separator, control), control$frame)
}

# The same for `rows` rows as one text, or none.
join_rows <- function(control, rows, separator, ...) {
  if (rows > 0L) join_groups(control, rep.int(1L, rows), 1L, separator, ...)
}

# dagitty and DOT ---------------------------------------------------------------------------------

quoted <- function(text) paste0("\"", escaped(text), "\"", recycle0 = TRUE)

escaped <- function(text) {
  if (!any(endsWith(text, "\\"), grepl("\"", text, fixed = TRUE))) {
    return(text)
  }
  gsub("\"", "\\\"", gsub("(\\\\++)(?=\"|\\z)", "\\1\\1", text, perl = TRUE), fixed = TRUE)
}

# The shorter of two forms that reads back to the same number.
exact_number <- function(x) {
  text <- sprintf("%.15g", x + 0)
  inexact <- which(as.double(text) != x)
  replace(text, inexact, sprintf("%.17g", x[inexact]))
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
bracketed <- function(control, settings) {
  settings <- settings[lengths(settings) > 0L]
  if (length(settings) == 0L) {
    return(NULL)
  }
  texts <- unlist(settings)
  count <- length(settings[[1L]])
  set <- which(nzchar(texts))
  listed <- join_groups(control, (set - 1L) %% count + 1L, count, ",", texts[set])
  replace(listed, nzchar(listed), paste0(" [", listed[nzchar(listed)], "]"))
}

box_setting <- function(key, dag) {
  if (length(dag$box) > 0L) do.call(number_setting, c(key, as.list(dag$box)))
}

dagitty_lines <- function(dag, control) {
  names <- dag$nodes
  needs_quotes <- grepl("[^A-Za-z0-9_.]", names, perl = TRUE)
  if (any(needs_quotes)) names[needs_quotes] <- quoted(names[needs_quotes])
  nodes <- bracketed(control, c(
    role_settings(dag), list(number_setting("pos", dag$x, dag$y), text_setting("label", dag$label))
  ))
  edges <- bracketed(control, list(
    number_setting("beta", dag$beta), number_setting("pos", dag$bend_x, dag$bend_y)
  ))
  arrows <- c(" -> ", " <-> ")[dag$bidirected + 1L]
  c(
    "dag {", box_setting("bb", dag), join_rows(control, length(names), "\n", names, nodes),
    join_rows(control, length(arrows), "\n", names[dag$from], arrows, names[dag$to], edges), "}"
  )
}

dot_lines <- function(dag, control) {
  names <- escaped(dag$nodes)
  nodes <- bracketed(control, c(role_settings(dag, "=true"), list(
    mark_setting(has_role(dag, "latent"), "style=dashed"),
    number_setting("pos", dag$x, -dag$y, suffix = "!"), dot_label_setting(dag)
  )))
  edges <- bracketed(control, list(
    mark_setting(dag$bidirected, "dir=both,style=dashed,constraint=false"),
    number_setting("beta", dag$beta), number_setting("bend", dag$bend_x, -dag$bend_y)
  ))
  c(
    "digraph {", if (length(dag$box) > 0L) paste0("  ", box_setting("frame", dag), ";"),
    join_rows(control, length(names), "\n", "  \"", names, "\"", nodes, ";"),
    join_rows(
      control, length(dag$from), "\n",
      "  \"", names[dag$from], "\" -> \"", names[dag$to], "\"", edges, ";"
    ),
    "}"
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

abort_format <- function(format, what, call) {
  abort_input(
    c("The {format} format cannot hold {what}.", i = "The dagitty and DOT formats can."),
    class = "format", call = call
  )
}

check_format_names <- function(nodes, is_bad, format, call) {
  if (any(is_bad)) abort_format(format, paste("the name", quoted(nodes[is_bad][1])), call)
}

warn_left_out <- function(dag, format, kept = character()) {
  has <- c(
    `names<-`(lengths(dag[dag_roles]) > 0, paste("the mark", dag_roles)),
    coefficients = !all(is.na(dag$beta)), labels = !all(is.na(dag$label)),
    positions = !all(is.na(dag$x), is.na(dag$bend_x), is.na(dag$box))
  )
  lost <- names(has)[has & !names(has) %in% kept]
  if (length(lost) > 0) warn_data("The {format} format leaves out {lost}.", "format")
}

model_string <- function(dag, control) {
  call <- control$frame
  check_format_names(dag$nodes, grepl("[][|:]", dag$nodes, perl = TRUE), "bnlearn", call)
  if (any(dag$bidirected)) abort_format("bnlearn", "bidirected edges", call)
  warn_left_out(dag, "bnlearn")
  size <- length(dag$nodes)
  parents <- join_groups(control, dag$to, size, ":", dag$nodes[dag$from])
  join_rows(control, size, "", "[", dag$nodes, c("", "|")[nzchar(parents) + 1L], parents, "]")
}

# In blocks, since make.names() cannot be interrupted.
is_syntactic <- function(names, control, block = 1e5) {
  valid <- logical(length(names))
  for (first in seq_len(ceiling(length(names) / block)) * block - block) {
    poll_cpp(control)
    part <- (first + 1):min(first + block, length(names))
    valid[part] <- make.names(names[part]) == names[part]
  }
  valid
}

lavaan_lines <- function(dag, control) {
  call <- control$frame
  nodes <- dag$nodes
  check_format_names(nodes, !is_syntactic(nodes, control), "lavaan", call)
  if (any(dag$beta == 0, na.rm = TRUE)) {
    abort_format("lavaan", "an edge with the coefficient 0", call)
  }
  warn_left_out(dag, "lavaan", kept = c("the mark latent", "coefficients"))
  factor <- character(length(dag$beta))
  factor[!is.na(dag$beta)] <- paste0(exact_number(dag$beta[!is.na(dag$beta)]), "*")
  latent <- has_role(dag, "latent")
  loads <- !dag$bidirected & latent[dag$from]
  regresses <- !dag$bidirected & !loads
  sums <- function(is_edge, left, right) {
    kept <- which(is_edge)
    join_groups(control, left[kept], length(nodes), " + ", factor[kept], nodes[right[kept]])
  }
  statements <- function(op, right) {
    stated <- which(nzchar(right))
    join_rows(control, length(stated), "\n", nodes[stated], op, right[stated])
  }
  indicators <- sums(loads, dag$from, dag$to)
  alone <- nodes[tabulate(c(dag$from, dag$to), length(nodes)) == 0 & !latent]
  c(
    statements(" =~ ", replace(indicators, latent & !nzchar(indicators), "0")),
    statements(" ~ ", sums(regresses, dag$to, dag$from)),
    statements(" ~~ ", sums(dag$bidirected, dag$to, dag$from)),
    join_rows(control, length(alone), "\n", alone, " ~~ ", alone)
  )
}
