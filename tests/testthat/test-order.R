# Every exported function that takes data gives one result for any order of the rows, the columns
# and `given`, and in any units.

# Ties, skew, a rare event, holes, and more columns than one test needs.
untidy_table <- function(rows = 150) {
  common <- stats::rnorm(rows)
  curved <- common^2 + stats::rnorm(rows)
  data.frame(
    common, curved,
    rounded = round(common + stats::rnorm(rows)),
    skewed = exp(0.5 * curved + stats::rnorm(rows) / 2),
    zeros = pmax(curved + stats::rnorm(rows) - 2, 0),
    holes = replace(common + stats::rnorm(rows), sample(rows, 15), NA),
    rating = ordered(findInterval(curved + stats::rnorm(rows), 0:2)),
    event = common + stats::rnorm(rows) > 2,
    group = sample(c("north", "south", "west"), rows, TRUE)
  )
}

# Real values under the same names. Towns tie in several columns at once.
boston_table <- function() {
  with(MASS::Boston, data.frame(
    common = lstat, curved = rm, rounded = medv, skewed = crim, zeros = zn, holes = tax,
    rating = ordered(rad), event = chas == 1, group = cut(dis, 3, c("near", "middle", "far"))
  ))
}

# The numbers of a table of pairs, under names that no order changes.
by_pair <- function(table, columns, ends = c("from", "to")) {
  from <- table[[ends[1]]]
  to <- table[[ends[2]]]
  values <- as.matrix(as.data.frame(table)[columns])
  rownames(values) <- paste(pmin(from, to), pmax(from, to))
  values[order(rownames(values)), , drop = FALSE]
}

gaussian_columns <- function(data) data[names(data) != "group"]

fit_edges <- function(fit) by_pair(edge_table(fit), "pcor")

diagram <- paste(
  "common -> {curved rounded holes event}; curved -> {skewed zeros rating};",
  "group -> {curved skewed}"
)

answers <- list(
  partial_cor = function(data, given) {
    names <- sort(names(gaussian_columns(data)))
    lapply(cor_methods, function(cor) partial_cor(gaussian_columns(data), cor = cor)[names, names])
  },
  partial_cor_test = function(data, given) {
    by_pair(partial_cor_test(gaussian_columns(data)), c("pcor", "p_value"))
  },
  ggm_fit = function(data, given) {
    fit_edges(ggm_fit(gaussian_columns(data), ~ common:curved + curved:holes + holes:event:common))
  },
  ggm_prune = function(data, given) fit_edges(ggm_prune(gaussian_columns(data))),
  ggm_select = function(data, given) fit_edges(ggm_select(gaussian_columns(data))),
  mgm_select = function(data, given) {
    lapply(list(NULL, setdiff(given, c("common", "curved"))), function(given) {
      by_pair(edge_table(mgm_select(data, given = given)), "strength")
    })
  },
  dag_learn = function(data, given) {
    categories <- with(data, data.frame(event, group, up = c(scale(holes)) > 0, high = rating > 1))
    lapply(list(data, gaussian_columns(data), categories), function(x) learned_marks(dag_learn(x)))
  },
  ggm_check = function(data, given) {
    by_pair(ggm_check(ggm_select(gaussian_columns(data))), "p_value")
  },
  dep_report = function(data, given) by_pair(dep_report(data, resamples = 0)$edges, "strength"),
  ggm_compare = function(data, given) {
    sides <- data[c("common", "curved", "skewed", "holes", "rating")]
    sides <- cbind(sides, high = data$rounded > stats::median(data$rounded))
    by_pair(ggm_compare(sides, "high", permutations = 19)$edges, c("pcor_TRUE", "difference"))
  },
  dep_test = function(data, given) {
    c(
      dep_test("zeros", "rounded", data = data)$p.value,
      dep_test("zeros", "rounded", given, data)$p.value,
      dep_test("zeros", "rounded", given, data, method = "linear")$p.value,
      dep_test("rating", "event", intersect(given, "group"), data)$p.value
    )
  },
  dep_scan = function(data, given) {
    by_pair(dep_scan(data), c("n", "pearson", "spearman", "mi", "mic", "p_value"))
  },
  mutual_info = function(data, given) {
    c(mutual_info("zeros", "rounded", data = data), mutual_info("zeros", "rounded", given, data))
  },
  mic = function(data, given) mic("zeros", "rounded", data),
  mic_fit = function(data, given) mic_fit("holes", "rating", data)$statistics,
  dag_test = function(data, given) by_pair(tidy(dag_test(diagram, data)), "p.value", c("x", "y")),
  dag_effects = function(data, given) {
    effects <- dag_effects(diagram, data, "curved", "skewed")
    effects$estimate / effects$std_error
  }
)

test_that("every function that takes data is tried here", {
  takes_data <- Filter(function(name) {
    arguments <- names(formals(getExportedValue("condep", name)))
    any(c("data", "missing") %in% arguments)
  }, getNamespaceExports("condep"))
  expect_identical(setdiff(takes_data, names(answers)), "dep_data")
})

for (name in names(answers)) {
  test_that(paste0("neither order nor units matter to ", name, "()"), {
    skip_if_not_installed("MASS")
    withr::local_seed(1)
    answer <- function(...) suppressMessages(answers[[name]](...))
    given <- c("common", "curved", "holes", "group")
    for (data in list(untidy_table(), untidy_table(60), boston_table())) {
      expected <- answer(data, given)
      shuffled <- data[sample(nrow(data)), sample(ncol(data))]
      expect_equal(answer(shuffled, sample(given)), expected, tolerance = 1e-5)
      rescaled <- transform(data, curved = curved * 1e9, zeros = zeros / 1e9, skewed = skewed + 1e6)
      expect_equal(answer(rescaled, given), expected, tolerance = 1e-5)
    }
  })
}
