#' Select a Gaussian graph by score
#'
#' Finds which variables are directly related: the graph that best trades its fit to the data
#' against its number of edges. This is the function to use on new data. It takes skewed columns,
#' missing values and more columns than rows.
#'
#' @section Scores:
#' For \eqn{k} edges among the \eqn{m} pairs of \eqn{p} variables, and fitted correlations \eqn{W},
#' the search lowers one of these:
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
#' about one edge or none; the 2.5 is Bartlett's correction for few rows. A larger `gamma` gives
#' fewer edges. AIC and BIC need more rows than columns.
#'
#' Missing values, rare events, long tails, weights, clusters, and Spearman's or polychoric
#' correlations can say less about a pair than `n` complete Gaussian rows would. Its edge is then
#' judged with that pair's effective sample size in front of `log det W`.
#'
#' @section The search by likelihood:
#' Edges are added and dropped, starting from no edges but `keep_edges`. With up to 30 variables a
#' second search starts from the complete graph, and the better result is kept. Moves that are far
#' apart in the graph are made together. With up to 100 variables the search then tries exchanges:
#' up to eight edges are added and dropped at once, where none of those moves would help alone.
#'
#' The variables are taken in an order that their correlations decide, so the order of the columns
#' settles only exact ties.
#'
#' No single edge, added or dropped, improves the score of the result. There is one exception.
#' Above 30 variables with strong correlations, ruling out every addition can take far longer than
#' the search. Then those with the largest score statistics are tried, and the printed fit says so.
#' It does too where columns are so nearly collinear that rounding keeps a graph from being fitted.
#' No search can try every graph, so one that differs by several edges may still score better.
#'
#' With no more rows than columns the likelihood has no maximum on dense graphs. Then two variables
#' that both have `n / 3` neighbours are not joined.
#'
#' @section The search node by node:
#' Each step of that search refits the graph, which takes minutes on many strongly correlated
#' columns such as genes or stock returns. There the default judges an edge by the regressions of
#' its two ends on their neighbours, which make up the pseudo-likelihood. Its statistic is two
#' thirds of the larger likelihood ratio and a third of the smaller, and it pays the score's price.
#' An edge between two unconnected parts of the graph is judged exactly, by its correlation. The
#' result is the exact fit of the graph that was found, though a single edge may improve its score.
#'
#' `search = "auto"` does this above 200 variables if they are strongly correlated, and the printed
#' fit says so. That means that a variable typically has more than 12 others whose correlation with
#' it would pay for an edge, or one that explains a third of its variance. In simulations of such
#' data it makes fewer wrong edges than the search by likelihood where hidden factors drive the
#' columns, and about as many where a sparse graph does. It makes more where the rows are many and a
#' few of the columns are themselves the factors.
#'
#' @inheritParams ggm_prune
#' @param score What to minimise; see Scores.
#' @param gamma How much the adaptive score or EBIC adds to BIC's penalty; at least 0. The default
#'   is 0.5 for EBIC. For the adaptive score it is 0.75, or `1 - log(n) / (2 log(m))` if that is
#'   larger, as it is when pairs far outnumber rows.
#' @param keep_edges Edges that the graph must have, in any form that `graph` takes in [ggm_fit()].
#' @param drop_edges Edges that it must not have, in the same forms.
#' @param search How to search: by `"likelihood"`, `"nodewise"`, or by whichever suits the data.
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
#' # Daily readings, skewed and with holes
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
