# Makes data/video_cor.rda and data/video_cor_normal.rda from AIcia_videos.csv, a file of the
# repository github.com/sugiyama34/AIciaSolidProject. Its rows have no licence and are not shipped.
#
#   Rscript data-raw/video_cor.R path/to/AIcia_videos.csv

videos <- utils::read.csv(commandArgs(TRUE)[1], encoding = "UTF-8")[c(2, 6:9)]
names(videos) <- c("duration", "views", "comments", "likes", "dislikes")
videos$duration <- as.numeric(as.difftime(videos$duration, "%H:%M:%S", units = "secs"))
stopifnot(nrow(videos) == 63, !anyNA(videos))

normal_scores <- function(x) stats::qnorm(rank(x) / (length(x) + 1))
video_cor <- stats::cor(videos)
video_cor_normal <- stats::cor(sapply(videos, normal_scores))

save(video_cor, file = "data/video_cor.rda", compress = "xz")
save(video_cor_normal, file = "data/video_cor_normal.rda", compress = "xz")
