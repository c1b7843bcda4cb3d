# Makes this folder's synthetic inputs, and the answers of limma 3.54, sva 3.46, metafor 3.8, MASS
# and prcomp to them. Run it in this folder.
suppressMessages({library(limma); library(sva); library(metafor); library(MASS)})
set.seed(7)
put <- function(x, name) write.table(x, name, sep = "\t", quote = FALSE, row.names = FALSE)
put_matrix <- function(x, name, key = "probe") put(setNames(data.frame(rownames(x), x), c(key, colnames(x))), name)

# An awkward design: a date far from 0, a near copy of the trait, and a site with two people.
m <- 90; n <- 36
pheno <- data.frame(sample = sprintf("S%02d", 1:n), age = round(rnorm(n, 50, 12), 1),
  sex = sample(c("f", "m"), n, TRUE), date = 20200100 + sample(30, n, TRUE),
  site = c("rare", "rare", sample(c("north", "south"), n - 2, TRUE)), plate = sample(rep(1:3, c(9, 12, 15))))
pheno$proxy <- round(pheno$age + rnorm(n, 0, 0.05), 3)
logit <- rnorm(m, 0, 1.5) + matrix(rt(m * n, 4), m) * exp(rnorm(m, -1.8, 0.5)) +
  rnorm(m, 0, 0.004) %o% (pheno$age - 50) + matrix(rnorm(m * 3, 0.05, 0.2), m)[, pheno$plate]
complete <- round(plogis(logit), 4)
dimnames(complete) <- list(sprintf("cg%08d", 1:m), pheno$sample)
betas <- complete
betas[sample(m * n, 60)] <- NA
betas[3, sample(3:n, 12)] <- NA
put(pheno, "pheno.tsv"); put_matrix(complete, "complete.tsv"); put_matrix(betas, "betas.tsv")

ewas <- function(model, values, formula, method = "ls") {
  fit <- eBayes(suppressWarnings(lmFit(values, model.matrix(formula, pheno), method = method)))
  data.frame(model, probe = rownames(values), signif(cbind(beta = fit$coefficients[, "age"],
    t = fit$t[, "age"], log_p = log(fit$p.value[, "age"])), 8), n = rowSums(!is.na(values)))
}
# In two probes the rare site has no value at all, one with few and one with many others missing.
gaps <- betas; gaps[2:3, 1:2] <- NA
put_matrix(gaps, "gaps.tsv")
pcs <- prcomp(t(complete))
put(rbind(ewas("plain", betas, ~age + sex),
  ewas("awkward", gaps, ~age + sex + date + site + factor(plate) + proxy),
  ewas("robust", betas, ~age + sex + date + factor(plate), "robust"),
  ewas("m", log2(betas / (1 - betas)), ~age + sex),
  ewas("pcs", complete, ~age + sex + pcs$x[, 1:3])), "expected-ewas.tsv")

shown <- 1:12
combat <- function(values, mod) round(suppressMessages(ComBat(values, pheno$plate, mod))[shown, ], 7)
put_matrix(combat(complete, NULL), "expected-combat.tsv")
put_matrix(combat(betas, model.matrix(~age + sex, pheno)), "expected-combat-kept.tsv")
residuals <- t(apply(betas[shown, ], 1, function(y) resid(lm(y ~ age + site, pheno, na.action = na.exclude))))
dimnames(residuals) <- dimnames(betas[shown, ])
put_matrix(round(residuals, 7), "expected-residuals.tsv")

scaled <- prcomp(t(complete), scale. = TRUE)
put_matrix(signif(cbind(pcs$x[, 1:4], scaled = scaled$x[, 1]), 8), "expected-pca.tsv", "sample")
put(data.frame(variance = pcs$sdev[1:4]^2, share = pcs$sdev[1:4]^2 / sum(pcs$sdev^2),
  r2_plate = sapply(1:4, function(k) summary(lm(pcs$x[, k] ~ factor(pheno$plate)))$r.squared),
  p_plate = sapply(1:4, function(k) anova(lm(pcs$x[, k] ~ factor(pheno$plate)))[1, 5])), "expected-pca-variance.tsv")

studies <- lapply(1:3, function(s) {
  se <- signif(runif(30, 0.01, 0.03), 6)
  all <- data.frame(probe = rownames(betas)[1:30], beta = signif(rnorm(30, 0.01, 1.5 * se), 6), se, n = 100 * s - rpois(30, 2))
  all[sample(30, 33 - 3 * s), ]
})
for (s in 1:3) put(studies[[s]], sprintf("study%d.tsv", s))
rows <- do.call(rbind, studies)
put(do.call(rbind, lapply(split(rows, rows$probe), function(d) {
  fixed <- rma(d$beta, sei = d$se, method = "FE"); random <- rma(d$beta, sei = d$se, method = "DL")
  data.frame(probe = d$probe[1], studies = nrow(d), n = sum(d$n), signif(cbind(
    fixed_beta = fixed$b[1], fixed_se = fixed$se, fixed_p = fixed$pval, random_beta = random$b[1],
    random_se = random$se, random_p = random$pval, q = random$QE, het_p = random$QEp, i2 = random$I2,
    tau2 = random$tau2, stouffer = sum(sqrt(d$n) * d$beta / d$se) / sqrt(sum(d$n))), 9))
})), "expected-meta.tsv")

# Mixtures that sum to less and to more than 1, some without a type.
pure <- matrix(round(runif(60 * 3, 0.05, 0.85), 3), 60, dimnames = list(rownames(betas)[1:60], c("A", "B", "C")))
weights <- cbind(c(.2, .3, .5), c(.1, .2, .4), c(.5, .4, .2), c(-.05, .6, .5), c(.7, -.05, .2), c(.3, .3, .4))
mixed <- round(pure %*% weights + 0.01 * rt(60 * 6, 3), 4)
colnames(mixed) <- paste0("M", 1:6); mixed[1:5, 6] <- NA
put_matrix(pure, "pure.tsv"); put_matrix(mixed, "mixed.tsv")
rpc <- function(y) { w <- pmax(coef(rlm(y ~ pure, maxit = 50))[-1], 0); w / sum(w) }
# The constrained optimum is the best feasible one among the solutions on every face.
cp <- function(y) {
  x <- pure[!is.na(y), ]; y <- y[!is.na(y)]
  faces <- expand.grid(rep(list(c(TRUE, FALSE)), 4))
  tries <- apply(faces[rowSums(faces[1:3]) > 0, ], 1, function(face) {
    a <- x[, face[1:3], drop = FALSE]; k <- ncol(a); w <- numeric(3)
    w[face[1:3]] <- if (!face[4]) qr.solve(a, y) else solve(rbind(cbind(crossprod(a), 1), c(rep(1, k), 0)), c(crossprod(a, y), 1))[1:k]
    c(w, if (min(w) < 0 || sum(w) > 1 + 1e-9) Inf else sum((y - x %*% w)^2))
  })
  tries[1:3, which.min(tries[4, ])]
}
cells <- round(cbind(t(apply(mixed, 2, rpc)), t(apply(mixed, 2, cp))), 8)
colnames(cells) <- paste0(rep(c("rpc_", "cp_"), each = 3), colnames(pure))
put_matrix(cells, "expected-cells.tsv", "sample")
