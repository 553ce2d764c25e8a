#' Plot a scan
#'
#' `type = "pairs"` draws the first rows of the scan, which are its strongest pairs, as
#' scatterplots. Pairs that are not significant at 5% are grey, and tied values are spread a little
#' so that they show. `type = "heatmap"` draws one measure for the columns of the strongest pairs,
#' with similar columns side by side. The scatterplots show the raw values, even if the scan was
#' adjusted for `given` or for time.
#'
#' @param x A result of [dep_scan()], or some of its rows.
#' @param type What to draw.
#' @param top The most pairs to draw (by default 9, or 6 in a low figure), or for a heat map the
#'   most columns (40).
#' @param measure For a heat map, the measure to show; by default the last of the scan's measures
#'   that has a value for every pair.
#' @param ... Must be empty.
#' @returns `x`, invisibly.
#' @inherit dep_scan references
#' @examples
#' scan <- dep_scan(mtcars)
#' plot(scan)
#' plot(scan, type = "heatmap", measure = "spearman")
#' @export
plot.condep_scan <- function(x, type = c("pairs", "heatmap"), top = NULL, measure = NULL, ...) {
  check_dots_empty(...)
  type <- check_choice(type, c("pairs", "heatmap"))
  if (type == "heatmap") {
    top <- check_count(top %||% 40, min = 2, max = 200)
    draw_scan_heatmap(x, top, heatmap_measure(x, measure))
  } else if (is.null(measure)) {
    top <- check_count(top %||% if (grDevices::dev.size()[2L] < 6) 6 else 9, max = 25)
    draw_scan_pairs(x, top)
  } else {
    abort_input("{.arg measure} applies only to {.code type = \"heatmap\"}.", class = "argument")
  }
  invisible(x)
}

check_has_pairs <- function(count, call) {
  if (count == 0L) {
    abort_input("This scan has no pair with data to plot.", class = "too_few_rows", call = call)
  }
}

# A scan of format 1 took any data for independent rows, and a two-way table for a matrix.
scanned_data <- function(about) {
  data <- about$data
  if ((about$format %||% 1L) > 1L) data else dep_data(if (is.matrix(data)) unclass(data) else data)
}

draw_scan_pairs <- function(scan, top, call = parent.frame()) {
  rows <- utils::head(which(scan$n > 0L), top)
  check_has_pairs(length(rows), call)
  about <- table_about(scan, "scan")
  source <- as_source(scanned_data(about), call)
  read_pair <- function(names) {
    pair <- suppressWarnings(
      dependence_columns(names[1L], names[2L], data = source, honours = all_roles),
      "condep_warning_joined_rows"
    )
    if (is.null(pair$roles$counts)) pair else drawn_cases(pair)
  }
  pairs <- lapply(rows, function(row) {
    names <- c(scan$from[row], scan$to[row])
    pair <- read_pair(names)
    # A target goes on the vertical axis, and else a column with levels, whose names fit there.
    if (!is.null(about$target) || !is.null(pair$levels[[1L]])) {
      pair <- read_pair(rev(names))
    }
    complete_table(pair)
  })
  note <- if (!is.null(about$adjusted)) {
    paste("The points are not adjusted for", list_names(unlist(about$adjusted), 3L))
  } else if (!is.null(source$roles$weights)) {
    "The points are not weighted"
  }
  across <- ceiling(sqrt(length(rows)))
  local_plot(
    text = unlist(lapply(pairs, `[`, c("names", "levels"))),
    mfrow = c(ceiling(length(rows) / across), across), mar = c(0, 0, 0, 0),
    mgp = c(1.9, 0.55, 0), tcl = -0.3, oma = c(if (is.null(note)) 0 else 1.2, 0, 0, 0)
  )
  is_tested <- "p_adjusted" %in% names(scan) && is.null(about$wandering)
  for (i in seq_along(rows)) {
    significant <- !is_tested || isTRUE(scan$p_adjusted[rows[i]] <= 0.05)
    caption <- if (significant) pair_caption(scan, rows[i], is_tested) else "not significant"
    draw_pair(pairs[[i]], caption, if (significant) "blue" else "grey")
  }
  if (!is.null(note)) graphics::mtext(note, 1L, outer = TRUE, cex = graphics::par("cex"))
}

# A point for each counted case, or for an even share of very many.
drawn_cases <- function(pair, most = 5000) {
  counts <- pair$roles$counts
  shares <- round(cumsum(counts) * min(1, most / sum(counts)))
  subset_table(pair, rep.int(seq_along(counts), diff(c(0, shares))))
}

pair_caption <- function(scan, row, is_tested) {
  if (is_tested) {
    return(paste("adjusted p", format_p_value(scan$p_adjusted[row])))
  }
  last <- utils::tail(intersect(names(scan), scan_measures), 1L)
  paste(last, format_number(scan[[last]][row]))
}

