# What a plot really wrote, read back from an uncompressed PDF: a row for each line of text, with
# its box in points. Rotated text is left out.
drawn_text <- function(code, width = 7, height = 7) {
  file <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(file, code, width = width, height = height, compress = FALSE, useKerning = FALSE)
  lines <- iconv(readLines(file, warn = FALSE), "latin1", "UTF-8")
  pattern <- "^(?:/F(\\d+) 1 Tf )?(\\S+) -?0.00 -?0.00 \\S+ (\\S+) (\\S+) Tm ([(<])(.*)[)>] Tj$"
  found <- utils::strcapture(
    pattern, grep(pattern, lines, value = TRUE, perl = TRUE),
    data.frame(font = 0L, size = 0, left = 0, bottom = 0, opener = "", text = ""), perl = TRUE
  )
  withr::local_pdf(NULL, useKerning = FALSE)
  graphics::plot.new()
  for (i in seq_len(nrow(found))) {
    text <- found$text[i]
    if (found$opener[i] == "<") {
      # In the Japanese font a byte is half an em wide.
      starts <- seq(1, nchar(text), by = 2)
      bytes <- as.raw(strtoi(substring(text, starts, starts + 1), 16L))
      found$text[i] <- trimws(iconv(list(bytes), "EUC-JP", "UTF-8"), "right")
      ems <- max(which(bytes != 0x20)) / 2
    } else {
      found$text[i] <- gsub("\\\\(.)", "\\1", text)
      ems <- 6 * graphics::strwidth(found$text[i], "inches", font = found$font[i] - 1L)
    }
    found$right[i] <- found$left[i] + ems * found$size[i]
  }
  found$top <- found$bottom + 0.75 * found$size
  structure(found, page = 72 * c(width, height))
}

# No text overlaps other text or leaves the page. Returns the text.
expect_legible <- function(code, width = 7, height = 7) {
  text <- drawn_text(code, width, height)
  page <- attr(text, "page")
  clipped <- text$left < 0 | text$bottom < 0 | text$right > page[1] | text$top > page[2]
  testthat::expect_identical(text$text[clipped], character())
  before <- function(end, start) outer(end, start, `<=`)
  apart <- before(text$right, text$left) | before(text$top, text$bottom)
  overlaps <- !(apart | t(apart)) & upper.tri(apart)
  testthat::expect_identical(text$text[colSums(overlaps) > 0], character())
  invisible(text$text)
}

# The plot is silent, and leaves par() and the random numbers as it found them.
expect_tidy_plot <- function(code) {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  seed <- get(".Random.seed", globalenv())
  before <- graphics::par(no.readonly = TRUE)
  testthat::expect_silent(code)
  testthat::expect_equal(graphics::par(no.readonly = TRUE), before)
  testthat::expect_identical(get(".Random.seed", globalenv()), seed)
}

long_names <- function(size) {
  topics <- c("your job", "the neighbourhood that you live in", "public transport")
  paste0("How satisfied are you with ", rep_len(topics, size), "? Q", seq_len(size))
}

# Arrows go from the lower index to the higher, so there is no cycle.
random_edges <- function(size, count, type = "--") {
  pairs <- which(upper.tri(diag(size)), arr.ind = TRUE)
  pairs <- pairs[sample.int(nrow(pairs), min(count, nrow(pairs))), , drop = FALSE]
  list(from = pairs[, 1], to = pairs[, 2], type = type, width = stats::runif(nrow(pairs), 1, 5))
}
