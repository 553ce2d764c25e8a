# Times another version of condep on the jobs that took 10 ms or more in bench/times.csv, and lists
# those on which the version behind that file is over 10% slower.
#
#   Rscript bench/versions.R LIBRARY [AREA...]    # LIBRARY holds the other version

arguments <- commandArgs(TRUE)
library(condep, lib.loc = arguments[1])
source("bench/harness.R")
for (file in list.files("bench/inputs", full.names = TRUE)) source(file)

times <- utils::read.csv("bench/times.csv")
times <- times[times$seconds >= 0.01 & (length(arguments) == 1 | times$area %in% arguments), ]
times$other <- NA
seed <- as.integer(Sys.getenv("BENCH_SEED", "1"))
grDevices::pdf(NULL)
for (area in unique(times$area)) {
  jobs <- source(file.path("bench/jobs", paste0(area, ".R")), local = new.env())$value
  for (task in Filter(function(job) job$name %in% times$job, flatten_jobs(jobs))) {
    options(condep.threads = task$threads)
    # A job may use what the other version lacks.
    utils::capture.output(file = nullfile(), try(silent = TRUE, suppressMessages(
      times$other[times$job == task$name] <- time_call(task$ours, make_inputs(task, seed))$seconds
    )))
  }
}
times <- times[!is.na(times$other), c("job", "seconds", "other")]
times$slower <- times$seconds / times$other
cat(nrow(times), "jobs; median ratio:", round(stats::median(times$slower), 2), "\n")
slower <- times[times$slower > 1.1, ]
print(slower[order(-slower$slower), ], digits = 3, row.names = FALSE)
