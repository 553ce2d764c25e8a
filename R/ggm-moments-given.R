# The columns that are adjusted for and are no variables.

# The given columns in an order that the user's does not change. It decides which of two that say
# the same is dropped.
with_given_sorted <- function(table) {
  if (!is.null(table$given)) {
    by_name <- order(enc2utf8(table$given$names), method = "radix")
    table$given <- subset_table(table$given, columns = by_name)
  }
  table
}

# NULL, or the rows that have every given value, and a note on the others.
given_gaps <- function(table, call) {
  given <- table$given
  if (!anyNA(given$values, recursive = TRUE)) {
    return(NULL)
  }
  counts <- count_missing_cpp(given)
  kept <- which(counts$rows == 0)
  lacking <- given$names[counts$columns > 0]
  if (length(kept) < 2L) {
    abort_input(
      c("Only {length(kept)} of the {table$rows} rows can be used: the others lack
         {.val {lacking}}.",
        i = "Leave {cli::qty(length(lacking))}{?it/them} out of {.arg given}."),
      class = "too_few_rows", call = call
    )
  }
  left_out <- table$rows - length(kept)
  list(kept = kept, note = c(given = sprintf(
    "%s of %s rows %s left out for a missing value in `given` (%s).", format_count(left_out),
    format_count(table$rows), if (left_out == 1) "was" else "were", quoted_names(lacking)
  )))
}

given_note <- function(given) {
  if (!is.null(given)) {
    levels <- lengths(given$levels)
    sizes <- ifelse(levels > 2L, paste0(" (", format_count(levels), " levels)"), "")
    paste0("Adjusted for ", list_names(paste0(given$names, sizes)), ".")
  }
}

# Words the core's failures that come of `given`, and lets others pass.
check_adjusted <- function(estimate, table, call) {
  switch(estimate$kind,
    determined = {
      columns <- unique(table$names[estimate$indices])
      abort_input(
        c("{cli::qty(length(columns))}Column{?s} {.val {columns}} {?is/are} determined by
           {.val {table$given$names}}, so nothing is left of
           {cli::qty(length(columns))}{?it/them} to relate.",
          i = "Leave {cli::qty(length(columns))}{?it/them} out, or name
               {cli::qty(length(columns))}{?it/them} in {.arg given} too."),
        class = "determined_column", call = call, columns = columns
      )
    },
    no_rows_left = abort_input(
      c("Adjusting for {.val {table$given$names}} uses up all {format_count(table$rows)} rows.",
        i = "Each number and each level of a category takes one."),
      class = "too_few_rows", call = call
    ),
    too_many_levels = abort_input(
      c("Polychoric correlations cannot be adjusted for a category of over 20 levels, such as
         {.val {table$given$names[which.max(lengths(table$given$levels))]}}.",
        i = "Use {.code cor = \"normal_scores\"}."),
      class = "too_many_levels", call = call
    )
  )
}

# The observations behind some moments. Their `n` is less by what was spent on adjusting.
moments_cases <- function(moments) moments$n + (moments$spent %||% 0)

table_cases <- function(table) sum(table$roles$counts %||% as.double(table$rows))
