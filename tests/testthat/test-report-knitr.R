markup_names <- c(
  "<b>", "*x*", "a|b", "$x$", "_y_", "`z`", "[a](b)", "a\\b", "\\(x\\)", "&amp;", "a--b", "x^2^",
  "~s~", "# h", "1. a", "- a", "@key", "\"q\"", "it's", "a...", "{x}", ":smile:", "(a) b", "-1"
)

render_table <- function(table, format) {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
  folder <- withr::local_tempdir(.local_envir = parent.frame())
  source <- file.path(folder, "report.Rmd")
  writeLines(c("---", "title: t", "---", "```{r, echo=FALSE, condep.max_rows=Inf}", "table", "```"),
             source)
  rmarkdown::render(source, format, quiet = TRUE)
}

# The cells of a document's first column, as pandoc reads them back.
first_column <- function(file, from) {
  force(file) # Rendering it skips the test without rmarkdown.
  text <- withr::local_tempfile()
  rmarkdown::pandoc_convert(file, "html", from, text, options = "--wrap=none")
  lines <- readLines(text, encoding = "UTF-8")
  cells <- sub("^<td[^>]*>(.*)</td>$", "\\1", grep("^<td", lines, value = TRUE))
  entities <- c("&lt;" = "<", "&gt;" = ">", "&quot;" = "\"", "&#39;" = "'", "&amp;" = "&")
  expect_false(any(grepl("<", cells, fixed = TRUE)))
  for (entity in names(entities)) cells <- gsub(entity, entities[[entity]], cells, fixed = TRUE)
  cells[c(TRUE, FALSE)]
}

test_that("names stay text in HTML and Word", {
  names <- c(markup_names, if (l10n_info()[["UTF-8"]]) japanese_names)
  table <- new_table(list(node = names, score = seq_along(names)))
  expect_identical(first_column(render_table(table, "html_fragment"), "html"), names)
  expect_identical(first_column(render_table(table, "word_document"), "docx"), names)
})

test_that("every block has a Markdown form", {
  blocks <- list(
    block_title("A <b> title"), block_text(c("1. Not a list (p = 0.05).", "Second.")),
    block_items(c("*a*", "b")), block_code("```\na -> b"),
    block_table(data.frame(from = c("a", "b", "c"), pcor = c(-0.5, 0.25, 1)), max_rows = 2),
    block_table(data.frame(from = character()))
  )
  expect_snapshot(writeLines(markdown_report(blocks)))
})

test_that("a document that is not Markdown gets the console form", {
  skip_if_not_installed("knitr")
  table <- new_table(list(node = "a_b"))
  latex <- knitr::knit(text = "\\begin{document}\n<<echo=FALSE>>=\ntable\n@\n\\end{document}",
                       quiet = TRUE)
  expect_match(latex, "## a_b", fixed = TRUE)
})

test_that("a wide table is split on paper, but not on screen", {
  blocks <- list(block_table(as.data.frame(matrix(0.5, 2, 14))))
  count_tables <- function(text) sum(startsWith(strsplit(text, "\n")[[1]], "| ---"))
  expect_identical(count_tables(markdown_report(blocks)), 1L)
  expect_identical(count_tables(markdown_report(blocks, paged = TRUE)), 2L)
})
