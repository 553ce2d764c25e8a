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

sized_jobs <- function(p, n) {
  shape <- sprintf("%s x %d", format(n, big.mark = ",", scientific = FALSE), p)
  eval(bquote(list(
    job(
      paste("partial_cor, data frame,", .(shape)),
      setup = x <- gaussian_model(.(p), .(n))$data,
      ours = partial_cor(x), peers = alist(base = base_partial_cor(cor(x))),
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      paste("partial_cor, matrix,", .(shape)),
      setup = x <- as.matrix(gaussian_model(.(p), .(n))$data),
      ours = partial_cor(x), peers = alist(base = base_partial_cor(cor(x)))
    ),
    job(
      paste("partial_cor, correlation matrix, p =", .(p)),
      setup = x <- cor(gaussian_model(.(p), .(n))$data),
      ours = partial_cor(x), peers = alist(base = base_partial_cor(x))
    ),
    job(
      paste("partial_cor, normal scores, tibble,", .(shape)),
      setup = x <- tibble::as_tibble(exp(gaussian_model(.(p), .(n))$data)),
      ours = partial_cor(x, cor = "normal_scores"),
      peers = alist(base = base_partial_cor(cor(qnorm(sapply(x, rank) / (nrow(x) + 1))))),
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      paste("partial_cor, Spearman,", .(shape)),
      setup = x <- gaussian_model(.(p), .(n))$data,
      ours = partial_cor(x, cor = "spearman"),
      peers = alist(base = base_partial_cor(cor(x, method = "spearman"))),
      agree = same_matrix(ours, peer, 1e-9)
    ),
    job(
      paste("partial_cor_test,", .(shape)),
      setup = x <- gaussian_model(.(p), .(n))$data,
      ours = partial_cor_test(x), peers = alist(base = base_partial_cor_test(x)),
      agree = all.equal(ours$p_adjusted, peer$p_adjusted)
    )
  )))
}

c(
  list(
    job(
      "headline: partial_cor, 50,000 x 100",
      setup = x <- as.matrix(gaussian_model(100, 50000)$data),
      ours = partial_cor(x), peers = alist(`solve(cor(x))` = solve(cor(x))), target = 4,
      agree = same_matrix(ours, 2 * diag(100) - cov2cor(peer), 1e-10)
    ),
    job(
      "headline: polychoric matrix, bfi",
      setup = x <- psych::bfi[1:25],
      ours = partial_cor(x, cor = "polychoric"),
      peers = alist(
        `lavaan::lavCor` = lavaan::lavCor(x, ordered = names(x), missing = "pairwise"),
        `psych::polychoric` = psych::polychoric(x, correct = 0, progress = FALSE)$rho
      ),
      target = 10, agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    ),
    job(
      "headline: EM, bfi",
      setup = x <- psych::bfi[1:25],
      ours = partial_cor(x),
      peers = alist(
        `lavaan::lavCor` = lavaan::lavCor(x, missing = "fiml"),
        `psych::corFiml` = psych::corFiml(x)
      ),
      target = 10, agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    ),
    job(
      "partial_cor, 50,000 x 100, two threads",
      setup = x <- as.matrix(gaussian_model(100, 50000)$data),
      ours = partial_cor(x), threads = 2
    ),
    job(
      "partial_cor, 50,000 x 100, skewed, with its message",
      setup = x <- exp(as.matrix(gaussian_model(100, 50000)$data)),
      ours = partial_cor(x), peers = alist(`solve(cor(x))` = solve(cor(x)))
    ),
    job(
      "partial_cor, EM, 35% missing, 1,000 x 20",
      setup = x <- with_holes(gaussian_model(20, 1000)$data, 0.35),
      ours = partial_cor(x), peers = alist(`lavaan::lavCor` = lavaan::lavCor(x, missing = "fiml")),
      agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    ),
    job(
      "partial_cor, EM, 10% missing, 5,000 x 200",
      setup = x <- with_holes(gaussian_model(200, 5000)$data, 0.1), ours = partial_cor(x)
    ),
    job(
      "partial_cor, polychoric and polyserial, 1,000 x 20",
      setup = {
        x <- gaussian_model(20, 1000)$data
        x[1:10] <- as_items(x[1:10])
      },
      ours = partial_cor(x, cor = "polychoric"),
      peers = alist(`lavaan::lavCor` = lavaan::lavCor(x, ordered = names(x)[1:10])),
      agree = same_matrix(ours, base_partial_cor(peer), 1e-3)
    ),
    job(
      "partial_cor, polychoric, 5,000 x 200",
      setup = x <- as_items(gaussian_model(200, 5000)$data),
      ours = partial_cor(x, cor = "polychoric")
    )
  ),
  sized_jobs(5, 60), sized_jobs(30, 1000), sized_jobs(300, 3000)
)
