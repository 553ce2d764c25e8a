# Times mutual_info() beside scikit-learn's estimator with the same number of neighbours, each on
# one thread. Python times itself, so its start is not counted. The variable PYTHON names it.
library(condep)
source("bench/harness.R")

python_code <- "
import sys, timeit, numpy
from sklearn.feature_selection import mutual_info_regression
x, y = numpy.fromfile(sys.argv[1]).reshape(2, -1)
run = lambda: mutual_info_regression(x[:, None], y, n_neighbors=3, random_state=1)[0]
print(run(), min(timeit.repeat(run, number=1, repeat=3)))
"

set.seed(1)
cat("| n | condep | estimate | scikit-learn | estimate | ratio |\n")
cat("| ---: | ---: | ---: | ---: | ---: | ---: |\n")
for (n in c(2000, 20000, 200000)) {
  x <- runif(n, -1, 1)
  y <- x^2 + rnorm(n, sd = 0.15)
  file <- tempfile()
  writeBin(c(x, y), file)
  output <- system2(
    Sys.getenv("PYTHON", "python3"), shQuote(c("-c", python_code, file)),
    stdout = TRUE, env = "OMP_NUM_THREADS=1"
  )
  peer <- scan(text = output, quiet = TRUE)
  ours <- time_call(quote(mutual_info(x, y, threads = 1)), globalenv())
  cat(sprintf(
    "| %d | %s | %.3f | %s | %.3f | %.1f |\n", n, format_seconds(ours$seconds), ours$value,
    format_seconds(peer[2]), peer[1], peer[2] / ours$seconds
  ))
}
