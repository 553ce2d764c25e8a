test_that("a covariate may be a category, and a cause a factor of two levels", {
  dag <- as_dag("Species -> {wide Petal.Length}; wide -> Petal.Length")
  data <- transform(iris, wide = ifelse(Sepal.Width > 3, "yes", "no"), id = paste("row", 1:150))
  effects <- dag_effects(dag, data, "wide", "Petal.Length")
  peer <- coef(summary(lm(Petal.Length ~ wide + Species, data)))
  expect_equal(c(effects$estimate[1], effects$std_error[1]), unname(peer["wideyes", 1:2]))
  expect_match(printed(effects), "from no to yes", all = FALSE)
  expect_error(
    dag_effects(dag, data, "Species", "Petal.Length"), class = "condep_error_column_type"
  )
})

test_that("rows are left out only for the columns in use, and never silently", {
  dag <- as_dag("Temp -> Ozone; Solar.R")
  expect_message(effects <- dag_effects(dag, airquality, "Temp", "Ozone"), "37 of 153")
  expect_equal(effects$estimate[1], coef(lm(Ozone ~ Temp, airquality))[[2]])
  expect_match(printed(effects), "37 rows", all = FALSE)
  from_matrix <- suppressMessages(dag_effects(dag, as.matrix(airquality), "Temp", "Ozone"))
  expect_equal(from_matrix, effects)
})

test_that("a selected node's column is used if it varies", {
  dag <- as_dag("wt -> mpg <- am; am [selected]")
  manual <- mtcars[mtcars$am == 1, ]
  slope <- function(data) dag_effects(dag, data, "wt", "mpg")$estimate[1]
  expect_equal(slope(mtcars), coef(lm(mpg ~ wt + am, mtcars))[[2]])
  expect_equal(slope(manual), coef(lm(mpg ~ wt, manual))[[2]])
  expect_equal(slope(manual[c("wt", "mpg")]), slope(manual))
})

test_that("data that give no answer are an error naming the cause", {
  effects <- function(data, dag = "z -> {wt mpg}; wt -> mpg") dag_effects(dag, data, "wt", "mpg")
  expect_error(effects(mtcars), "\"z\"", class = "condep_error_no_column")
  expect_error(effects(cbind(mtcars, z = 1)), "\"z\"", class = "condep_error_constant_column")
  expect_error(effects(transform(mtcars, z = 2 * wt)), class = "condep_error_collinear")
  expect_error(effects(transform(mtcars, z = hp)[1:3, ]), class = "condep_error_too_few_rows")
  expect_error(effects(cbind(mtcars, z = NA)), "\"z\"", class = "condep_error_too_few_rows")
  expect_error(effects(cor(mtcars), "wt -> mpg"), "correlation", class = "condep_error")
  expect_error(effects(mtcars, "wt -> mpg; wt [latent]"), class = "condep_error_latent")
})
