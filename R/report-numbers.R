# Numbers as text, for tables, sentences and plots alike.

# Fixed decimals, but scientific notation where those would hide a value or drown it in digits.
format_number <- function(x, digits = 3L) {
  text <- sprintf("%.*f", as.integer(digits), x + 0) # adding 0 turns -0 into 0
  size <- abs(x)
  extreme <- which(is.finite(x) & size > 0 & (size < 0.5 * 10^-digits | size >= 1e7))
  text[extreme] <- sprintf("%.*e", as.integer(max(digits - 1L, 0L)), x[extreme])
  text
}

format_count <- function(x) {
  text <- sprintf("%.0f", x + 0)
  if (all(nchar(text) <= 3L)) text else gsub("(?<=\\d)(?=(\\d{3})+$)", ",", text, perl = TRUE)
}

format_p_value <- function(p, digits = 3L) {
  text <- sprintf("%.*f", as.integer(digits), p)
  small <- which(p < 10^-digits)
  text[small] <- sprintf("%.1e", p[small])
  text[which(p < 1e-300)] <- "<1e-300"
  text
}

format_percent <- function(share) paste0(format(100 * share, digits = 6L), "%")
