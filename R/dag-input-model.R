# Graphs that are written as regressions: formulas and lavaan syntax.

is_formula_list <- function(x) {
  is.list(x) && length(x) > 0L && all(vapply(x, is.call, NA), vapply(x, inherits, NA, "formula"))
}

# Most terms are plain names, which are read all at once.
formula_fields <- function(formulas, call) {
  refuse_in <- function(position) function(advice, term) abort_formula(advice, term, position, call)
  sums <- summands(formulas, refuse_in)
  causes <- named_variables(sums$terms, sums$formula, refuse_in)
  effects <- named_variables(sums$lefts, seq_along(formulas), refuse_in)
  owner <- sums$formula[causes$term]
  sizes <- tabulate(owner, length(formulas))
  beta <- rep(NA_real_, length(sums$terms))
  beta[causes$calls] <- vapply(sums$terms[causes$calls], term_coefficient, 0)

  joins <- causes$term[causes$name != causes$name[match(causes$term, causes$term)]]
  aimless <- joins[!sums$formula[joins] %in% effects$term][1L]
  if (!is.na(aimless)) {
    refuse <- refuse_in(sums$formula[aimless])
    refuse("Put the effect on the left of {.code ~}.", sums$terms[[aimless]])
  }
  names <- c(causes$name, effects$name)
  owners <- c(owner, effects$term)
  if ("." %in% names) refuse_in(min(owners[names == "."]))("Name each node in its place.", quote(.))

  formula <- effects$term
  check_limit(sum(as.double(sizes[formula])), "dag_edges", call = call)
  nodes <- unique(names[order(owners, method = "radix")])
  cause <- sequence(sizes[formula], from = (cumsum(sizes) - sizes + 1L)[formula])
  list(
    nodes = nodes, from = match(causes$name, nodes)[cause],
    to = rep(match(effects$name, nodes), sizes[formula]),
    type = rep(edge_types(sums$bidirected)[formula], sizes[formula]),
    beta = beta[causes$term][cause]
  )
}

# The `name` of each variable in `terms` with the position of its `term`, and those of the `calls`.
named_variables <- function(terms, formula, refuse_in) {
  is_name <- vapply(terms, is.name, NA)
  calls <- which(!is_name)
  calls <- calls[vapply(terms[calls], is.call, NA)]
  inner <- lapply(calls, function(i) term_variables(terms[[i]], refuse_in(formula[i])))
  term <- c(which(is_name), rep.int(calls, lengths(inner)))
  rows <- order(term, method = "radix")
  names <- c(all.vars(as.expression(terms[is_name]), unique = FALSE), unlist(inner))
  list(name = names[rows], term = term[rows], calls = calls)
}

abort_formula <- function(advice, term, position, call) {
  abort_input(
    c("Cannot read {.code {deparse(term, nlines = 1L)}}, in formula {position}, as edges of a DAG.",
      i = advice),
    class = "syntax", call = call
  )
}

# "" for what is not a call of a named function. splines::ns(x) gives "ns".
function_name <- function(code) {
  if (!is.call(code)) {
    return("")
  }
  head <- code[[1L]]
  if (is.call(head)) head <- head[[length(head)]]
  if (is.name(head)) as.character(head) else ""
}

