# The result of dag_effects(), and its methods.

# These three follow src/core/causal/effects.h.
effect_fields <- c(
  "type", "estimate", "std_error", "df", "level", "reference", "n", "obstacle", "without_overlap",
  "strength", "residual_df"
)
effect_types <- c(
  "adjusted", "total", "direct", "indirect", "path", "crude", "risk_ratio", "instrumental"
)
effect_obstacles <- c(
  NA, "the complete rows are too few", "a column is constant in the rows used",
  "a cause does not vary once the other columns are given",
  "the levels overlap too little to be compared",
  "a level has no events, or a fitted chance below 0",
  "too few clusters bear on it"
)

# `found` has a value of effects_cpp() for each of `groups`, or one if there are none.
new_effects <- function(found, groups, plan, table, about) {
  numbers <- do.call(cbind, lapply(found, `[[`, "rows"))
  rows <- stats::setNames(lapply(seq_along(effect_fields), function(i) numbers[i, ]), effect_fields)
  rows$type <- effect_types[rows$type]
  rows$by <- rep(groups, vapply(found, function(one) ncol(one$rows), 0L)[seq_along(groups)])
  x <- match(about$x, table$names)
  rows$contrast <- contrast_labels(rows, table, x)
  if (about$model == "flexible") rows <- with_fullest_total(rows)

  nodes <- plan$dag$nodes
  names_of <- function(set) nodes[set[!set %in% plan$dag$selected]]
  adjusted_for <- if (!is.null(plan$set)) names_of(plan$set)
  instruments <- names_of(plan$instrumental$instruments)
  path <- rep(NA_character_, length(rows$type))
  path[rows$type == "path"] <- found[[1L]]$paths
  path[rows$type == "adjusted" | rows$type == "risk_ratio"] <- adjustment_text(adjusted_for)
  path[rows$type == "instrumental"] <- paste("by way of", toString(instruments))

  is_ratio <- rows$type == "risk_ratio"
  estimate <- replace(rows$estimate, is_ratio, exp(rows$estimate[is_ratio]))
  std_error <- replace(rows$std_error, is_ratio, (rows$std_error * estimate)[is_ratio])
  p_value <- 2 * stats::pt(-abs(rows$estimate / rows$std_error), rows$df)
  bounds <- effect_bounds(rows$type, estimate, std_error, rows$df, about$conf_level)
  columns <- list(
    type = rows$type, path = path, estimate = estimate, std_error = std_error,
    conf_low = bounds[, 1L], conf_high = bounds[, 2L], contrast = rows$contrast,
    p_value = replace(p_value, is.nan(p_value), NA), n = rows$n, df = rows$df
  )
  columns$by <- rows$by
  effects <- new_table(columns, "condep_effects")

  about <- c(about, column_words(table, about, rows), list(
    has_contrasts = length(unique(rows$contrast[!is.na(rows$contrast)])) > 1L,
    has_path = plan$edges > 0L,
    is_lone_edge = plan$edges == 1L && is.null(about$undecided_parts),
    listed = length(found[[1L]]$paths),
    has_path_rows = any(rows$type == "path"),
    unidentified = matrix(nodes[plan$unidentified], 2L), absent = nodes[plan$absent],
    holey = nodes[plan$holey], instruments = instruments,
    instruments_given = names_of(plan$instrumental$given), row_notes = row_notes(table),
    is_counted = !is.null(table$roles$counts), format = result_format
  ))
  terms <- effect_terms(effects, about)
  about$checks <- list(
    term = terms, obstacle = effect_obstacles[rows$obstacle],
    without_overlap = rows$without_overlap, strength = rows$strength
  )
  attributes(effects) <- c(attributes(effects), list(
    adjusted_for = adjusted_for, n = main_rows(rows), complete = found[[1L]]$complete,
    sensitivity = sensitivity_table(rows, terms, about$conf_level), about = about
  ))
  effects
}

# The two values of a number are levels only if they are one unit apart. A row that does not say
# what it compares takes after the others, if these agree.
contrast_labels <- function(rows, table, x) {
  gap <- rows$level - rows$reference
  is_step <- which(if (table$kinds[x] == "number") gap == 1 else gap > 0)
  if (length(is_step) == 0L) {
    return(rep("+1", length(rows$level)))
  }
  label <- function(values) level_labels(table, x, values[is_step])
  labels <- paste(label(rows$level), "vs", label(rows$reference))
  usual <- if (all(labels == labels[1L])) labels[1L] else NA_character_
  replace(rep(usual, length(rows$level)), is_step, labels)
}

# The total needs no mediator, so it need not lose the rows that lack one.
with_fullest_total <- function(rows) {
  key <- paste(rows$by, rows$contrast)
  totals <- which(rows$type == "total")
  adjusted <- which(rows$type == "adjusted")
  adjusted <- adjusted[match(key[totals], key[adjusted])]
  is_fuller <- rows$n[adjusted] > rows$n[totals] | rows$obstacle[totals] > 1 & is.na(rows$n[totals])
  is_fuller <- which(is_fuller & !is.na(rows$estimate[adjusted]))
  for (field in c("estimate", "std_error", "df", "n", "obstacle")) {
    rows[[field]][totals[is_fuller]] <- rows[[field]][adjusted[is_fuller]]
  }
  rows
}

# The cases behind the effect itself, in all groups together.
main_rows <- function(rows) {
  for (type in c("adjusted", "instrumental", "total", "crude")) {
    used <- which(rows$type == type & !is.na(rows$n))
    if (length(used) > 0L) {
      return(sum(rows$n[used[!duplicated(rows$by[used] %||% logical(length(used)))]]))
    }
  }
  0
}

