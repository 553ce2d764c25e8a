test_that("video_cor holds the article's correlations", {
  published <- c(
    0.3289358819, 0.4521013259, 0.4100985291, 0.1250688554, 0.8486002193, 0.9103856447,
    0.8311244821, 0.8322347876, 0.6136780216, 0.6605659814
  )
  expect_equal(video_cor[lower.tri(video_cor)], published, tolerance = 1e-9)
  expect_identical(colnames(video_cor), c("duration", "views", "comments", "likes", "dislikes"))
  expect_identical(dimnames(video_cor_normal), dimnames(video_cor))
})
