# Times the installed condep beside its peers, and prints a markdown table.
#
#   Rscript bench/run.R [AREA [PATTERN]]
#
# AREA is a file of bench/jobs/ without ".R", or "all"; PATTERN picks jobs by name. The variable
# BENCH_SEED changes the inputs. Each job's row is saved in bench/results/ for bench/report.R.

library(condep)
source("bench/harness.R")
for (file in list.files("bench/inputs", full.names = TRUE)) source(file)

arguments <- commandArgs(TRUE)
area <- c(arguments, "all")[1]
pattern <- c(arguments[-1], "")[1]
areas <- sub("\\.R$", "", list.files("bench/jobs"))
areas <- if (area == "all") setdiff(areas, "waits") else area
seed <- as.integer(Sys.getenv("BENCH_SEED", "1"))

grDevices::pdf(NULL)
writeLines(markdown_header)
failed <- character()
for (area in areas) {
  jobs <- source(file.path("bench/jobs", paste0(area, ".R")), local = new.env())$value
  dir.create(file.path("bench/results", area), showWarnings = FALSE, recursive = TRUE)
  for (task in Filter(function(job) grepl(pattern, job$name), flatten_jobs(jobs))) {
    utils::capture.output(row <- try(suppressMessages(run_job(task, seed))), file = nullfile())
    if (inherits(row, "try-error")) {
      failed <- c(failed, task$name)
      next
    }
    saveRDS(row, file.path("bench/results", area, paste0(rlang::hash(task$name), ".rds")))
    writeLines(markdown_rows(row))
  }
}
if (length(failed) > 0) stop("These jobs failed: ", paste(failed, collapse = "; "))