# The `lefts` of the formulas, whether each is `bidirected`, and the `terms` of their right sides,
# a + b + c as a, b and c, with the `formula` of each. This and term_variables() loop, because a
# long sum is a deep tree.
summands <- function(formulas, refuse_in) {
  lefts <- vector("list", length(formulas))
  bidirected <- logical(length(formulas))
  ends <- integer(length(formulas))
  terms <- list()
  count <- 0L
  # A sum comes apart from its end, so everything is read backwards.
  for (i in rev(seq_along(formulas))) {
    sides <- unclass(formulas[[i]])
    if (length(sides) == 3L) lefts[i] <- list(sides[[2L]])
    code <- sides[[length(sides)]]
    # R parses `y ~~ x` as `y ~ (~x)`.
    bidirected[i] <- length(code) == 2L && identical(code[[1L]], quote(`~`))
    if (bidirected[i]) code <- code[[2L]]
    while (is.call(code) && is.name(operator <- code[[1L]])) {
      if (operator == "+" && length(code) == 3L) {
        terms[count <- count + 1L] <- list(code[[3L]])
      } else if (!adds_no_term(code, refuse_in(i))) {
        break
      }
      code <- code[[2L]]
    }
    terms[count <- count + 1L] <- list(code)
    ends[i] <- count
  }
  formula <- rep.int(seq_along(formulas), ends - c(ends[-1L], 0L))
  list(lefts = lefts, bidirected = bidirected, terms = rev(terms), formula = formula)
}

# Brackets, and the `- 1` that removes an intercept.
adds_no_term <- function(code, refuse) {
  is_removal <- code[[1L]] == "-" && length(code) == 3L
  if (is_removal && !is.numeric(code[[3L]])) refuse(formula_advice[["-"]], call("-", code[[3L]]))
  is_removal || code[[1L]] == "("
}

formula_advice <- c(
  "-" = "List the causes with {.code +}.",
  "~" = "Write one formula {.code effect ~ causes} for each effect.",
  "|" = "A DAG has no random term and no other part after a bar. Leave it out, or if the group is a
    cause, add it as a plain term: {.code y ~ x + group}."
)

# Inside a function such as I(), the operators of a formula are arithmetic and logic.
term_variables <- function(term, refuse) {
  found <- character()
  unread <- list(term)
  is_arithmetic <- FALSE
  top <- 1L
  while (top > 0L) {
    code <- unread[[top]]
    inside <- is_arithmetic[top]
    top <- top - 1L
    if (is.name(code)) found[length(found) + 1L] <- as.character(code)
    if (!is.call(code)) next
    name <- function_name(code)
    if (!inside) check_operator(code, name, refuse)
    parts <- rev(data_arguments(code, name))
    places <- top + seq_along(parts)
    unread[places] <- parts
    is_arithmetic[places] <- inside || !name %in% c("(", "+", "-", "*", ":", "/", "^", "%in%")
    top <- top + length(parts)
  }
  found
}

check_operator <- function(code, name, refuse) {
  if (name %in% c("||", "Error")) name <- "|"
  if (name %in% names(formula_advice) && (name != "-" || !is.numeric(code[[length(code)]]))) {
    refuse(formula_advice[[name]], code)
  }
}

# All arguments of these functions are data, whatever their names.
joining_functions <- c("cbind", "data.frame", "ifelse", "if_else", "pmax", "pmin", "Surv")

# Only the first argument of these is.
transforming_functions <- c(
  "bs", "cut", "factor", "lag", "log", "ns", "ordered", "poly", "pspline", "rcs", "relevel", "round"
)

# The arguments of a call that hold data. Otherwise an argument with a name is a setting.
data_arguments <- function(code, name) {
  arguments <- as.vector(code, "list")[-1L]
  if (name %in% c("$", "::")) {
    return(arguments[2L])
  }
  keys <- names(arguments) %||% character(length(arguments))
  is_data <- keys %in% c("", "x", "y", "by") | name %in% joining_functions
  # poly(x, z, degree = 2) has two variables.
  if (name %in% transforming_functions && !"degree" %in% keys) {
    is_data <- is_data & cumsum(is_data) == 1L
  }
  if (!any(is_data)) is_data <- !is_data
  arguments[is_data & !vapply(arguments, rlang::is_missing, NA)]
}

# The 0.5 of `0.5 * x`, or NA.
term_coefficient <- function(term) {
  if (function_name(term) != "*" || length(term) != 3L || !is.name(term[[3L]])) {
    return(NA_real_)
  }
  is_negative <- function_name(term[[2L]]) == "-" && length(term[[2L]]) == 2L
  size <- if (is_negative) term[[2L]][[2L]] else term[[2L]]
  if (is.numeric(size) && isTRUE(is.finite(size))) (-1)^is_negative * size else NA_real_
}

