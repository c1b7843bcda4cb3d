# Prints the seconds that cv.glmnet needs with ten folds on two cores, once the data are loaded.
# Arguments: a .cpgm file, N to time one probe in N and scale up, the phenotypes, and the trait's column.
source("benchmarks/R/common.R")
thinning <- as.integer(arguments[2])
x <- t(read_cpgm(arguments[1], thinning))
y <- read.delim(arguments[3])[[arguments[4]]]
doParallel::registerDoParallel(2)
set.seed(1)
family <- if (length(unique(y)) == 2) "binomial" else "gaussian"
cat(thinning * seconds("glmnet", cv.glmnet(x, y, family = family, nfolds = 10, parallel = TRUE)), "\n")