draw_pair <- function(pair, caption, colour) {
  cell <- graphics::par("din") / graphics::par("mfrow")[2:1]
  titles <- Map(fit_labels, pair$names, 0.68 * cell, max_lines = 2L)
  title_lines <- 1L + grepl("\n", titles, fixed = TRUE)
  # Levels stand at right angles to their axis, unless they fit side by side below it.
  levels <- lapply(1:2, function(side) {
    names <- column_scale(pair, side)$levels
    room <- 0.5 * cell[side] / length(names)
    if (!is.null(names) && (side == 2L || max(label_size(plot_text(names), 0.8)$width) > room)) {
      fit_levels(names, 0.3 * cell[3L - side], min(room / line_height(), 1))
    }
  })
  tick_lines <- 0.9 + vapply(levels, function(fitted) {
    max(label_size(c(fitted$label, ""), fitted$cex %||% 1)$width / line_height(), 1)
  }, 1)
  graphics::par(mar = c(tick_lines + title_lines + 0.3, 2, 0.8))

  # Two irrational steps fill a square evenly without random numbers.
  points <- Map(spread_ties, stats::setNames(pair$values, c("x", "y")), c(0.7548777, 0.5698403))
  graphics::plot.new()
  graphics::plot.window(range(points$x), range(points$y))
  draw_mic_points(points, col = condep_colours[[colour]])
  for (side in 1:2) {
    if (is.null(levels[[side]])) {
      draw_pair_axis(pair, side)
    } else {
      draw_level_axis(side, column_scale(pair, side), levels[[side]], las = 2L)
    }
  }
  graphics::box()
  caption <- fit_labels(caption, 0.68 * cell[1L], max_lines = 1L)
  graphics::title(caption, cex.main = 1, font.main = 1L)
  graphics::title(xlab = titles[[1L]], line = tick_lines[1L] + title_lines[1L] - 1)
  graphics::title(ylab = titles[[2L]], line = tick_lines[2L])
}

draw_pair_axis <- function(pair, side) {
  scale <- column_scale(pair, side)
  values <- few_values(pair$values[[side]])
  if (length(values) > 0L && is.null(scale$levels) && is.null(scale$time)) {
    graphics::axis(side, values, signif(values, 4L))
  } else {
    draw_scale_axis(side, scale)
  }
}

# The distinct values, if they are so few that points would hide each other.
few_values <- function(values) {
  distinct <- unique(values)
  if (length(distinct) %in% 2:12 && length(distinct) <= length(values) / 2) sort(distinct)
}

spread_ties <- function(values, step) {
  distinct <- few_values(values)
  if (is.null(distinct)) {
    return(values)
  }
  values + 0.4 * min(diff(distinct)) * ((seq_along(values) * step) %% 1 - 0.5)
}

heatmap_measure <- function(scan, measure, call = parent.frame()) {
  measures <- intersect(names(scan), scan_measures)
  if (length(measures) == 0L) {
    abort_input("This scan has no measure for a heat map.", class = "argument", call = call)
  }
  if (!is.null(measure)) {
    return(check_choice(measure, measures, call = call))
  }
  lacking <- vapply(measures, function(name) sum(is.na(scan[[name]])), 0L)
  measures[max(which(lacking == min(lacking)))]
}

# The measure for the first `top` columns that the rows name, as a matrix.
scan_matrix <- function(scan, top, measure) {
  # So many pairs cannot all be among fewer columns.
  first <- seq_len(min(nrow(scan), top^2))
  names <- utils::head(unique(c(rbind(scan$from[first], scan$to[first]))), top)
  cells <- cbind(match(scan$from, names), match(scan$to, names))
  kept <- which(!is.na(cells[, 1L] + cells[, 2L]))
  values <- matrix(NA_real_, length(names), length(names), dimnames = list(names, names))
  values[cells[kept, , drop = FALSE]] <- scan[[measure]][kept]
  values[cells[kept, 2:1, drop = FALSE]] <- scan[[measure]][kept]

  target <- table_about(scan, "scan")$target
  if (!is.null(target)) {
    return(values[names != target, target, drop = FALSE])
  }
  strength <- replace(abs(values), is.na(values), 0)
  order <- stats::hclust(stats::as.dist(max(strength) - strength), "average")$order
  values[order, order]
}

draw_scan_heatmap <- function(scan, top, measure, call = parent.frame()) {
  force(measure)
  check_has_pairs(nrow(scan), call)
  values <- scan_matrix(scan, top, measure)
  names <- unique(unlist(dimnames(values)))
  local_plot(text = names, mar = c(0, 0, 0, 0))
  figure <- graphics::par("fin")
  label_room <- 0.25 * min(figure)
  cex <- min(0.9, 0.55 * min(figure) / nrow(values) / line_height())
  labels <- lapply(dimnames(values), fit_labels, label_room, cex, max_lines = 1L)
  margins <- vapply(labels, function(text) max(label_size(text, cex)$width), 0) + line_height()
  graphics::par(mai = c(margins[2L], margins[1L], 2.2 * line_height(), 4.6 * line_height()))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(values)), c(nrow(values), 0), xaxs = "i", yaxs = "i")

  signed <- measure %in% c("pearson", "spearman")
  limits <- if (signed) c(-1, 1) else range(0, 0.1, values, na.rm = TRUE)
  colours <- if (signed) signed_shades(32) else shade_colours
  fill <- replace(shade_of(values, limits, colours), is.na(values), condep_colours[["light"]])
  graphics::rect(col(values) - 1, row(values) - 1, col(values), row(values),
                 col = fill, border = NA)
  graphics::box()
  graphics::mtext(labels[[1L]], 2L, 0.3, at = seq_len(nrow(values)) - 0.5, las = 1L,
                  cex = cex * graphics::par("cex"))
  graphics::mtext(labels[[2L]], 1L, 0.3, at = seq_len(ncol(values)) - 0.5, las = 2L,
                  cex = cex * graphics::par("cex"))
  draw_shade_key(limits, colours, paste0(measure, if (anyNA(values)) " (grey: no value)"))
  total <- length(table_about(scan, "scan")$variables)
  if (length(names) < total) {
    graphics::mtext(paste(length(names), "of", count_of(total, "column")), 3L, 0.5, cex = 0.9)
  }
}

signed_shades <- function(steps) {
  strength <- seq_len(steps) / steps
  ramp <- function(sign) tint(rep(sign_colour(sign), steps), strength)
  c(rev(ramp(-1)), "#FFFFFF", ramp(1))
}
