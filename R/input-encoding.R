# Users' text in one encoding, whatever the locale.

# Unmarked text that is valid UTF-8 is taken as such, which enc2utf8() would spoil in the C locale.
as_utf8 <- function(text) {
  foreign <- Encoding(text) == "latin1" | !validUTF8(text)
  if (any(foreign)) text[foreign] <- enc2utf8(text[foreign])
  if (length(text) > 0L) Encoding(text) <- "UTF-8"
  text
}

# The same, with any bytes that are no text written as <ff>.
as_valid_utf8 <- function(text) iconv(as_utf8(text), "UTF-8", "UTF-8", sub = "byte")
