#' Correlations among the statistics of 63 videos
#'
#' How the length of a video and its numbers of views, comments, likes and dislikes are correlated,
#' over 63 videos of the YouTube channel AIcia Solid Project in May 2020. Use them with `n = 63`.
#'
#' `video_cor` holds Pearson's correlations. The counts are strongly skewed, so `video_cor_normal`,
#' the correlations of their normal scores, describes them better.
#'
#' @format Two 5 x 5 correlation matrices, with the names `duration`, `views`, `comments`, `likes`
#'   and `dislikes`.
#' @source Computed from the file `AIcia_videos.csv` in
#'   <https://github.com/sugiyama34/AIciaSolidProject>. It states no licence, so the rows are not
#'   included.
#' @examples
#' round(partial_cor(video_cor), 2)
#' round(partial_cor(video_cor_normal), 2)
"video_cor"

#' @rdname video_cor
#' @format NULL
"video_cor_normal"
