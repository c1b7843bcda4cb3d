# Usage: Rscript saveRDS.R betas.cpgm betas.rds TRUE|FALSE   Saves the matrix, compressed or not.
source("benchmarks/R/common.R")
saveRDS(read_cpgm(arguments[1]), arguments[2], compress = as.logical(arguments[3]))
