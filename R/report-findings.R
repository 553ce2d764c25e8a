# The sentences of dep_report(). `results` has the result of each step, or NULL.

most_worded_edges <- 5L

# An edge that so many resamples have is called stable.
sure_inclusion <- 0.8

report_findings <- function(results, input) {
  scan <- results$scan
  wandering <- table_about(scan, "scan")$wandering
  c(
    if (!is.null(wandering)) {
      paste0(
        "Are the rows in time order? ", list_names(wandering, 4L), " drift from row to row like ",
        "time series, and such series look strongly related even when they are not. So the pairs ",
        "are only described, and nothing is tested. If the rows are in time order, run the report ",
        "on dep_data(data, time = TRUE), with a cluster if they hold several series. If they are ",
        "independent, run it on dep_data(data)."
      )
    } else if (!is.null(scan)) {
      scan_finding(scan)
    } else {
      # With no other pair left, these are all that was found.
      copies <- grep("^It rises or falls", input$reasons, value = TRUE)
      paste0(names(copies), sub("^It", "", copies))
    },
    if (!is.null(results$fit)) graph_findings(results, input$table),
    if (!is.null(results$dag_test)) diagram_finding(results$dag_test)
  )
}

scan_finding <- function(scan) {
  related <- sum(scan$p_adjusted <= 0.05, na.rm = TRUE)
  untested <- sum(is.na(scan$p_adjusted))
  if (untested == nrow(scan)) {
    return("No pair of columns could be tested.")
  }
  adjusted <- unlist(table_about(scan, "scan")$adjusted)
  paste0(
    "Of ", count_of(nrow(scan), "pair"), " of columns, ",
    if (related == 0L) "none" else format_count(related), if (related > 1L) " are" else " is",
    " related by more than chance",
    if (length(adjusted) > 0L) paste(", after allowing for", list_names(adjusted)), ".",
    if (untested > 0L) paste0(" ", format_count(untested), " could not be tested.")
  )
}

graph_findings <- function(results, table) {
  edges <- results$edges
  nodes <- node_table(results$fit)$node
  lagged <- results$lags
  in_time <- !is.null(lagged)
  alone <- setdiff(nodes, c(edges$from, edges$to, unlist(lagged[lagged$from != lagged$to, 1:2])))
  count <- nrow(edges)
  c(
    paste0(
      if (count == 0L) "No pair was found to be" else count_of(count, "pair"),
      if (count == 1L) " is" else if (count > 1L) " are", " linked directly",
      if (in_time) " at the same time", ", that is, with all the other columns held fixed.",
      if (count > most_worded_edges) paste(" The", most_worded_edges, "strongest links follow.")
    ),
    edge_sentences(rows_of(edges, seq_len(min(count, most_worded_edges))), table),
    if (in_time) lag_finding(lagged),
    indirect_finding(results$scan, edges, nodes),
    if (count > 0L && length(alone) > 0L) {
      paste0("No direct link was found for ", list_names(alone, 8L), ".")
    },
    if (count > 0L && !is.null(edges$inclusion)) stability_finding(edges),
    if (NROW(results$check) > 0L && isTRUE(all(results$check$p_adjusted > 0.05))) {
      "A check for curved and other relations that the graph misses found none."
    }
  )
}

