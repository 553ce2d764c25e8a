# Stores results of the installed condep, which the tests of every later version must open.
#
#   Rscript data-raw/fixtures.R
#
# Run it once for each format. It never rewrites the fixtures of a format that has them.

library(condep)

pruned <- ggm_prune(video_cor, n = 63)
folder <- file.path("tests", "testthat", "fixtures", paste0("format-", pruned$format))
if (dir.exists(folder)) stop(folder, " exists, and stored results are never rewritten.")
dir.create(folder, recursive = TRUE)

air <- airquality[c("Ozone", "Solar.R", "Wind", "Temp")]
selected <- ggm_select(air)
days <- dep_data(air, time = TRUE)

# Every role and attribute, and names that need quotes or UTF-8.
dag <- as_dag(c(
  'smoking [exposure, pos="0,1"]; "lung cancer" [outcome, pos="2,1"]',
  'tar [pos="1,1", label="Tar in the lungs"]; \u5e74\u9f62 [adjusted, pos="1,0"]',
  'gene [latent, pos="2,0"]; volunteer [selected, pos="0,0"]; cough [pos="1,2"]',
  'smoking -> tar [beta=0.5]; tar -> "lung cancer" [beta=2]; gene -> "lung cancer"',
  '\u5e74\u9f62 -> {smoking "lung cancer" volunteer}; tar -> cough; cough <-> "lung cancer"'
))
dag_write(dag, file.path(folder, "dag.dag"))
dag_write(dag, file.path(folder, "dag.dot"))

set.seed(1)
results <- list(
  pruned = pruned, selected = selected, dag = dag, scan = dep_scan(air),
  bootstrap = ggm_bootstrap(selected, times = 40),
  `case-drop` = ggm_bootstrap(selected, times = 40, type = "case_drop"),
  explanation = dag_explain("x -> m -> y; x <-> y", "x", "y", "m", paths = "biasing"),
  report = dep_report(cbind(air, twice = 2 * air$Wind), resamples = 0),
  `mixed-bootstrap` = withr::with_seed(1, mgm_bootstrap(mgm_select(Titanic), times = 20)),
  alternatives = dag_alternatives("a -> b -> c"),
  `dag-bootstrap` = dag_bootstrap(dag_learn(days), times = 20),
  pdag = as_dag("a -- b -- c; b -> d <- e"),
  `possible-effects` = dag_effects(
    "cyl -- wt -- mpg -- cyl", mtcars, "wt", "mpg", model = "linear"
  ),
  days = days, `in-time` = ggm_select(days),
  `flexible-effects` = dag_effects("Gender -> {Dept Admit}; Dept -> Admit", UCBAdmissions,
                                   "Gender", "Admit"),
  effects = dag_effects(
    "cyl -> {wt mpg}; wt -> {hp mpg}; hp -> mpg", mtcars, "wt", "mpg", model = "linear"
  ),
  comparison = ggm_compare(iris, "Species", permutations = 199),
  differences = ggm_differences(ggm_bootstrap(selected, times = 200))
)
for (name in names(results)) {
  saveRDS(results[[name]], file.path(folder, paste0(name, ".rds")), compress = "xz")
}
