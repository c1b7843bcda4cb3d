# Prints the seconds that a peer needs for a job, with the matrix already in memory.
# Arguments: the job, a .cpgm file, N to time one probe in N and scale up, and a table of the design.
source("benchmarks/R/common.R")
thinning <- as.integer(arguments[3])
betas <- read_cpgm(arguments[2], thinning)
design <- read.delim(arguments[4])
terms <- model.matrix(~., design[!names(design) %in% c("sample", "case", "batch")])
cat(thinning * switch(arguments[1],
  ls = seconds("limma", eBayes(lmFit(betas, terms))),
  robust = seconds("limma", eBayes(lmFit(betas, terms, method = "robust"))),
  combat = seconds("sva", ComBat(betas, design$batch, terms)),
  pca = {
    people <- bigstatsr::as_FBM(t(betas))
    rm(betas)
    share_cores()
    seconds("bigstatsr", big_randomSVD(people, big_scale(scale = FALSE), k = 10, ncores = 2))
  }), "\n")
