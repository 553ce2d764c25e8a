#' How a correlation arises from the graph
#'
#' Two variables that no edge joins are still correlated if a path connects them. In a Gaussian
#' graph their fitted correlation is exactly a sum with one term for each path, and the sign of a
#' term is that of the product of the partial correlations along it.
#'
#' A graph can have exponentially many paths, but the time depends only on how many are listed.
#'
#' @param fit A fit, from [ggm_select()], [ggm_prune()] or [ggm_fit()].
#' @param x,y The names of two variables.
#' @param max_paths The most paths to list.
#' @returns A data frame with the columns `path` and `weight`, shortest paths first, and the
#'   attribute `complete`. The weights sum to the fitted correlation: if not all paths are listed, a
#'   last row holds the weight of all other paths.
#' @references
#' Jones, B. and West, M. (2005). Covariance decomposition in undirected Gaussian graphical models.
#' *Biometrika*, 92, 779-786.
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' ggm_explain(fit, "duration", "likes")
#' @export
ggm_explain <- function(fit, x, y, max_paths = 100) {
  check_fit(fit)
  variables <- fit$moments$variables
  ends <- c(
    find_variables(check_string(x), variables, "x"), find_variables(check_string(y), variables, "y")
  )
  check_disjoint(as.list(ends), variables, c("x", "y"), environment())
  # The names, not the order of the columns, decide which paths of one length a cut list has.
  by_name <- order(as_utf8(variables), method = "radix")
  place <- order(by_name)
  found <- path_weights_cpp(
    list(from = place[fit$edges[, 1]], to = place[fit$edges[, 2]]), place[ends],
    as_utf8(variables)[by_name], fit$fitted[by_name, by_name], fit$precision[by_name, by_name],
    check_list_length(max_paths), run_control()
  )
  if (is_failure(found) && found$kind != "list_too_large") abort_damaged_result(run_control())
  found <- dag_value(found)

  # Among paths of one length, the heaviest comes first. Weights within rounding keep their order.
  rows <- order(found$length, -round(abs(found$weight), 9L))
  path <- found$path[rows]
  weight <- found$weight[rows]
  cor <- fit$fitted[ends[1], ends[2]]
  complete <- found$complete
  table <- new_table(
    list(
      path = c(path, if (!complete) "(all other paths)"),
      weight = c(weight, if (!complete) cor - sum(weight))
    ),
    "condep_path_weights"
  )
  attr(table, "complete") <- complete
  attr(table, "about") <- list(
    pair = variables[ends], fitted = cor, sample = fit$moments$cor[ends[1], ends[2]],
    listed = length(path), rest = cor - sum(weight),
    joined = any(fit$edges[, 1] == min(ends) & fit$edges[, 2] == max(ends))
  )
  table
}

#' @export
report_blocks.condep_path_weights <- function(x, ...) {
  about <- attr(x, "about")
  complete <- attr(x, "complete")
  connected <- about$listed > 0L || !complete
  list(
    block_title(paste("How the correlation of", list_names(about$pair), "arises")),
    block_text(c(
      sprintf(
        "It is %s in the model and %s in the sample.",
        format_number(about$fitted), format_number(about$sample)
      ),
      if (!connected) {
        "No path connects them."
      } else if (about$joined) {
        "Part comes from the edge that joins them, and the rest from any longer paths:"
      } else {
        "No edge joins them, so all of it passes through other variables:"
      }
    )),
    if (connected) block_table(x),
    if (!complete) {
      block_text(c(
        cut_note(about$listed, "path", "max_paths"),
        paste0("The others together weigh ", format_number(about$rest), ".")
      ))
    }
  )
}
