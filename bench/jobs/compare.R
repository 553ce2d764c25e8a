# Comparing groups. bench/studies/compare-peer.R compares power, and the time on bfi.

two_groups <- function(p, n) cbind(gaussian_model(p, n)$data, group = rep_len(c(1, 2, 2), n))

list(
  job(
    "ggm_compare, 750 x 12, 199 permutations",
    {
      x <- two_groups(12, 750)
      parts <- split(x[names(x) != "group"], x$group)
    },
    ggm_compare(x, "group", permutations = 199),
    alist(`NetworkComparisonTest::NCT` = NetworkComparisonTest::NCT(
      parts[[1]], parts[[2]], it = 199, progressbar = FALSE, verbose = FALSE
    )),
    target = 50
  ),
  for_each(
    data.frame(p = 25, n = 20000),
    job(
      "ggm_compare, {n} x {p}", x <- two_groups(p, n), ggm_compare(x, "group"),
      growth = grows(n = n / 10, by = 10)
    )
  )
)
