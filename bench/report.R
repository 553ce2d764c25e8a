# Writes bench/times.csv from the rows that bench/run.R saved, and lists those under their target.
#
#   Rscript bench/report.R

source("bench/harness.R")

files <- list.files("bench/results", "[.]rds$", full.names = TRUE, recursive = TRUE)
rows <- cbind(area = basename(dirname(files)), do.call(rbind, lapply(files, readRDS)))
rows <- rows[order(rows$area, rows$job, method = "radix"), ]
measured <- c("seconds", "memory", "peer_seconds", "ratio")
rows[measured] <- signif(rows[measured], 3)
utils::write.csv(rows, "bench/times.csv", row.names = FALSE, na = "")

writeLines(c(markdown_header, markdown_rows(rows[which(rows$ratio < rows$target), ])))
