# The one palette of the package: Okabe and Ito's colours, which stay distinct under the common
# kinds of colour blindness, and three greys.
condep_colours <- c(
  blue = "#0072B2", vermillion = "#D55E00", green = "#009E73", orange = "#E69F00",
  sky = "#56B4E9", purple = "#CC79A7", yellow = "#F0E442",
  ink = "#222222", grey = "#808080", light = "#CCCCCC"
)

sign_colour <- function(x) {
  ifelse(!is.na(x) & x < 0, condep_colours[["vermillion"]], condep_colours[["blue"]])
}

# Mixed with white rather than made transparent, which not every device can draw.
tint <- function(colour, strength = 0.25) {
  channels <- 1 - grDevices::col2rgb(colour) / 255
  mix <- function(channel) 1 - strength * channels[channel, ]
  grDevices::rgb(mix(1L), mix(2L), mix(3L))
}

# More colours than these cannot be told apart by all readers, so further groups are also numbered.
max_unmarked_groups <- 7L

group_colours <- function(count) {
  hues <- condep_colours[c("orange", "sky", "green", "yellow", "purple", "vermillion", "blue")]
  dark <- c("#332288", "#882255", "#117733", "#6B4C1E", "#555555")
  rep_len(c(tint(hues, if (count > max_unmarked_groups) 0.8 else 0.6), dark), count)
}

# From light to dark.
shade_colours <- grDevices::hcl.colors(64, "Blues 3", rev = TRUE)

# Points stay visible on the darkest of these.
pale_shades <- grDevices::colorRampPalette(c("white", tint(condep_colours[["blue"]], 0.55)))(64)
