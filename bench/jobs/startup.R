# A whole R process that attaches packages, and so includes the start of R itself.

attach_in_new_process <- function(packages) {
  code <- paste0("suppressMessages(library(", packages, "))", collapse = "; ")
  system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)))
}

list(
  job(
    "library(condep), beside the packages that it replaces", NULL, attach_in_new_process("condep"),
    alist(
      "gRim, qgraph, dagitty and minerva" =
        attach_in_new_process(c("gRim", "qgraph", "dagitty", "minerva"))
    )
  ),
  job(
    "library(condep), beside the least that a package on Rcpp takes", NULL,
    attach_in_new_process("condep"), alist("library(Rcpp)" = attach_in_new_process("Rcpp")),
    target = NA
  )
)
