# Makes synthetic scores and phenotypes, and what lm, glm and pROC say of them.
# Run it in this folder: Rscript make.R
set.seed(5)
n <- 150
d <- data.frame(sample = sprintf("S%03d", 1:n), ancestry = rep(c("A", "B"), c(90, 60)),
                age = round(rnorm(n, 50, 10)), site = sample(c("north", "south", "west"), n, TRUE))
signal <- rnorm(n)
d$level <- round(signal + 0.04 * d$age + (d$ancestry == "B") + rnorm(n), 3)
d$case <- as.integer(d$level + rnorm(n) > 2.8)
# The second score has ties and missing values.
scores <- data.frame(sample = d$sample, smooth = round(signal + rnorm(n) + (d$ancestry == "B"), 4),
                     tied = replace(round(signal + rnorm(n)), c(3, 77, 140), NA))

nagelkerke <- function(fit) {
  (1 - exp((fit$deviance - fit$null.deviance) / nobs(fit))) / (1 - exp(-fit$null.deviance / nobs(fit)))
}
judge <- function(trait, method, group) {
  e <- na.omit(cbind(d, y = d[[trait]], x = scores[[method]]))
  if (group == "all_standardised") e$x <- ave(e$x, e$ancestry, FUN = function(x) as.vector(scale(x)))
  pooled <- startsWith(group, "all")
  if (!pooled) e <- e[e$ancestry == group, ]
  base <- if (pooled) y ~ age + site + ancestry else y ~ age + site
  full <- update(base, . ~ . + x)
  without <- summary(lm(base, e))$r.squared
  with <- summary(lm(full, e))$r.squared
  chen <- coef(summary(lm(update(base, I(x / IQR(x)) ~ . + y), e)))["y", ]
  row <- data.frame(trait, method, group, n = nrow(e), r2 = summary(lm(y ~ x, e))$r.squared, r = cor(e$x, e$y),
                    p = cor.test(e$x, e$y)$p.value, r2_covariates = without, r2_incremental = with - without,
                    r2_partial = (with - without) / (1 - without), iqr_beta = chen[1], iqr_se = chen[2], iqr_p = chen[4])
  binary <- rep(NA, 12)
  if (trait == "case") {
    model <- function(fit, before) c(exp(coef(fit)["x"] * sd(e$x)), coef(summary(fit))["x", 4], nagelkerke(fit) - before, AIC(fit))
    auc <- pROC::ci.auc(pROC::roc(e$y, e$x, levels = 0:1, direction = "<"), method = "delong")
    binary <- c(sum(e$y), auc[c(2, 1, 3)], model(glm(y ~ x, binomial, e), 0),
                model(glm(full, binomial, e), nagelkerke(glm(base, binomial, e))))
  }
  names(binary) <- c("n_cases", "auc", "auc_low", "auc_high", "odds_ratio", "logistic_p", "r2_nagelkerke", "aic",
                     "odds_ratio_adjusted", "logistic_p_adjusted", "r2_nagelkerke_incremental", "aic_adjusted")
  cbind(row, t(binary))
}
grid <- expand.grid(group = c("A", "B", "all", "all_standardised"), method = c("smooth", "tied"),
                    trait = c("level", "case"), stringsAsFactors = FALSE)
save <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
save(d, "pheno.tsv")
save(scores, "scores.tsv")
save(do.call(rbind, Map(judge, grid$trait, grid$method, grid$group)), "expected.tsv")
curve <- pROC::roc(d$case, scores$tied, levels = 0:1, direction = "<")
save(data.frame(sensitivity = rev(curve$sensitivities), specificity = rev(curve$specificities)), "roc.tsv")
