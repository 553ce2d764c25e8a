printed <- function(x, ...) utils::capture.output(print(x, ...))

japanese_names <- c(
  "\u52d5\u753b\u6642\u9593", "\u8996\u8074\u56de\u6570", "\u30b3\u30e1\u30f3\u30c8",
  "\u9ad8\u8a55\u4fa1\u4ef6\u6570", "\u4f4e\u8a55\u4fa1\u4ef6\u6570"
)

skip_unless_utf8 <- function() testthat::skip_if_not(l10n_info()[["UTF-8"]], "needs UTF-8")
