# Correlations of every kind, and partial correlations.

base_partial_cor <- function(cor) 2 * diag(nrow(cor)) - stats::cov2cor(solve(cor))

same_matrix <- function(a, b, tolerance) max(abs(unclass(a) - unclass(b))) < tolerance

with_holes <- function(data, share) {
  data[matrix(stats::runif(prod(dim(data))) < share, nrow(data))] <- NA
  data
}

as_items <- function(data, cuts = c(-1, -0.3, 0.4, 1.2)) {
  data[] <- lapply(data, function(x) findInterval(x / stats::sd(x), cuts))
  data
}

base_partial_cor_test <- function(data) {
  pcor <- base_partial_cor(stats::cor(data))
  pairs <- which(lower.tri(pcor), arr.ind = TRUE)
  r <- pcor[pairs]
  df <- nrow(data) - ncol(data)
  p_value <- 2 * stats::pt(-abs(r) * sqrt(df / (1 - r^2)), df)
  margin <- stats::qnorm(0.975) / sqrt(df - 1)
  data.frame(
    from = names(data)[pairs[, 2]], to = names(data)[pairs[, 1]], pcor = r,
    conf_low = tanh(atanh(r) - margin), conf_high = tanh(atanh(r) + margin), p_value = p_value,
    p_adjusted = stats::p.adjust(p_value)
  )
}

base_pearson <- alist(`solve(cor(x))` = base_partial_cor(cor(x)))
base_spearman <- alist(`solve(cor(x))` = base_partial_cor(cor(x, method = "spearman")))

list(
  for_each(
    data.frame(p = 100, n = 50000),
    setup = x <- as.matrix(gaussian_model(p, n)$data),
    job(
      "headline: partial_cor, {n} x {p}",
      ours = partial_cor(x), peers = base_pearson, target = 4,
      agree = same_matrix(ours, peer, 1e-10)
    ),
    job(
      "partial_cor, {n} x {p}, two threads",
      ours = partial_cor(x), peers = base_pearson, threads = 2
    ),
    job(
      "partial_cor, {n} x {p}, skewed, with its message", x <- exp(x), partial_cor(x), base_pearson
    )
  ),
  for_each(
    data.frame(role = c("counts", "weights", "cluster")),
    setup = {
      x <- gaussian_model(20, 100000)$data
      values <- if (role == "cluster") sample(10000, 100000, TRUE) else sample(2, 100000, TRUE)
      declared <- do.call(dep_data, c(list(cbind(x, k = values)), stats::setNames(list("k"), role)))
    },
    job(
      "ggm_select with {role}, 100,000 x 20",
      ours = ggm_select(declared), peers = alist(`no role` = ggm_select(x)), target = 0.5
    ),
    job(
      "partial_cor_test with {role}, 100,000 x 20",
      ours = partial_cor_test(declared), peers = alist(`no role` = partial_cor_test(x)),
      target = 0.5
    )
  ),
  job(
    "partial_cor given 10,000 people, 50,000 x 20",
    x <- cbind(gaussian_model(20, 50000)$data, id = gl(10000, 5)), partial_cor(x, given = "id"),
    alist(`rowsum()` = base_partial_cor(cor(x[1:20] - rowsum(x[1:20], x$id)[x$id, ] / 5))),
    agree = same_matrix(ours, peer, 1e-10)
  ),
  job(
    "headline: polychoric matrix, bfi", x <- psych::bfi[1:25], partial_cor(x, cor = "polychoric"),
    alist(
      `lavaan::lavCor` = lavaan::lavCor(x, ordered = names(x), missing = "pairwise"),
      `psych::polychoric` = psych::polychoric(x, correct = 0, progress = FALSE)$rho
    ),
    target = 10, agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
  ),
  job(
    "headline: EM, bfi", x <- psych::bfi[1:25], partial_cor(x),
    alist(
      `lavaan::lavCor` = lavaan::lavCor(x, missing = "fiml"), `psych::corFiml` = psych::corFiml(x)
    ),
    target = 10, agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
  ),
  for_each(
    data.frame(p = c(5, 20), n = c(60, 1000), missing = c(10, 35)),
    setup = x <- gaussian_model(p, n)$data,
    job(
      "partial_cor, EM, {missing}% missing, {n} x {p}", x <- with_holes(x, missing / 100),
      partial_cor(x), alist(`lavaan::lavCor` = lavaan::lavCor(x, missing = "fiml")),
      agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    ),
    job(
      "partial_cor, polychoric and polyserial, {n} x {p}",
      setup = {
        items <- names(x)[seq_len(p / 2)]
        x[items] <- as_items(x[items])
      },
      partial_cor(x, cor = "polychoric"),
      alist(`lavaan::lavCor` = lavaan::lavCor(x, ordered = items)),
      agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    )
  ),
  for_each(
    data.frame(p = 200, n = 5000),
    setup = x <- gaussian_model(p, n)$data,
    job(
      "partial_cor, EM, 10% missing, {n} x {p}", x <- with_holes(x, 0.1), partial_cor(x),
      growth = grows(p = p / 10, by = 100)
    ),
    job(
      "partial_cor, polychoric, {n} x {p}", x <- as_items(x), partial_cor(x, cor = "polychoric"),
      growth = grows(p = p / 10, by = 100)
    )
  ),
  for_each(
    data.frame(p = c(30, 300), n = c(20000, 3000)),
    setup = x <- gaussian_model(p, n)$data,
    job(
      "partial_cor, data frame, {n} x {p}",
      ours = partial_cor(x), peers = base_pearson, agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      "partial_cor, skewed, with its message, {n} x {p}", x <- exp(x), partial_cor(x), base_pearson
    ),
    job("partial_cor, matrix, {n} x {p}", x <- as.matrix(x), partial_cor(x), base_pearson),
    job(
      "partial_cor, correlation matrix, p = {p}", x <- cor(x), partial_cor(x),
      alist(`solve(x)` = base_partial_cor(x))
    ),
    job(
      "partial_cor, normal scores, tibble, {n} x {p}", x <- tibble::as_tibble(exp(x)),
      partial_cor(x, cor = "normal_scores"),
      alist(`solve(cor(x))` = base_partial_cor(cor(qnorm(sapply(x, rank) / (nrow(x) + 1))))),
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      "partial_cor, Spearman, {n} x {p}",
      ours = partial_cor(x, cor = "spearman"), peers = base_spearman,
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      "partial_cor, Spearman, tied and sorted, {n} x {p}", x <- as_items(x)[order(x[[1]]), ],
      partial_cor(x, cor = "spearman"), base_spearman,
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      "partial_cor_test, {n} x {p}",
      ours = partial_cor_test(x), peers = alist(`base R` = base_partial_cor_test(x)),
      agree = all.equal(ours$p_adjusted, peer$p_adjusted)
    )
  )
)
