# Correlation and covariance matrices: telling one from a table of observations, and checking it.

# A table further from square than this is taken as observations without a closer look.
most_extra_rows <- 20L

# The largest difference between mirrored correlations that rounding, as in solve(), explains.
mirror_tolerance <- 1e-6

is_nearly_square <- function(shape) {
  length(shape) == 2L && min(shape) >= 2L && abs(shape[1L] - shape[2L]) <= most_extra_rows
}

# `x` as a named square matrix that has every value, if it is meant as a correlation or covariance
# matrix; else NULL.
as_square_matrix <- function(x, n, call) {
  if (!is_nearly_square(dim(x))) {
    return(NULL)
  }
  if (is.table(x) && any(x %% 1 != 0, na.rm = TRUE)) x <- unclass(x)
  if (!is.null(own_roles(x))) {
    return(NULL)
  }
  check_no_marks(x, call)
  square <- find_square(if (is.data.frame(x)) without_empty_end(x) else x, call)
  if (is.null(square)) {
    return(NULL)
  }
  has_other_n <- !is.null(n) && n != nrow(square$values)
  if (square$names_agree || has_other_n || looks_like_moments(square$values)) {
    values <- `dimnames<-`(square$values, list(square$variables, square$variables))
    if (anyNA(values)) fill_triangle(values, call) else values
  }
}

# For a function that needs rows, and would take a correlation matrix for a few of them.
check_not_moments <- function(data, call = parent.frame(), advice = NULL) {
  shape <- dim(data)
  if (length(shape) != 2L || shape[1L] < 2L || !(shape[2L] - shape[1L]) %in% 0:1) {
    return(invisible())
  }
  square <- tryCatch(find_square(data, call), condep_error = function(error) NULL)
  # A few rows of small whole numbers can be symmetric by chance.
  is_meant <- !is.null(square) &&
    (square$names_agree || any(square$values %% 1 != 0, na.rm = TRUE))
  if (is_meant && looks_like_moments(square$values)) {
    abort_input(
      c("{.arg data} looks like a correlation or covariance matrix.",
        i = advice %||% "This needs the observations themselves, one in each row."
      ),
      class = "needs_rows", call = call
    )
  }
}

# Papers star their correlations, and put reliabilities in brackets on the diagonal.
check_no_marks <- function(x, call) {
  columns <- if (is.data.frame(x)) x else list(x)
  is_text <- function(column) is.character(column) || is.factor(column)
  text <- unlist(lapply(Filter(is_text, columns), as.character), use.names = FALSE)
  marked <- grep("[.][0-9]+ *[*]+ *$|^ *[(]0?[.][0-9]+[)] *$", text, value = TRUE, useBytes = TRUE)
  if (length(marked) > 0L) {
    abort_input(
      c("{.arg x} looks like a paper's correlations, with stars or brackets: {.val {marked[1]}}.",
        i = "Keep only the numbers, as {.code as.numeric(gsub(\"[*()]\", \"\", column))} does, and
             put 1 on the diagonal."
      ),
      class = "marked_matrix", call = call
    )
  }
}

find_square <- function(x, call) {
  shape <- dim(x)
  if (shape[1L] == shape[2L] && is.null(first_column_text(x))) {
    return(square_values(x, call))
  }
  square <- if (shape[1L] == shape[2L] - 1L && is.data.frame(x)) labelled_square_values(x, call)
  if (is.null(square)) {
    check_not_part_of_matrix(x, call)
  }
  square
}

# Spreadsheets often save some empty rows below a table.
without_empty_end <- function(x) {
  if (!is.atomic(x[[2L]]) || !is.na(x[[2L]][nrow(x)])) {
    return(x)
  }
  is_filled <- function(column) if (is.character(column)) !column %in% c("", NA) else !is.na(column)
  filled <- unlist(lapply(x, function(column) which(is_filled(column))))
  x[seq_len(min(max(filled, 2L), nrow(x))), , drop = FALSE]
}

first_column_text <- function(x) {
  if (is.data.frame(x) && (is.character(x[[1L]]) || is.factor(x[[1L]]))) as.character(x[[1L]])
}

# Rows named after the variables are not observations.
check_not_part_of_matrix <- function(x, call) {
  labels <- first_column_text(x)
  columns <- ncol(x) - !is.null(labels)
  shared <- intersect(c(labels, given_row_names(x)), colnames(x))
  if (length(shared) > max(columns / 2, 1) && !all(grepl("^[0-9]+$", shared, useBytes = TRUE))) {
    abort_input(
      c("{.arg x} has rows named after its columns, as a correlation matrix does, but it has
         {nrow(x)} rows and {columns} columns of values.",
        i = "Keep the same variables in both, and leave out means, totals and empty columns."
      ),
      class = "asymmetric_matrix", call = call
    )
  }
}

# The numbers of a square table, with its rows in the order of its columns if they have their names.
square_values <- function(x, call, row_names = given_row_names(x)) {
  table <- as_table(x, arg = "x", call = call)
  square <- list(values = table_matrix(table), variables = table$names, names_agree = TRUE)
  if (identical(row_names, table$names)) {
    return(square)
  }
  order <- match_row_names(row_names, table$names)
  square$names_agree <- !is.null(order)
  if (square$names_agree) {
    square$values <- square$values[order, ]
    square$variables <- variable_names(row_names[order], "x", call)
  } else if (is.null(colnames(x)) && !is.null(row_names) && looks_like_moments(square$values)) {
    square$variables <- variable_names(row_names, "x", call)
  }
  square
}

