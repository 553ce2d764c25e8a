#' Draw rows from a fitted Gaussian graph
#'
#' @param object A [condep_ggm].
#' @param ... Must be empty.
#' @param nsim The number of rows; by default as many as were fitted.
#' @param seed A seed for this call alone. `NULL` draws from R's generator as it stands.
#' @returns A data frame of multivariate normal rows with the fitted correlations. After a Pearson
#'   fit its columns have the means and standard deviations of the data.
#' @inherit ggm_fit references
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' round(cor(simulate(fit, 5000, seed = 1)) - fitted(fit), 2)
#' @importFrom stats simulate
#' @export
simulate.condep_ggm <- function(object, nsim = nobs(object), seed = NULL, ...) {
  check_dots_empty(...)
  fit <- result_fields(object)
  moments <- fit$moments
  rows <- check_count(if (missing(nsim)) round(moments_cases(moments)) else nsim, arg = "nsim")
  check_limit(as.double(rows) * length(moments$variables), "simulated_values")
  if (!is.null(seed)) withr::local_seed(check_count(seed, min = -.Machine$integer.max))
  mean <- moments$mean %||% numeric(length(moments$sd))
  columns <- draw_gaussian_cpp(fit$fitted, mean, moments$sd, rows, draw_seed(), run_control())
  if (is_failure(columns)) abort_damaged_result(run_control())
  attributes(columns) <- list(
    names = moments$variables, class = "data.frame", row.names = .set_row_names(rows)
  )
  columns
}
