#' @description
#' condep answers three questions about a table of data.
#'
#' * Which variables are directly related, and which only look it? Start with [ggm_select()], or
#'   with [mgm_select()] if there are categories. [ggm_compare()] compares groups.
#' * What does a causal diagram imply, and do the data agree? Start with [dag_explain()] and
#'   [dag_test()]. [dag_effects()] estimates an effect, and [dag_learn()] suggests a diagram.
#' * Which variables are related in any shape at all? Start with [dep_scan()].
#'
#' [dep_report()] makes a first analysis of any table, in plain words. If the rows are counts, a
#' weighted sample, repeated measures or a time series, say so first with [dep_data()].
#' `vignette("methods", package = "condep")` has the formulas.
#'
#' @section Threads:
#' The argument `threads` sets the most threads that a call uses. If it is `NULL`, or a function has
#' no such argument, the option `condep.threads` decides, or else [parallelly::availableCores()].
#' Small jobs stay on one thread. No result depends on the number of threads.
#'
#' @section Errors:
#' Bad input gives an error with the class `condep_error` and a subclass that names the cause, such
#' as `condep_error_constant_column`. R itself reports an argument that is missing or unknown. Sizes
#' past the limits in [condep-limits] are refused.
#'
#' @keywords internal
#' @useDynLib condep, .registration = TRUE
#' @importFrom Rcpp evalCpp
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance
