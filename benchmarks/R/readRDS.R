# Prints the seconds that readRDS takes for a file.
source("benchmarks/R/common.R")
cat(seconds(NULL, readRDS(arguments[1])), "\n")
