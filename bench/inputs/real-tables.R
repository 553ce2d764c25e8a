# Real tables, as their packages ship them. Debian has them all, as r-cran-aer and so on.

real_table_names <- list(
  AER = c(
    "Affairs", "CASchools", "CollegeDistance", "CPS1985", "CreditCard", "DoctorVisits", "GSOEP9402",
    "HMDA", "HousePrices", "Journals", "Medicaid1986", "NMES1988", "PhDPublications", "PSID1976",
    "RecreationDemand", "SwissLabor", "TeachingRatings"
  ),
  mlbench = c(
    "BostonHousing", "BreastCancer", "Glass", "HouseVotes84", "Ionosphere", "Ozone",
    "PimaIndiansDiabetes2", "Sonar", "Vehicle", "Zoo"
  ),
  psychTools = c("affect", "bfi", "epi.bfi", "iqitems", "sat.act"),
  carData = c("Arrests", "BEPS", "Chile", "Ericksen", "Mroz", "Prestige", "Salaries", "UN98"),
  MASS = c("birthwt", "Cars93", "crabs", "survey", "UScereal"),
  survival = c("flchain", "gbsg", "lung", "pbc", "veteran")
)

# Tables that no method or constant was developed on. They are for a last check, not for tuning.
held_out_table_names <- list(
  AER = c("GrowthDJ", "MASchools", "Mortgage", "PSID1982"),
  mlbench = c("Soybean", "Vowel"),
  psychTools = "holzinger.swineford",
  carData = c("Wells", "WVS", "Ginzberg"),
  survival = c("mgus2", "rotterdam")
)

read_real_table <- function(package, name) {
  found <- new.env()
  suppressWarnings(utils::data(list = name, package = package, envir = found))
  found[[name]] %||% getExportedValue(package, name)
}

`%||%` <- function(x, y) if (is.null(x)) y else x

# A named list of data frames.
real_tables <- function(names = real_table_names) {
  tables <- Map(read_real_table, rep(names(names), lengths(names)), unlist(names))
  stats::setNames(tables, unlist(names))
}

# What a user keeps: no constant column, and no column of labels. With `categories = FALSE`, also
# none whose three or more levels have no order.
usable_columns <- function(table, categories = TRUE) {
  Filter(function(column) {
    count <- length(unique(column[!is.na(column)]))
    has_order <- is.numeric(column) || is.ordered(column) || (count == 2 && !is.character(column))
    count > 1 && (has_order || (categories && count <= 30))
  }, table)
}
