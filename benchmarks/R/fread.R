# Prints the seconds that data.table::fread needs to read a file on two threads, R's start-up aside.
source("benchmarks/R/common.R")
cat(seconds("data.table", fread(arguments[1], nThread = 2, showProgress = FALSE)), "\n")
