# A whole R process that attaches one package, and so includes the start of R itself.

attach_in_new_process <- function(package) {
  system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(sprintf("library(%s)", package))))
}

list(
  job(
    "start R and attach the package", NULL, attach_in_new_process("condep"),
    alist("R alone" = attach_in_new_process("stats")),
    target = NA
  )
)