edge_sentences <- function(edges, table) {
  if (length(edges$from) == 0L) {
    return(NULL)
  }
  size <- edges$pcor %||% edges$strength
  sign <- link_signs(edges)
  # A two-level column is named with its level.
  side <- function(names, is_high) {
    at <- match(names, table$names)
    levels <- table$levels[at]
    levels[table$kinds[at] == "ordered" & lengths(levels) == 0L] <- list(c("FALSE", "TRUE"))
    words <- paste(ifelse(is_high, "higher", "lower"), names)
    two <- which(lengths(levels) == 2L)
    level <- unlist(Map(`[`, levels[two], 1L + rep_len(is_high, length(names))[two]))
    replace(words, two, paste(names[two], "=", level))
  }
  is_signed <- !is.na(sign)
  is_rising <- !is_signed | sign > 0
  # The level that is named is the high one, to which the sign refers.
  is_turned <- !is_rising & lengths(table$levels[match(edges$to, table$names)]) == 2L
  first <- sub("^([hl])(igher |ower )", "\\U\\1\\E\\2", side(edges$from, !is_turned), perl = TRUE)
  paste0(
    ifelse(
      is_signed, paste(first, "goes with", side(edges$to, is_rising | is_turned)),
      paste(edges$from, "and", edges$to, "depend on each other")
    ),
    if (is.null(edges$pcor)) " (strength " else " (partial correlation ", format_number(size, 2L),
    if (!is.null(edges$inclusion)) {
      ifelse(edges$inclusion < sure_inclusion, ", but not stable", "")
    },
    ")", ifelse(is_signed, "", paste(":", edges$pattern)), "."
  )
}

link_signs <- function(edges) sign(edges$pcor %||% edges$sign)

lag_finding <- function(lagged) {
  lagged <- lagged[lagged$from != lagged$to, ]
  if (nrow(lagged) == 0L) {
    return("No column was found to predict another at a later time.")
  }
  best <- lagged[which.max(abs(lagged$estimate)), ]
  paste0(
    "Over time there ", is_or_are(lagged$from), " ", count_of(nrow(lagged), "link"),
    " from one column to another", if (nrow(lagged) > 1L) ". The strongest", ": higher ", best$from,
    " is followed by ",
    if (best$estimate > 0) "higher " else "lower ", best$to, ", ", count_of(best$lag, "step"),
    " later."
  )
}

# Pairs that are related, have no edge, and are joined by a path.
indirect_finding <- function(scan, edges, nodes) {
  graph <- index_graph(length(nodes), match(edges$from, nodes), match(edges$to, nodes))
  part <- igraph::components(graph)$membership
  ends <- cbind(match(scan$from, nodes), match(scan$to, nodes))
  rows <- which(
    scan$p_adjusted <= 0.05 & !pair_ids(scan, nodes) %in% pair_ids(edges, nodes) &
      part[ends[, 1L]] == part[ends[, 2L]]
  )
  if (length(rows) > 0L) {
    first <- ends[rows[1L], ]
    ways <- igraph::all_shortest_paths(graph, first[1L], first[2L])$res
    between <- sort(nodes[setdiff(unlist(lapply(ways, as.integer)), first)], method = "radix")
    paste0(
      count_of(length(rows), "related pair"), if (length(rows) == 1L) " has" else " have",
      " no direct link in the graph", if (length(rows) == 1L) ": " else ". The clearest is ",
      list_names(nodes[first]), ", which are connected through ", list_names(between, 4L), "."
    )
  }
}

stability_finding <- function(edges) {
  doubtful <- which(edges$inclusion < sure_inclusion)
  doubtful <- doubtful[order(edges$inclusion[doubtful])]
  often <- paste("in at least", format_percent(sure_inclusion), "of resamples of the data.")
  if (length(doubtful) == 0L) {
    return(paste("Every direct link came back", often))
  }
  named <- sprintf(
    "%s -- %s (%.0f%%)", edges$from[doubtful], edges$to[doubtful], 100 * edges$inclusion[doubtful]
  )
  paste0(
    format_count(nrow(edges) - length(doubtful)), " of the ", count_of(nrow(edges), "direct link"),
    " came back ", often, " Treat with caution: ", list_names(named, 4L), "."
  )
}

diagram_finding <- function(test) {
  if (is.na(test$p_value)) {
    return("The diagram implies nothing that these data can test.")
  }
  if (test$p_value > 0.05) {
    return("The data do not contradict the diagram. That does not prove it.")
  }
  paste("The data contradict the diagram.", suspect_edge(test$tests, TRUE))
}

