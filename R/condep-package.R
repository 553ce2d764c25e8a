#' @description
#' condep answers three questions about a table of data.
#'
#' * Which variables are directly related, and which only look it? Start with [ggm_select()].
#' * What does a causal diagram imply, and do the data agree? Start with [dag_explain()] and
#'   [dag_test()].
#' * Which variables are related in any shape at all? Start with [dep_scan()].
#'
#' @section Threads:
#' A function with a `threads` argument uses that many. `threads = NULL`, and every other function,
#' uses `getOption("condep.threads")`, or else [parallelly::availableCores()]. Small jobs stay on
#' one thread. No result depends on the number of threads.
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
