#' Select a Gaussian graph by score
#'
#' Finds which variables are directly related: the graph that best trades its fit to the data
#' against its number of edges. This is the function to use on new data. It takes skewed columns,
#' missing values and more columns than rows.
#'
#' @section Scores:
#' The search looks for the graph with the lowest score. For a graph with `k` edges among the `m`
#' pairs of `p` variables, and the fitted correlation matrix `W`, the scores are:
#'
#' | `score` | formula |
#' | --- | --- |
#' | `"adaptive"` | `(n - 2.5) log det W + k log n + 2 gamma log choose(m, min(k, floor(m / 2)))` |
#' | `"bic"` | `n log det W + k log n` |
#' | `"ebic"` | `n log det W + k log n + 4 gamma k log p` |
#' | `"aic"` | `n log det W + 2 k` |
#'
#' Up to a constant, `n log det W` is -2 times the log-likelihood. The adaptive score is close to
#' BIC on a dense graph and grows stricter as the graph gets sparser, so on pure noise it keeps
#' about one edge or none. A larger `gamma` gives fewer edges. AIC and BIC need more rows than
#' columns.
#'
#' Some data say less about a pair than `n` complete Gaussian rows would: those with missing values,
#' rare events, long tails, weights or clusters, and Spearman's or polychoric correlations. That
#' pair's edge then needs more evidence, since it is judged by its effective sample size (see
#' [partial_cor()]).
#'
#' @section The search:
#' No search can try every graph, so one that differs from the result by several edges may score
#' better. The order of the columns settles only exact ties. `vignette("methods")` describes both
#' searches in full.
#'
#' `search = "likelihood"` adds and drops edges, and refits the graph at each step. At the end, no
#' single edge, added or dropped, improves the score. The printed fit says so if that could not be
#' verified. This can happen above 30 strongly correlated variables, where only the most promising
#' additions are tried, and where columns are so nearly collinear that some graphs cannot be fitted.
#' With no more rows than columns, two variables that both have `n / 3` neighbours are not joined.
#'
#' `search = "nodewise"` judges an edge by the regressions of its two variables on their neighbours,
#' and fits only the final graph. On many strongly correlated columns, such as genes or stock
#' returns, it takes seconds where the other takes minutes. A single edge may still improve the
#' score of its result. In simulations of such data it makes fewer wrong edges than the other search
#' where hidden factors drive the columns, and about as many where a few of the columns or a sparse
#' graph do.
#'
#' The default, `"auto"`, is `"nodewise"` for more than 200 strongly correlated variables, and the
#' printed fit then says so. Otherwise it is `"likelihood"`.
#'
#' @inheritParams ggm_prune
#' @param score What to minimise; see Scores.
#' @param gamma How much the adaptive score or EBIC adds to BIC's penalty; at least 0. The default
#'   is 0.5 for EBIC. For the adaptive score it is 0.75, or `1 - log(n) / (2 log(m))` if that is
#'   larger, as it is when pairs far outnumber rows.
#' @param keep_edges Edges that the graph must have, in any form that `graph` takes in [ggm_fit()].
#' @param drop_edges Edges that it must not have, in the same forms.
#' @param search `"auto"`, `"likelihood"` or `"nodewise"`; see The search.
#' @returns A [condep_ggm]. [ggm_steps()] lists the moves that led to it, and [ggm_bootstrap()]
#'   shows how stable it is.
#' @references Besag (1975). Statistical analysis of non-lattice data. *The Statistician* 24,
#'   179--195.
#'
#'   Chen and Chen (2008). Extended Bayesian information criteria for model selection with
#'   large model spaces. *Biometrika* 95, 759--771.
#'
#'   Foygel and Drton (2010). Extended Bayesian information criteria for Gaussian graphical models.
#'   *Advances in Neural Information Processing Systems* 23.
#'
#'   Kernighan and Lin (1970). An efficient heuristic procedure for partitioning graphs. *Bell
#'   System Technical Journal* 49, 291--307.
#' @examples
#' fit <- ggm_select(swiss)
#' fit
#' plot(fit)
#'
#' # Daily readings, skewed and with missing values
#' ggm_select(dep_data(airquality[1:4], time = TRUE))
#'
#' ggm_select(video_cor, n = 63, score = "bic", drop_edges = ~ comments:dislikes)
#'
#' # More columns than rows
#' set.seed(1)
#' wide <- matrix(rnorm(40 * 200), 40)
#' wide[, 2] <- wide[, 1] + 0.5 * wide[, 2]
#' edge_table(ggm_select(wide))
#' @export
ggm_select <- function(x, n = NULL, score = c("adaptive", "bic", "ebic", "aic"), gamma = NULL,
                       keep_edges = NULL, drop_edges = NULL,
                       cor = "normal_scores", missing = "em", threads = NULL, given = NULL,
                       search = c("auto", "likelihood", "nodewise")) {
  score <- check_choice(score, c("adaptive", "bic", "ebic", "aic"))
  procedure <- list(
    name = "select", score = score, gamma = check_gamma(gamma, score),
    search = check_choice(search, c("auto", "likelihood", "nodewise"))
  )
  control <- run_control(threads)
  moments <- as_moments(x, n = n, cor = cor, missing = missing, control = control, given = given)
  check_score_bounded(procedure, moments)
  check_collinear(moments)
  procedure <- c(procedure, edge_constraints(keep_edges, drop_edges, moments$variables))
  # The search has sample sizes of its own; the fit's tests keep the usual ones.
  searched <- replace(moments, "pair_n", list(moments$sparse_pair_n))
  found <- check_estimate(select_cpp(searched, procedure, control), moments)
  # Resamples repeat the search that was made.
  procedure$search <- if (found$nodewise) "nodewise" else "likelihood"
  procedure$outcome <- found[c("gamma", "proved")]
  estimate <- finish_estimate(found$estimate, moments, control)
  new_ggm(moments, estimate, procedure, search_steps(found, length(moments$variables)))
}

check_gamma <- function(gamma, score, call = parent.frame()) {
  if (is.null(gamma)) {
    return(NULL)
  }
  if (score %in% c("aic", "bic")) {
    abort_input(
      c("The score {.val {score}} has no {.arg gamma}.",
        i = "Leave it out, or use {.code score = \"adaptive\"} or {.code score = \"ebic\"}."),
      class = "argument", call = call
    )
  }
  check_number(gamma, min = 0, call = call)
}

check_score_bounded <- function(procedure, moments, call = parent.frame()) {
  size <- length(moments$variables)
  is_plain <- procedure$score %in% c("aic", "bic") || identical(procedure$gamma, 0)
  if (is_plain && moments$n <= size) {
    abort_input(
      c("There are {rows_left(moments)} for {size} variables, so AIC and BIC keep adding edges
         without end.",
        i = "Leave {.arg score} and {.arg gamma} at their defaults, which allow for that."),
      class = "too_few_rows", call = call
    )
  }
}

describe_selection <- function(fit) {
  outcome <- fit$procedure$outcome
  gamma <- paste0(" (gamma = ", format(signif(outcome$gamma, 3)), ")")
  score <- switch(fit$procedure$score,
    adaptive = paste0("the adaptive score", gamma),
    ebic = paste0("EBIC", gamma),
    toupper(fit$procedure$score)
  )
  paste0(
    "Selected by ", score, ". ",
    if (identical(fit$procedure$search, "nodewise")) {
      "Searched node by node, on the pseudo-likelihood; the fit of that graph is exact."
    } else if (outcome$proved) {
      "No single edge improves it."
    } else {
      "Not every single edge could be tried; the likeliest were, by their score statistics."
    }
  )
}
