library(testthat)
library(condep)

test_check("condep")
