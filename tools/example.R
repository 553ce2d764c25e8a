# Sets condep up, and runs the video example.
#
#   Rscript tools/example.R

source("tools/setup.R")
set_up()
library(condep)

fit <- ggm_prune(video_cor, n = 63)
print(ggm_steps(fit))
cat("\n")
print(fit)
cat("\nPartial correlations:\n")
print(round(partial_cor(fit), 3))

grDevices::png("video-graph.png", width = 6, height = 4.2, units = "in", res = 130)
plot(fit)
invisible(grDevices::dev.off())
cat("\nThe graph is in video-graph.png.\n")
