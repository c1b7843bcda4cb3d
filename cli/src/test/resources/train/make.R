# Makes a small cohort and glmnet's coefficients for it. Run it in this folder: Rscript make.R
suppressMessages(library(glmnet))
set.seed(21)
n <- 120; m <- 250
x <- round(0.5 + exp(rnorm(m, -3.2, 0.4)) * (rnorm(m) %o% rnorm(n) * 0.6 + matrix(rnorm(m * n), m)), 3)
dimnames(x) <- list(sprintf("cg%08d", 1:m), sprintf("s%03d", 1:n))
pheno <- data.frame(sample = colnames(x), age = round(rnorm(n, 50, 10)), site = sample(c("a", "b", "c"), n, TRUE))
liability <- drop(scale(t(x[1:6, ])) %*% rep(c(1, -1), 3)) + 0.08 * pheno$age + rnorm(n)
pheno$y <- round(100 + 7 * liability, 2)
pheno$ill <- as.integer(liability > quantile(liability, 0.6))
covariates <- model.matrix(~ age + site, pheno)[, -1]

cases <- expand.grid(trait = c("y", "ill"), alpha = c(1, 0.3), adjusted = c(FALSE, TRUE), stringsAsFactors = FALSE)
cases$lambda <- ifelse(cases$trait == "y", 0.6, 0.02) / cases$alpha
coefficients <- sapply(seq_len(nrow(cases)), function(i) with(cases[i, ], {
  design <- if (adjusted) cbind(t(x), covariates) else t(x)
  fit <- glmnet(design, pheno[[trait]], family = if (trait == "y") "gaussian" else "binomial", alpha = alpha,
                lambda = lambda * c(8, 4, 2, 1), penalty.factor = rep(1:0, c(m, ncol(design) - m)), thresh = 1e-12)
  b <- coef(fit)[, 4]
  # The intercept is for a person with the mean covariates.
  c(b[1] + sum((colMeans(design) * b[-1])[-(1:m)]), b[1 + 1:m])
}))
colnames(coefficients) <- with(cases, paste(trait, alpha, lambda, adjusted))
save <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
save(data.frame(probe = rownames(x), x), gzfile("betas.tsv.gz"))
save(pheno, "pheno.tsv")
save(data.frame(probe = rownames(coefficients), signif(coefficients, 7), check.names = FALSE), "expected.tsv")
