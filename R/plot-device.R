# Borrowing the graphics device: its parameters and its fonts.

# Sets the par() values in `...`, and a font that can draw `text`, until the caller exits.
# Restoring all of par() instead would start a new page in the middle of the user's `mfrow` grid.
local_plot <- function(text = NULL, ..., frame = parent.frame()) {
  settings <- c(list(...), family = plot_family(text))
  grid <- intersect(c("mfrow", "mfcol"), names(settings))
  # A grid resets cex and mex, and any plot sets the scales, so these go back too, in this order.
  touched <- c(
    grid, if (length(grid) > 0L) c("cex", "mex"),
    replace(names(settings), names(settings) == "mai", "mar"),
    "xlog", "ylog", "usr", "xaxp", "yaxp"
  )
  found <- graphics::par(unique(touched))
  withr::defer(graphics::par(found), envir = frame)
  graphics::par(settings)
  invisible()
}

# The ordinary fonts of pdf() hold only Western letters. It also knows these, by their encodings.
# The Japanese one has Greek and Cyrillic too.
pdf_families <- c(Japan1GothicBBB = "EUC-JP", GB1 = "GBK", Korea1deb = "CP949")

plot_family <- function(text) {
  family <- graphics::par("family")
  if (names(grDevices::dev.cur()) != "pdf" || nzchar(family)) {
    return(family)
  }
  characters <- wide_characters(as_utf8(visible_text(text)))
  if (all(can_encode(characters, "latin1"))) {
    return(family)
  }
  encodings <- c("latin1", pdf_families)
  drawn <- vapply(encodings, function(encoding) sum(can_encode(characters, encoding)), 1L)
  names(encodings)[which.max(drawn)]
}

# Text that the device can draw in its present font. What it cannot is written as <U+1234>.
plot_text <- function(text) {
  text <- as_utf8(visible_text(text))
  device <- names(grDevices::dev.cur())
  if (!device %in% c("pdf", "postscript")) {
    return(text)
  }
  encoding <- font_encoding(device)
  characters <- wide_characters(text)
  for (character in characters[!can_encode(characters, encoding)]) {
    text <- gsub(character, sprintf("<U+%04X>", utf8ToInt(character)), text, fixed = TRUE)
  }
  if (encoding == "latin1") {
    return(text)
  }
  # R measures a Greek or Cyrillic letter of these fonts at half the width that it is drawn with.
  # Trailing spaces make up the difference.
  bytes <- lengths(iconv(text, "UTF-8", encoding, toRaw = TRUE))
  paste0(text, strrep(" ", pmax(bytes - text_width(text), 0L)))
}

# Western letters look poor in those fonts, so labels that have no others keep the ordinary one.
# Returns the indices of the labels for each family.
split_by_family <- function(labels) {
  family <- graphics::par("family")
  if (!family %in% names(pdf_families)) {
    return(stats::setNames(list(seq_along(labels)), family))
  }
  split(seq_along(labels), ifelse(is.na(iconv(labels, "UTF-8", "latin1")), family, "sans"))
}

font_encoding <- function(device) {
  fonts <- if (device == "pdf") grDevices::pdfFonts() else grDevices::postscriptFonts()
  encoding <- fonts[[graphics::par("family")]]$cmapEncoding
  if (is.null(encoding)) "latin1" else encoding
}

# The distinct characters beyond ASCII.
wide_characters <- function(text) {
  codes <- unique(utf8ToInt(paste(text, collapse = "")))
  intToUtf8(codes[codes > 127L], multiple = TRUE)
}

# The fonts lack the three-byte extensions of their encodings.
can_encode <- function(characters, encoding) {
  lengths(iconv(characters, "UTF-8", encoding, toRaw = TRUE)) %in% 1:2
}
