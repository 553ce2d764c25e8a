# Rows whose covariance matrix is exactly `covariance`.
rows_with <- function(covariance, n = 30) {
  noise <- scale(matrix(rnorm(n * nrow(covariance)), n), scale = FALSE)
  data <- as.data.frame(noise %*% solve(chol(cov(noise)), chol(covariance)))
  stats::setNames(data, letters[seq_along(data)])
}

test_that("the effects are those that the members have, each once", {
  withr::local_seed(1)
  kinds <- character()
  check <- function(graph, dag, members) {
    ends <- sample(graph$size, 2)
    covariance <- generic_covariance(members[[1]])
    slopes <- lapply(members, member_slopes, covariance)
    distinct <- function(values) sort(unique(round(values, 7)))
    totals <- distinct(vapply(slopes, function(b) solve(diag(graph$size) - b)[rbind(ends)], 0))
    directs <- distinct(vapply(slopes, `[`, 0, rbind(ends)))
    effects <- dag_effects(
      dag, rows_with(covariance), letters[ends[1]], letters[ends[2]], model = "linear"
    )
    of_type <- function(type) effects$estimate[effects$type == type]
    same <- function(a, b) isTRUE(all.equal(a, b, tolerance = 1e-5))
    kinds <<- c(kinds, paste(length(totals) > 1L, length(directs) > 1L))
    if (length(totals) > 1L) {
      return(c(possible = same(sort(of_type("possible")), totals), na = is.na(of_type("adjusted"))))
    }
    c(
      total = same(of_type("total"), totals),
      adjusted = totals == 0 || same(of_type("adjusted"), totals),
      direct = same(of_type("direct"), if (length(directs) > 1L) NA_real_ else directs),
      paths = !any(effects$type == "path") || length(unique(lapply(members, function(member) {
        paths <- Filter(is_causal_path, every_path(member, ends[1], ends[2]))
        sort(vapply(paths, path_text, ""))
      }))) == 1L
    )
  }
  count <- 120 * as.numeric(Sys.getenv("CONDEP_MORE_GRAPHS", "1"))
  expect_equal(pdag_faults(count, check), character())
  expect_setequal(kinds, c("TRUE TRUE", "TRUE FALSE", "FALSE TRUE", "FALSE FALSE"))
})

test_that("a possible effect is that of the DAG, by level and by group", {
  data <- transform(ToothGrowth, dose = factor(dose), weight = len + sin(seq_along(len)))
  effects <- dag_effects("dose -- len -- weight", data, "dose", "weight", by = "supp")
  directed <- dag_effects("dose -> len -> weight", data, "dose", "weight", by = "supp")
  columns <- c("estimate", "std_error", "conf_low", "contrast", "n", "by")
  expect_equal(
    as.list(effects[grepl("dose -> len", effects$path), columns]),
    as.list(directed[directed$type == "adjusted", columns])
  )
  expect_equal(effects$estimate[grepl("len -> dose", effects$path)], rep(0, 4))
  expect_false(anyDuplicated(names(coef(effects))) > 0)
  expect_equal(unname(confint(effects)[, 1]), effects$conf_low)
})

test_that("what takes a direction for granted is refused", {
  dag <- "cyl -- wt -- mpg"
  expect_error(dag_effects(dag, mtcars, "wt", "mpg", adjust = "cyl"), "wt -- mpg")
  expect_error(dag_effects(dag, mtcars, "wt", "mpg", by = "cyl"), "cyl -- wt")
  clique <- dag_cpdag(upper.tri(diag(13)))
  expect_error(
    dag_effects(clique, mtcars, clique$nodes[1], clique$nodes[2]), "dag_edit",
    class = "condep_error_limit"
  )
})

test_that("possible effects and undecided parts print", {
  expect_snapshot({
    dag_effects("cyl -- wt -- mpg -- cyl", mtcars, "wt", "mpg", model = "linear")
    dag_effects("wt -> {hp mpg}; hp -- mpg", mtcars, "wt", "mpg", model = "linear")
  })
})

test_that("an effect without a path loses no rows to columns that it does not use", {
  data <- dep_data(airquality)
  expect_silent(effects <- dag_effects("Ozone -> Wind <- Temp", data, "Wind", "Temp"))
  expect_equal(attr(effects, "about")$left_out, 0)
})
