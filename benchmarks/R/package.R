# Prints the seconds of each call of our R package, with its inputs in memory, in the order of the
# arguments after the first, which is the workload's folder.
source("benchmarks/R/common.R")
packages <- tempfile()
dir.create(packages)
install.packages("r", packages, repos = NULL, type = "source", quiet = TRUE)
library(cpgscore, lib.loc = packages)
options(cpgscore.program = getwd())
path <- function(name) file.path(arguments[1], name)
input <- function(name) read.delim(path(name), comment.char = "#")
pheno <- input("pheno.tsv")
for (job in arguments[-1]) {
  table <- input(switch(job, run = "ewas.tsv", evaluate = "scores.tsv", paste0(job, ".tsv")))
  if (job != "evaluate" && !exists("betas")) betas <- read_cpgm(path("betas.cpgm"))
  cat(seconds(NULL, switch(job,
    run = cpgscore_run(table, betas, pheno, "trait", group = "ancestry", manifest = path("manifest.tsv"), genome = path("cpgs.tsv"), threads = 2),
    evaluate = cpgscore_evaluate(table, pheno, "trait", group = "ancestry", threads = 2),
    cpgscore_score(table, betas, threads = 2)
  )), "\n")
}