# lavaan ------------------------------------------------------------------------------------------

lavaan_fields <- function(text, call) {
  rows <- lavaan_rows(text, call)
  named <- rows$op %in% c("~", "=~", "<~", "~~", "~1", "|", "~*~")
  variables <- c(rows$lhs[named], rows$rhs[named & rows$op != "|"])
  nodes <- unique(unlist(strsplit(variables, ":", fixed = TRUE)))
  latent <- which(nodes %in% rows$lhs[rows$op %in% c("=~", "<~")])

  zeros <- rows$lhs[rows$op == "==" & rows$rhs == "0"]
  rows$beta <- replace(rows$ustart, rows$free > 0L, NA)
  rows$beta[rows$label %in% zeros] <- 0
  rows <- rows[rows$op %in% c("~", "=~", "<~", "~~"), ]
  # Of several groups, any one makes an edge, and a coefficient is one that they all share.
  parameter <- paste(rows$lhs, rows$op, rows$rhs)
  differs <- duplicated(parameter) & !duplicated(paste(parameter, rows$beta))
  rows$beta[parameter %in% parameter[differs]] <- NA
  c(list(nodes = nodes, latent = latent), lavaan_edges(rows[!rows$beta %in% 0, ], nodes))
}

# A product a:b stands for both a and b.
lavaan_edges <- function(rows, nodes) {
  measures <- rows$op == "=~"
  tails <- strsplit(replace(rows$rhs, measures, rows$lhs[measures]), ":", fixed = TRUE)
  heads <- strsplit(replace(rows$lhs, measures, rows$rhs[measures]), ":", fixed = TRUE)
  row <- rep(seq_along(tails), lengths(tails) * lengths(heads))
  from <- match(unlist(rep(tails, lengths(heads))), nodes)
  to <- rep(match(unlist(heads), nodes), rep(lengths(tails), lengths(heads)))
  bidirected <- rows$op[row] == "~~"
  in_product <- list(from = lengths(tails)[row] > 1L, to = lengths(heads)[row] > 1L)
  # A product covaries with the causes of its parts, which is no sign of a hidden cause.
  caused <- to[!bidirected]
  is_implied <- in_product$from & from %in% caused | in_product$to & to %in% caused
  kept <- !bidirected | from != to & !is_implied
  list(
    from = from[kept], to = to[kept], type = edge_types(bidirected[kept]),
    beta = replace(rows$beta[row], in_product$from | in_product$to, NA)[kept]
  )
}

# The parameter table, with the covariances that sem() adds. Its first loadings of 1 only set the
# scales of the factors, so they are left free.
lavaan_rows <- function(text, call) {
  if (!requireNamespace("lavaan", quietly = TRUE)) {
    abort_input(
      c("Reading lavaan syntax needs the package lavaan.",
        i = "Install it, or write formulas without quotes, as in {.code list(y ~ x, x ~ z)}."),
      class = "needs_package", call = call
    )
  }
  refuse <- function(error) {
    abort_input(
      c("lavaan cannot read this model.", x = "{conditionMessage(error)}"),
      class = "syntax", call = call
    )
  }
  statements <- tryCatch(lavaan::lavParseModelString(gsub("\r\n?", "\n", text)), error = refuse)
  if (any(statements$op == ":")) {
    abort_input(
      "This lavaan model has several groups or levels, and a DAG holds one.",
      class = "syntax", call = call
    )
  }
  groups <- max(1L, lengths(unlist(attr(statements, "modifiers"), recursive = FALSE)))
  tryCatch(
    lavaan::lavaanify(
      statements,
      auto.var = TRUE, auto.cov.lv.x = TRUE, auto.cov.y = TRUE, fixed.x = TRUE, ngroups = groups,
      warn = FALSE
    ),
    error = refuse
  )
}