# What the sentences call the two columns: the `levels` of each contrast, the `event` whose chance
# is the outcome, and in `contrasts` what a unit of an ordered factor is.
column_words <- function(table, about, rows) {
  x <- match(about$x, table$names)
  y <- match(about$y, table$names)
  steps <- which(!duplicated(rows$contrast) & rows$contrast != "+1" & !is.na(rows$level))
  event <- NULL
  if (any(rows$type == "risk_ratio") || length(table$levels[[y]]) == 2L) {
    values <- range(table_column(table, y), na.rm = TRUE)
    if (diff(values) == 1) event <- level_labels(table, y, values[2L])
  }
  is_stepped <- table$kinds == "ordered" & lengths(table$levels) > 2L &
    seq_along(table$names) %in% c(y, if (about$model == "linear") x)
  list(
    levels = list(
      contrast = rows$contrast[steps], level = level_labels(table, x, rows$level[steps]),
      reference = level_labels(table, x, rows$reference[steps])
    ),
    event = event,
    contrasts = sprintf("One unit of %s is one step up its levels.", table$names[is_stepped])
  )
}

# Cinelli and Hazlett (2020). `strength` is the partial Cohen's f, and the critical f is that of
# the estimate's own standard error.
sensitivity_table <- function(rows, terms, conf_level) {
  used <- which(rows$type == "adjusted" & !is.na(rows$strength))
  f <- rows$strength[used]
  df <- rows$residual_df[used]
  quantile <- stats::qt((1 + conf_level) / 2, pmax(pmin(rows$df[used], df - 1), 1))
  critical <- quantile * f * abs(rows$std_error / rows$estimate)[used] * sqrt(df / pmax(df - 1, 1))
  robustness <- function(f) 2 / (1 + sqrt(1 + 4 / f^2))
  to_interval <- robustness(pmax(f - critical, 0))
  is_extreme <- which(f > critical & f > 1 / critical)
  to_interval[is_extreme] <- 1 - ((1 + critical^2) / (1 + f^2))[is_extreme]
  new_table(list(
    term = terms[used], partial_r2 = 1 / (1 + 1 / f^2), robustness_value = robustness(f),
    robustness_interval = replace(to_interval, f == 0, 0)
  ))
}

adjustment_text <- function(set) {
  if (is.null(set)) {
    NA_character_
  } else if (length(set) == 0L) {
    "no adjustment needed"
  } else {
    paste("adjusted for", toString(set))
  }
}

effect_bounds <- function(type, estimate, std_error, df, level) {
  margins <- outer(stats::qt((1 + level) / 2, df) * std_error, c(-1, 1))
  bounds <- estimate + margins
  is_ratio <- type == "risk_ratio"
  bounds[is_ratio, ] <- (estimate * exp(margins / estimate))[is_ratio, ]
  bounds
}

# Format 1 did not store the degrees of freedom, but the adjusted interval shows them.
effect_df <- function(x, about) {
  if (!is.null(x[["df"]])) {
    return(x[["df"]])
  }
  df <- rep(Inf, nrow(x))
  row <- match("adjusted", x$type)
  quantile <- (x$conf_high[row] - x$conf_low[row]) / (2 * x$std_error[row])
  if (!is.finite(quantile)) {
    return(df)
  }
  # No regression has more columns than a correlation matrix may.
  candidates <- seq(max(attr(x, "n") - limits$variables$most - 1, 1), attr(x, "n"))
  misses <- abs(stats::qt((1 + about$conf_level) / 2, candidates) - quantile)
  replace(df, x$type == "adjusted", candidates[which.min(misses)])
}

# A name for each row, which tells its contrast and group if there are several.
effect_terms <- function(x, about = table_about(x, "about"), path = x$path) {
  is_path <- x$type %in% c("path", "possible")
  terms <- replace(x$type, is_path, path[is_path])
  if (isTRUE(about$has_contrasts)) {
    named <- !is.na(x$contrast)
    terms[named] <- paste0(terms, ": ", x$contrast)[named]
  }
  if (!is.null(about[["by"]])) terms <- sprintf("%s, %s = %s", terms, about[["by"]], x$by)
  terms
}

#' @export
coef.condep_effects <- function(object, ...) {
  check_dots_empty(...)
  stats::setNames(c(object$estimate), effect_terms(object))
}

#' @export
confint.condep_effects <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  level <- check_number(level, 0, 1, open = TRUE)
  terms <- tidy(object, conf.level = level)
  interval_matrix(terms, if (!missing(parm)) parm, level, function(unknown, call) {
    abort_unknown_name(as.character(unknown), terms$term, "parm", "effect", call)
  })
}

#' @export
tidy.condep_effects <- function(x, conf.int = TRUE, # nolint: object_name_linter.
                                conf.level = NULL, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  columns <- list(
    term = effect_terms(x), type = c(x$type), estimate = c(x$estimate), std.error = c(x$std_error)
  )
  columns$p.value <- c(x[["p_value"]])
  if (check_flag(conf.int)) {
    about <- table_about(x, "about")
    level <- check_number(conf.level %||% about$conf_level, 0, 1, TRUE, "conf.level")
    bounds <- effect_bounds(x$type, x$estimate, x$std_error, effect_df(x, about), level)
    columns[c("conf.low", "conf.high")] <- list(bounds[, 1], bounds[, 2])
  }
  for (name in intersect(c("contrast", "by", "n"), names(x))) columns[[name]] <- c(x[[name]])
  new_table(columns)
}
