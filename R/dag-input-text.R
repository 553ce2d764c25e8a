delayedAssign("text_limits", c(limits$dag_depth$most, limits$dag_nodes$most, limits$dag_edges$most))

# Text in dagitty's, bnlearn's or lavaan's language. A character vector is the lines of one text.
text_dag <- function(text, arg, call, control) {
  if (length(text) != 1L || !is_ascii_cpp(text)) text <- joined_lines(text, arg, call)
  parsed <- parse_dag_cpp(text, blank_dag, text_limits, control)
  if (inherits(parsed, "condep_dag")) {
    return(parsed)
  }
  parsed <- dag_value(parsed, call)
  if (isTRUE(parsed$has_padding)) check_padding(parsed$fields$nodes, "x", call)
  # No lavaan syntax is valid dagitty with an edge.
  fields <- if (length(parsed$fields$from) == 0L) {
    other_text_fields(as_utf8(unclass(text)), parsed, arg, call)
  }
  warn_of_slips(parsed)
  new_dag(fields %||% unclass(parsed$fields), call, control)
}

joined_lines <- function(lines, arg, call) {
  is_ascii <- is_ascii_cpp(lines)
  lines <- if (is_ascii) unclass(lines) else as_utf8(unclass(lines))
  if (!is_ascii && (anyNA(lines) || !all(validUTF8(lines)))) {
    abort_input(
      "Line {which(is.na(lines) | !validUTF8(lines))[1]} of {.arg {arg}} is NA or not valid UTF-8.",
      class = "encoding", call = call
    )
  }
  paste(lines, collapse = "\n")
}

warn_of_slips <- function(parsed) {
  if (length(parsed$ignored) > 0L) {
    warn_data("Ignored the unknown attribute{?s} {.val {parsed$ignored}}.", "ignored_attribute")
  }
  if (length(parsed$strays) > 0L) {
    warn_data(
      c("Read {.val {parsed$fields$nodes[parsed$strays]}} as {?a node/nodes} without edges.",
        i = "A name with a space goes in double quotes. To keep such a node, set it off by `;`."),
      "stray_node"
    )
  }
}

# What to do with text in which the dagitty parser found no edge. NULL accepts what it found.
other_text_fields <- function(text, parsed, arg, call) {
  text <- sub("^\ufeff", "", text)
  code <- gsub("\"[^\"]*\"|[#!][^\r\n]*", "", text, perl = TRUE)
  if (identical(parsed$fields$nodes, character()) && !grepl("{", code, fixed = TRUE)) {
    abort_input("{.arg {arg}} is empty.", class = "syntax", call = call)
  } else if (is_file_name(text)) {
    abort_input(
      c("{.val {text}} looks like the name of a file, not a graph.", i = "Use {.fn dag_read}."),
      class = "syntax", call = call
    )
  } else if (is.null(parsed$problem)) {
    NULL
  } else if (grepl("~", code, fixed = TRUE) && !grepl("^\\s*\\[|->|<-|\\{", code)) {
    lavaan_fields(text, call)
  } else {
    abort_syntax(parsed$problem, text, parsed$line, parsed$column, call)
  }
}

is_file_name <- function(text) {
  grepl("^[^\n\"<>{}\\[]{1,300}\\.(dag|dagitty|dot|gv|txt|lav)$", text, perl = TRUE)
}

text_lines <- function(text) {
  strsplit(gsub("\r\n?", "\n", text, perl = TRUE), "\n", fixed = TRUE)[[1]]
}

abort_syntax <- function(problem, text, line, column, call) {
  shown <- c(text_lines(text), "")[line]
  tidy <- function(part) gsub("[[:cntrl:]]", " ", part)
  before <- tidy(substr(shown, column - 30, column - 1))
  after <- tidy(substr(shown, column, column + 30))
  abort_input(
    c("Cannot read the graph at line {line}, column {column}: {problem}.",
      i = if (grepl("\\S", after) && nzchar(before)) {
        "That is between {.code {before}} and {.code {after}}."
      } else if (grepl("\\S", shown)) {
        "That is {if (nzchar(before)) 'after' else 'at'} {.code {paste0(before, after)}}."
      }),
    class = "syntax", call = call, line = line, column = column
  )
}
