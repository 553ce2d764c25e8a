knit_template <- function(...) {
  skip_on_cran()
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
  file <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(file, "dependence-report", package = "condep", edit = FALSE)
  withr::local_preserve_seed()
  page <- rmarkdown::render(
    file, rmarkdown::html_fragment(self_contained = FALSE, mathjax = FALSE),
    params = list(resamples = 20, ...), envir = new.env(), quiet = TRUE
  )
  gsub("\\s+", " ", paste(readLines(page, encoding = "UTF-8"), collapse = " "))
}

test_that("the template reports on a table as it comes", {
  flowers <- cbind(iris, id = paste("flower", 1:150), constant = 1)
  names(flowers)[1] <- "<b>*x*"
  page <- knit_template(data = flowers)
  expect_match(page, "id and constant are set aside")
  expect_match(page, "Findings.*linked directly.*related at all.*Technical details")
  expect_match(page, "&lt;b&gt;*x*</td>", fixed = TRUE)
  expect_false(grepl("<b>|agree with the diagram|Error", page))
})

test_that("the template tests a diagram, and needs no numbers", {
  counts <- as.data.frame(HairEyeColor)
  people <- counts[rep(seq_len(nrow(counts)), counts$Freq), 1:3]
  page <- knit_template(data = people, dag = "Eye -> Hair <- Sex")
  expect_match(page, "Test of a DAG against 592 rows")
  expect_false(grepl("Gaussian graph|Error", page))
})

test_that("the template keeps the roles of the rows", {
  days <- cbind(airquality[1:4], day = 1:153)
  page <- knit_template(data = days, roles = list(time = "day"))
  expect_match(page, "Gaussian graph: 4 variables, \\d edges at the same time")
  expect_match(knit_template(data = dep_data(days, time = "day", lags = 2)), "2 earlier times")
})

test_that("fit indices go last, and a table with nothing in it gets a report too", {
  page <- knit_template(data = transform(swiss, total = Agriculture + Education))
  expect_false(grepl("GFI|Bartlett|Error", sub("Technical details.*", "", page)))
  expect_match(page, "total or a weighted sum.*GFI")
  expect_match(knit_template(data = data.frame(a = 1)), "Fewer than two columns")
})
