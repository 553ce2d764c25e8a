# dag_effects() of a diagram whose members differ in the effect, or in its parts.

# The groups of members that agree on the effect. A case has the positions of the `edges` that it
# directs, and their `heads`.
effect_cases <- function(dag, ends, control) {
  call <- control$frame
  most <- min(limits$possible_effects$most, limits$possible_edges$most %/% length(dag$from))
  cases <- dag_value(effect_cases_cpp(dag, ends, max(most, 1L), control), call)
  if (length(cases) > 1L) {
    advice <- "The effect depends on many directions. Add those that you know with dag_edit()."
    check_limit(length(cases), "possible_effects", advice, call)
    check_limit(as.double(length(cases)) * length(dag$from), "possible_edges", advice, call)
  }
  lapply(cases, function(case) list(edges = case[c(TRUE, FALSE)], heads = case[c(FALSE, TRUE)]))
}

case_diagram <- function(case, dag) {
  dag$type[case$edges] <- "->"
  with_turned(dag, case$edges[dag$to[case$edges] != case$heads])
}

# Where the members agree on the effect: the undirected edges on which its paths depend, and whether
# the direct effect does too. NULL if there are none.
undecided_parts <- function(dag, ends, call = parent.frame()) {
  if (!has_undirected(dag)) {
    return(NULL)
  }
  member <- redirected(dag, "member", call)
  related <- function(node, relation) {
    dag_value(relatives_cpp(member, node, relation, run_control(NULL, call)), call)$in_all
  }
  causal <- intersect(related(ends[1], "descendants"), c(related(ends[2], "ancestors"), ends[2]))
  closed <- redirected(dag, "closed", call)
  edges <- which(closed$type == "--" & (closed$from %in% causal | closed$to %in% causal))
  if (length(edges) > 0L) {
    direct <- deciding_edge(dag, ends_question(ends), "direct", call)
    list(edges = edge_texts(closed, edges), has_direct = !is.null(direct))
  }
}

# `found` is a value of effects_cpp() that lists no path.
without_undecided <- function(found, undecided) {
  is_split <- effect_types[found$rows[1L, ]] %in% c("direct", "indirect")
  is_size <- effect_fields %in% c("estimate", "std_error")
  if (undecided$has_direct) found$rows[is_size, is_split] <- NA
  found$complete <- TRUE
  found
}

# `estimate` gives the effects of a diagram whose members agree.
possible_effects <- function(cases, dag, ends, estimate, control) {
  has_informed <- FALSE
  inform_once <- function(message) {
    if (has_informed) invokeRestart("muffleMessage")
    has_informed <<- TRUE
  }
  fits <- lapply(seq_along(cases), function(i) {
    poll(control, "Estimating the possible effects", i - 1, length(cases))
    diagram <- case_diagram(cases[[i]], dag)
    if (dag_value(plan_effect_cpp(diagram, ends, control), control$frame)$edges > 0L) {
      withCallingHandlers(estimate(diagram), condep_message_missing_rows = inform_once)
    }
  })
  fitted <- Filter(Negate(is.null), fits)
  effects <- fitted[[1L]]
  crude <- checked_rows(effects, effects$type == "crude")
  blank <- crude
  blank[setdiff(names(crude), c("type", "contrast", "by"))] <- list(rep(NA, length(crude$type)))
  blank$type[] <- "adjusted"
  possible <- Map(function(case, fit) {
    directions <- edge_texts(case_diagram(case, dag), case$edges)
    possible_rows(fit, blank, paste("if", toString(directions)))
  }, cases, fits)
  rows <- do.call(Map, c(list(c, blank), possible, list(crude)))
  if (!is.null(rows[["by"]])) rows <- rows_of(rows, order(match(rows$by, crude$by)))

  table <- new_table(rows[names(effects)], "condep_effects")
  about <- attr(effects, "about")
  abouts <- lapply(fitted, attr, "about")
  for (field in c("absent", "holey", "instruments")) {
    about[[field]] <- unique(unlist(lapply(abouts, `[[`, field)))
  }
  about[c("undecided", "is_lone_edge", "left_out")] <- list(
    edge_texts(dag, unique(unlist(lapply(cases, `[[`, "edges")))), FALSE,
    max(vapply(abouts, `[[`, 0, "left_out"))
  )
  estimates <- rows$estimate[rows$type == "possible" & !is.na(rows$estimate)]
  if (length(estimates) == length(cases) && !about$has_contrasts && is.null(about[["by"]])) {
    about$possible <- list(contrast = crude$contrast, range = range(estimates))
  }
  about$checks <- c(list(term = effect_terms(table, about)), rows[check_fields])
  structure(
    table,
    n = max(vapply(fitted, attr, 0, "n", TRUE)), complete = TRUE,
    sensitivity = attr(effects, "sensitivity")[0L, ], about = about
  )
}

check_fields <- c("obstacle", "without_overlap", "strength")

# Some rows of a result as a list of columns, with what its checks found.
checked_rows <- function(effects, rows) {
  rows_of(c(as.list(effects), attr(effects, "about")$checks[check_fields]), rows)
}

# A case without a `fit` has no path, and so exactly no effect.
possible_rows <- function(fit, blank, condition) {
  if (is.null(fit)) {
    rows <- blank
    rows[c("estimate", "std_error", "conf_low", "conf_high")] <- list(double(length(rows$type)))
    rows$df[] <- Inf
    rows$path[] <- "no effect"
  } else {
    type <- if (any(fit$type == "instrumental")) "instrumental" else "adjusted"
    rows <- checked_rows(fit, fit$type == type)
    rows$path[is.na(rows$path)] <- "no adjustment removes the bias"
    if (type == "adjusted") rows$strength[] <- NA
  }
  rows$type[] <- "possible"
  rows$path <- paste0(condition, " (", rows$path, ")")
  rows
}

possible_sentences <- function(about) {
  c(
    paste0(
      "The effect depends on the direction of ", list_names(about$undecided),
      ", so there is an estimate for each case."
    ),
    if (!is.null(about[["possible"]])) {
      paste0(
        "Depending on the case, ", cause_words(about$possible, about), " changes ",
        outcome_words(about), " by between ", list_names(format_number(about$possible$range)), "."
      )
    },
    "If you know a direction, add it with dag_edit()."
  )
}