report_cautions <- function(results, input) {
  aside <- names(which(!is.na(input$reasons)))
  check <- results$check
  missed <- which(check$p_adjusted <= 0.05)
  c(
    if (is.null(input$roles) && !is.null(results$fit)) row_questions(input),
    if (length(aside) > 0L) {
      paste0(list_names(aside, 6L), " ", is_or_are(aside), " set aside; the reasons are below.")
    },
    if (NROW(results$edges) > 0L && !any(results$scan$p_adjusted <= 0.05, na.rm = TRUE)) {
      "The graph has links although no pair alone passes its test, so take them as leads only."
    },
    if (NROW(results$edges) > 0L) reversal_caution(results$edges, results$scan),
    if (length(missed) > 0L) {
      paste0(
        "The graph misses something in ", count_of(length(missed), "pair"), ". The clearest is ",
        pattern_words(check$pattern[missed[1L]]), " between ", check$from[missed[1L]], " and ",
        check$to[missed[1L]], "."
      )
    },
    if (!is.null(results$fit) && is.null(results$bootstrap)) {
      "The graph was not resampled, so it is not known how stable its links are. See `resamples`."
    },
    if (NROW(results$edges) > 0L) {
      "A link does not say which column causes which, and something unmeasured may cause both."
    }
  )
}

# A strong edge against the pair's own correlation is the mark of a total that is not exact.
reversal_caution <- function(edges, scan) {
  names <- table_about(scan, "scan")$variables
  plain <- scan$spearman[match(pair_ids(edges, names), pair_ids(scan, names))]
  first <- which(link_signs(edges) * plain < 0 & abs(edges[[3L]]) >= least_full_pcor)[1L]
  if (!is.na(first)) {
    paste0(
      "The link of ", edges$from[first], " and ", edges$to[first], " has the opposite sign to ",
      "their plain correlation. That happens when another column causes both, is an effect of ",
      "both, or is their total. If one is a total, leave it out."
    )
  }
}

# Signs that rows which nobody declared are in time order or in groups.
row_questions <- function(input) {
  frame <- input$frame
  is_time <- vapply(frame, inherits, NA, c("Date", "POSIXt")) |
    grepl("^(date|year|month|week|day|wave)$", names(frame), ignore.case = TRUE) |
    names(frame) %in% names(grep("holds dates", input$reasons, fixed = TRUE, value = TRUE))
  groups <- names(grep("of an ID|too many for a graph", input$reasons, value = TRUE))
  groups <- Filter(function(name) anyDuplicated(frame[[name]]) > 0L, groups)
  c(
    if (any(is_time) || isTRUE(input$table$rows_alike)) {
      paste0(
        "Are the rows in time order? They were taken as independent, but ",
        if (any(is_time)) {
          paste(list_names(names(frame)[is_time]), "may be a time.")
        } else {
          "neighbouring rows are alike. That is harmless if the table was merely sorted."
        },
        " If they are a series, some links may be spurious: name the time in dep_data(), and run ",
        "the report on that."
      )
    },
    if (length(groups) > 0L) {
      paste0(
        "Do the rows come in groups? Values of ", list_names(groups), " repeat. If several rows ",
        "belong to one person or place, name that column as the cluster in dep_data()."
      )
    }
  )
}

describe_input <- function(input) {
  table <- input$table
  holes <- if (!is.null(table)) sum(count_missing_cpp(table)$columns) else 0
  c(
    paste0(
      "The table has ", count_of(nrow(input$frame), "row"), " and ",
      count_of(length(input$reasons), "variable"), ", of which ",
      format_count(sum(is.na(input$reasons))), " can be analysed.",
      if (holes > 0) paste0(" These lack ", count_of(holes, "value"), ".")
    ),
    role_sentences(table$roles),
    if (!is.null(input$given)) {
      paste0(
        input$given, " has too few clusters to generalise from, so all relations are those within ",
        "these clusters."
      )
    },
    if (length(input$renamed) > 0L) {
      paste0("Columns without a name of their own are called ", list_names(input$renamed), ".")
    }
  )
}
