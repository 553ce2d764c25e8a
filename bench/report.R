# Rewrites the tables of times in bench/README.md from the rows that bench/run.R saved.
#
#   Rscript bench/report.R

source("bench/harness.R")

files <- list.files("bench/results", full.names = TRUE, recursive = TRUE)
rows <- do.call(rbind, lapply(files, readRDS))
rows <- rows[order(rows$ratio, rows$job), ]
is_headline <- startsWith(rows$job, "headline: ")
rows$job <- sub("^headline: ", "", rows$job)
headlines <- rows[is_headline, ]

readme <- readLines("bench/README.md")
writeLines(c(
  readme[seq_len(match("### Headline jobs", readme))], "",
  markdown_header, markdown_rows(headlines[order(headlines$job), ]), "",
  "### Every call, worst ratio first", "",
  markdown_header, markdown_rows(rows[!is_headline, ]), "",
  readme[match("## More cores: an estimate", readme):length(readme)]
), "bench/README.md")