given_row_names <- function(x) {
  if (is.array(x) || is.character(attr(x, "row.names")) || isS4(x)) dimnames(x)[[1L]]
}

# A matrix saved with its row names, or row numbers, has them in its first column when read back.
labelled_square_values <- function(x, call) {
  first <- x[[1L]]
  labels <- if (is.atomic(first)) as.character(first)
  if (!is.null(first_column_text(x)) || identical(labels, names(x)[-1L])) {
    square_values(as.data.frame(x)[-1L], call, labels)
  } else if (identical(labels, as.character(seq_len(nrow(x))))) {
    square_values(as.data.frame(x)[-1L], call, NULL)
  }
}

# The row of each column, allowing for the changes read.csv() makes to a header; else NULL.
match_row_names <- function(row_names, column_names) {
  if (is.null(row_names)) {
    return(NULL)
  }
  order <- match(column_names, row_names)
  if (anyNA(order) && all(validEnc(row_names))) {
    order <- match(column_names, make.names(row_names, unique = TRUE))
  }
  if (!anyNA(order)) order
}

# Whether a square table has the marks of a correlation or covariance matrix, even a faulty one.
looks_like_moments <- function(values) {
  mirrored <- t(values)
  if (identical(values, mirrored) || isTRUE(all(diag(values) == 1))) {
    return(TRUE)
  }
  below <- lower.tri(values)
  lower <- values[below]
  upper <- mirrored[below]
  if (all(is.na(lower)) || all(is.na(upper))) {
    return(TRUE)
  }
  # Zeros mirror each other in any sparse table, so they are no evidence.
  agree <- abs(lower - upper) <= 0.01 * abs(lower)
  isTRUE(all(diag(values) > 0) && mean(agree[lower != 0 | upper != 0], na.rm = TRUE) > 0.6)
}

# Papers print one triangle and leave the other blank, and often the unit diagonal too.
fill_triangle <- function(values, call) {
  if (all(is.na(diag(values))) && all(abs(values) <= 1, na.rm = TRUE)) {
    diag(values) <- 1
  }
  blank <- is.na(values)
  values[blank] <- t(values)[blank]
  if (anyNA(values)) {
    pair <- colnames(values)[sort(which(is.na(values), arr.ind = TRUE)[1L, ])]
    abort_input(
      c(
        "The matrix has no value for {.val {unique(pair)}}.",
        i = "{.fn cor} gives {.val {NA}} for a column that is constant or has missing values. Pass
             the observations instead: missing values are allowed there."
      ),
      class = "incomplete_matrix", call = call, columns = pair
    )
  }
  values
}

# The correlations and standard deviations in a value of as_square_matrix().
standardize_matrix <- function(values, control, call) {
  variance <- diag(values, names = FALSE)
  if (min(variance) <= 0) {
    abort_variance(values, which.min(variance), call)
  }
  sd <- sqrt(variance)
  scaled <- to_correlation_cpp(values, control)
  if (scaled$widest_gap > mirror_tolerance) {
    gap <- abs(values - t(values)) / tcrossprod(sd)
    abort_asymmetric(values, sort(arrayInd(which.max(gap), dim(gap))), call)
  }
  list(cor = scaled$cor, sd = sd)
}

# Whether typed correlations may have something other than variances on their diagonal.
has_odd_diagonal <- function(values) {
  is_typed <- function(x) all(abs(x) <= 1 & abs(x - round(x, 3)) < 1e-12)
  is_typed(values[-1L, 1L]) && any(diag(values) != 1) && any(values[-1L, 1L] != 0) &&
    is_typed(values[lower.tri(values)])
}

odd_diagonal_advice <- paste(
  "If these are correlations with reliabilities or standard deviations on the diagonal, as papers",
  "print them, set the diagonal to 1."
)

inform_odd_diagonal <- function(values) {
  if (has_odd_diagonal(values)) {
    inform_data(
      c("!" = "The diagonal is not all 1, so `x` is read as covariances.", i = odd_diagonal_advice),
      class = "odd_diagonal"
    )
  }
}

abort_variance <- function(values, j, call) {
  abort_input(
    c(
      "The matrix gives {.val {colnames(values)[j]}} a variance of {values[[j, j]]}.",
      i = "The diagonal of a correlation or covariance matrix is positive."
    ),
    class = if (values[[j, j]] == 0) "constant_column" else "indefinite_matrix", call = call
  )
}

abort_asymmetric <- function(values, cell, call) {
  abort_input(
    c(
      "The matrix is not symmetric: for {.val {colnames(values)[cell]}} it has
       {signif(values[cell[1], cell[2]], 7)} above the diagonal and
       {signif(values[cell[2], cell[1]], 7)} below it.",
      i = "Correct one of them, or set a whole triangle to {.val {NA}} to use the other."
    ),
    class = "asymmetric_matrix", call = call, columns = colnames(values)[cell]
  )
}

abort_indefinite <- function(values, cor, call) {
  worst <- which.max(abs(cor) - diag(nrow(cor)))
  pair <- colnames(cor)[sort(arrayInd(worst, dim(cor)))]
  abort_input(
    c("The matrix is indefinite: no data have these correlations.",
      x = if (abs(cor[worst]) > 1) {
        "It gives {.val {pair}} a correlation of {signif(cor[worst], 4)}."
      },
      i = if (has_odd_diagonal(values)) odd_diagonal_advice,
      i = "Pairwise deletion, polychoric estimates, rounding and typing errors can do this. Pass
           the observations if you have them, or repair it with {.fn Matrix::nearPD}."
    ),
    class = "indefinite_matrix", call = call, columns = if (abs(cor[worst]) > 1) pair
  )
}
