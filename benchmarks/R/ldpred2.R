# Prints the seconds that bigsnpr's LDpred2-auto needs for two chains of 700 sweeps on two cores, and
# their mean p and h2. Arguments: summary statistics with a block column, in order of block; a .cpgm
# file of the same probes.
source("benchmarks/R/common.R")
suppressMessages(library(bigsnpr))
stats <- read.delim(arguments[1])
blocks <- block_correlations(read_cpgm(arguments[2]), rle(stats$block)$lengths, tempfile())
share_cores()
time <- seconds(NULL, chains <- ldpred2_chains(blocks, stats, c(1e-3, 0.02)))
cat(time, mean(sapply(chains, `[[`, "p_est")), mean(sapply(chains, `[[`, "h2_est")), "\n")
