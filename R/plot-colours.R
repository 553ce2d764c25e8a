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

# From light to dark.
shade_colours <- grDevices::hcl.colors(64, "Blues 3", rev = TRUE)

# Points stay visible on the darkest of these.
pale_shades <- grDevices::colorRampPalette(c("white", tint(condep_colours[["blue"]], 0.55)))(64)
