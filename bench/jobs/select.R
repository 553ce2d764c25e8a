quietly <- function(call) suppressWarnings(suppressMessages(call))

ebic_glasso <- function(data) quietly(qgraph::EBICglasso(stats::cor(data), nrow(data)))

ebic_glasso_loop <- function(data, times) {
  lapply(seq_len(times), function(i) ebic_glasso(data[sample.int(nrow(data), replace = TRUE), ]))
}

huge_selection <- function(data) {
  huge::huge.select(huge::huge(as.matrix(data), verbose = FALSE), verbose = FALSE)
}

# A few factors drive every column, so no sparse graph is true: the search's hardest input.
factor_data <- function(p, n, factors = 3) {
  noise <- function(rows, columns) matrix(stats::rnorm(rows * columns), rows)
  noise(n, factors) %*% noise(factors, p) + 2 * noise(n, p)
}

sizes <- list(tiny = c(p = 5, n = 60), usual = c(p = 30, n = 500), large = c(p = 300, n = 1000))

inputs <- alist(
  `data frame` = ggm_select(data), tibble = ggm_select(tibble), matrix = ggm_select(matrix),
  `correlation matrix` = ggm_select(cor, n = nrow(data))
)

methods <- alist(
  print = print(boot), summary = summary(boot), edge_table = edge_table(boot),
  node_table = node_table(boot), tidy = tidy(boot), `plot, edges` = plot(boot),
  `plot, inclusion` = plot(boot, "inclusion"), `summary, case_drop` = summary(dropped),
  `plot, stability` = plot(dropped)
)

jobs_of_size <- function(p, n) {
  name <- function(...) paste0(..., ", p = ", p, ", n = ", n)
  tables <- bquote({
    data <- gaussian_model(.(p), .(n))$data
    tibble <- tibble::as_tibble(data)
    matrix <- as.matrix(data)
    cor <- stats::cor(data)
    fit <- ggm_select(data)
  })
  times <- if (p > 100) 20 else 200
  boots <- bquote({
    .(tables)
    boot <- ggm_bootstrap(fit, .(times))
    dropped <- ggm_bootstrap(fit, .(times), "case_drop")
  })
  selections <- lapply(names(inputs), function(input) {
    peers <- if (p > 100) {
      alist(`huge::huge` = huge_selection(data))
    } else {
      alist(`qgraph::EBICglasso` = ebic_glasso(data))
    }
    do.call(job, list(name("ggm_select, ", input), tables, inputs[[input]], peers))
  })
  resamplings <- lapply(c("rows", "parametric", "case_drop"), function(type) {
    do.call(job, list(
      name("ggm_bootstrap, 10 of ", type), tables, bquote(ggm_bootstrap(fit, 10, .(type))),
      if (p <= 100) alist(`qgraph::EBICglasso` = ebic_glasso_loop(data, 10)) else list()
    ))
  })
  readings <- lapply(names(methods), function(method) {
    do.call(job, list(name(method, " of ", times, " resamples"), boots, methods[[method]]))
  })
  steps <- do.call(job, list(name("ggm_steps of a search"), tables, quote(ggm_steps(fit))))
  c(selections, list(steps), resamplings, readings)
}

c(
  list(
    job("headline: ggm_select, p = 30, n = 500",
      data <- gaussian_model(30, 500)$data,
      ggm_select(data),
      alist(`qgraph::ggmModSelect` = quietly(
        qgraph::ggmModSelect(stats::cor(data), nrow(data), verbose = FALSE)
      )),
      target = 200
    ),
    job("headline: ggm_select, p = 1,000, n = 500",
      data <- gaussian_model(1000, 500)$data,
      ggm_select(data),
      alist(`huge::huge` = huge_selection(data))
    ),
    job("headline: ggm_bootstrap, 10 resamples, p = 70, n = 500",
      {
        data <- gaussian_model(70, 500)$data
        fit <- ggm_select(data)
      },
      ggm_bootstrap(fit, 10),
      alist(`qgraph::EBICglasso` = ebic_glasso_loop(data, 10)),
      target = 5
    ),
    job("headline: ggm_bootstrap on two threads, 200 resamples, p = 70, n = 500",
      fit <- ggm_select(gaussian_model(70, 500)$data),
      withr::with_seed(1, ggm_bootstrap(fit, 200)),
      alist(`one thread` = withr::with_seed(1, ggm_bootstrap(fit, 200, threads = 1))),
      target = 1.7, agree = identical(ours, peer), threads = 2
    ),
    job("headline: ggm_select within 2 GB, p = 3,000, n = 500",
      # Three blocks, because the generator takes a minute to make one of this size.
      data <- matrix(unlist(lapply(1:3, function(i) gaussian_model(1000, 500)$data)), 500),
      ggm_select(data)
    ),
    job("ggm_select, pure noise, p = 1,000, n = 20",
      data <- matrix(stats::rnorm(20000), 20),
      ggm_select(data),
      alist(`huge::huge` = huge_selection(data))
    ),
    job("ggm_select, three factors, p = 300, n = 200",
      data <- factor_data(300, 200),
      ggm_select(data),
      alist(`huge::huge` = huge_selection(data))
    ),
    job("ggm_bootstrap, three factors, 10 resamples, p = 70, n = 500",
      {
        data <- factor_data(70, 500)
        fit <- ggm_select(data)
      },
      ggm_bootstrap(fit, 10),
      alist(`qgraph::EBICglasso` = ebic_glasso_loop(data, 10))
    ),
    job("ggm_bootstrap, psych::bfi with its holes, 10 resamples",
      {
        fit <- ggm_select(psych::bfi[1:25])
        data <- stats::na.omit(psych::bfi[1:25])
      },
      ggm_bootstrap(fit, 10),
      alist(`qgraph::EBICglasso` = ebic_glasso_loop(data, 10))
    )
  ),
  unlist(lapply(unname(sizes), function(size) jobs_of_size(size[["p"]], size[["n"]])), FALSE)
)
