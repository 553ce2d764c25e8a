chain <- function(rows = 300) {
  withr::local_seed(1)
  dose <- rnorm(rows)
  blood <- dose + rnorm(rows)
  data.frame(dose, blood, pain = rnorm(rows) - blood, noise = rnorm(rows))
}

report <- function(data, ...) withr::with_seed(1, dep_report(data, resamples = 10, ...))

test_that("the findings of a chain are the chain", {
  found <- report(cbind(id = 1:300, chain()), dag = "dose -> blood -> pain")
  expect_setequal(paste(found$edges$from, found$edges$to), c("dose blood", "blood pain"))
  expect_match(found$findings, "Higher blood goes with lower pain", all = FALSE)
  expect_match(found$findings, "dose and pain, which are connected through blood", all = FALSE)
  expect_snapshot(found)
})

test_that("categories get the mixed graph, and a level is named", {
  data <- chain()
  data$ward <- c("north", "east", "south")[1 + findInterval(data$noise + sin(1:300), c(-0.5, 0.5))]
  data$sleep <- factor(data$pain + cos(1:300) > 0, labels = c("sound", "broken"))
  found <- report(data)
  expect_s3_class(found$fit, "condep_mgm")
  expect_match(found$findings, "Higher pain goes with sleep = broken", all = FALSE)
  expect_match(found$findings, "noise and ward depend on each other", all = FALSE)
})

test_that("time is asked about, or allowed for", {
  prices <- as.data.frame(EuStockMarkets)[1:300, ]
  asked <- report(prices)
  expect_match(asked$findings, "^Are the rows in time order")
  expect_null(asked$fit)
  declared <- report(ts(prices))
  expect_identical(declared$lags, lag_table(ggm_select(ts(prices))))
  expect_match(declared$about, "in time order", all = FALSE)
  dated <- cbind(chain(), when = as.Date("2020-01-01") + 1:300)
  expect_match(report(dated)$cautions, "when may be a time", all = FALSE)
})

test_that("counts are cases, and a few clusters are held fixed", {
  expect_identical(report(Titanic)$scan$p_value, dep_scan(Titanic)$p_value)
  data <- cbind(chain(), site = factor(1:3))
  expect_equal(
    edge_table(report(dep_data(data, cluster = "site"))$fit),
    edge_table(ggm_select(data, given = "site"))
  )
})

test_that("a role that the mixed graph refuses is kept, and the categories go", {
  data <- cbind(chain(), person = rep(1:30, 10), ward = c("north", "east", "south"))
  found <- report(dep_data(data, cluster = "person"))
  expect_match(found$cautions, "`cluster`.*Gaussian one, without ward", all = FALSE)
  expect_equal(
    edge_table(found$fit), edge_table(ggm_select(dep_data(data[1:5], cluster = "person")))
  )
})

test_that("a total that is not exact is pointed out", {
  data <- chain()
  data$score <- data$dose + data$blood + sin(1:300) / 4
  expect_match(report(data)$cautions, "dose and blood has the opposite sign", all = FALSE)
})

test_that("any data frame ends in a report", {
  tables <- list(
    data.frame(), mtcars[0, ], mtcars[1, ], mtcars[1:3, ], mtcars[1], as.data.frame(cor(mtcars)),
    data.frame(a = letters, b = NA), stats::setNames(chain(), c("a", "a", "", NA)),
    data.frame(a = c(1:20 / 3, rep(NA, 20)), b = c(rep(NA, 20), sin(1:20)), c = cos(1:40))
  )
  for (data in tables) {
    expect_silent(found <- report(data))
    expect_gt(length(found$findings), 0)
    expect_output(print(found), "The table has")
  }
})

test_that("wrong arguments are refused", {
  expect_error(dep_report(1:3), class = "condep_error_not_a_table")
  expect_error(dep_report(cars, keep = "sped"), "speed", class = "condep_error_unknown_name")
  expect_error(dep_report(cars, resamples = -1), class = "condep_error_argument")
})

test_that("a diagram is tested within a few clusters", {
  data <- cbind(chain(), site = factor(1:3))
  data[1:3] <- data[1:3] + 3 * as.integer(data$site)
  found <- report(dep_data(data, cluster = "site"), dag = "dose -> blood -> pain")
  within <- dag_test("dose -> blood -> pain; site -> {dose blood pain}", dep_data(data))
  expect_equal(found$dag_test$p_value, within$p_value)
  expect_match(found$findings, "do not contradict", all = FALSE)
})

test_that("a tsibble brings its index and its key", {
  data <- cbind(chain(), day = as.Date("2020-01-01") + 1:150, shop = rep(c("a", "b"), each = 150))
  key <- data.frame(shop = c("a", "b"), .rows = 0)
  tsibble <- structure(data, class = c("tbl_ts", "data.frame"), index = "day", key = key)
  found <- report(tsibble)
  expect_match(found$about, "2 series \\(shop\\)", all = FALSE)
  expect_equal(found$edges, report(dep_data(data, cluster = "shop", time = "day"))$edges)
})

test_that("a doubtful link is called so where it is stated", {
  edges <- list(from = c("a", "a"), to = c("b", "c"), pcor = c(0.9, 0.5), inclusion = c(0.5, 1))
  table <- as_table(data.frame(a = 1:3, b = 1:3, c = 1:3), TRUE)
  expect_equal(grepl("not stable", edge_sentences(edges, table)), c(TRUE, FALSE))
  expect_match(report(dep_data(longley, time = "Year"))$cautions, "as leads only", all = FALSE)
})

test_that("two columns that rise together are a finding", {
  expect_match(report(women)$findings, "^weight rises or falls strictly with height", all = FALSE)
})
