# Phrases that the reports and plots of every family share.

count_of <- function(count, noun) paste0(format_count(count), " ", noun, if (count != 1) "s")

# "a, b and c", cut short where a reader would give up.
list_names <- function(names, most = 12L) {
  if (length(names) > most) {
    names <- c(names[seq_len(most - 1L)], paste(format_count(length(names) - most + 1), "others"))
  }
  last <- length(names)
  if (last < 2L) {
    return(if (last == 1L) names[[1L]] else "")
  }
  paste(paste(names[-last], collapse = ", "), "and", names[last])
}

quoted_names <- function(names) list_names(encodeString(names, quote = "\""))

is_or_are <- function(names) if (length(names) == 1L) "is" else "are"

given_words <- function(given) {
  if (length(given) > 0L) paste(" given", list_names(given)) else ""
}

p_words <- function(p) sub("= <", "< ", paste("p =", format_p_value(p)), fixed = TRUE)
