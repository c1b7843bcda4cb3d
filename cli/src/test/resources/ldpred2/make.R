# Makes two small studies and bigsnpr's answers on them. Run it in this folder: Rscript make.R
# "powered": a large EWAS with the trait as outcome, and correlation only within blocks.
# "factors": an EWAS with the probe as outcome, and genome-wide factors that the blocks cannot see.
suppressMessages(library(bigsnpr))
save <- function(table, file) {
  out <- if (grepl("gz$", file)) gzfile(file, "w") else file(file, "w")
  write.table(table, out, sep = "\t", quote = FALSE, row.names = FALSE)
  close(out)
}
for (study in c("powered", "factors")) {
  set.seed(nchar(study) + (study == "factors"))
  m <- 700; n <- 150; N <- if (study == "powered") 20000 else 1500
  block <- sort(c(sample(45, m - 30, TRUE, prob = rexp(45)), 45 + 1:30))
  local <- runif(m, 0, 0.9); spread <- exp(rnorm(m, log(0.04), 0.4))
  loadings <- matrix(rnorm(m * 4, 0.2, 0.3), m) * (study == "factors")
  people <- function(k)
    0.5 + spread * (local * matrix(rnorm(75 * k), 75)[block, ] + loadings %*% matrix(rnorm(4 * k), 4) + rnorm(m * k))
  truth <- replace(numeric(m), sample(m, 25), rnorm(25)) / spread
  source <- people(N)
  y <- drop(scale(drop(truth %*% source))) + rnorm(N) * 1.3
  r <- drop(cor(t(source), y))
  ratio <- (apply(source, 1, sd) / sd(y))^(if (study == "powered") -1 else 1)
  stats <- data.frame(probe = sprintf("cg%08d", 1:m), beta = signif(r * ratio, 7),
                      se = signif(sqrt((1 - r^2) / (N - 2)) * ratio, 7), n = N, region = block)
  x <- round(people(n), 3)
  colnames(x) <- sprintf("s%03d", 1:n)
  save(stats, paste0(study, ".ewas.tsv"))
  save(data.frame(probe = stats$probe, x), paste0(study, ".betas.tsv.gz"))

  R <- cor(t(x)) * outer(block, block, "==")
  corr <- as_SFBM(as(Matrix::Matrix(R, sparse = TRUE), "generalMatrix"))
  effects <- data.frame(beta = stats$beta, beta_se = stats$se, n_eff = N)
  ldsc <- snp_ldsc(colSums(R^2), m, (stats$beta / stats$se)^2, N, blocks = NULL)
  h2 <- max(ldsc[["h2"]], 1e-3)
  auto <- function(seed, ...) {
    set.seed(seed)
    chains <- snp_ldpred2_auto(corr, effects, h2, seq_log(1e-4, 0.2, 30), allow_jump_sign = FALSE, shrink_corr = 0.95, ...)
    range <- sapply(chains, function(chain) diff(range(chain$corr_est)))
    kept <- chains[which(range > 0.95 * quantile(range, 0.95, na.rm = TRUE))]
    list(weights = rowMeans(sapply(kept, `[[`, "beta_est")), probability = rowMeans(sapply(kept, `[[`, "postp_est")),
         p = range(sapply(chains, `[[`, "p_est")), h2 = range(sapply(chains, `[[`, "h2_est")),
         alpha = range(sapply(chains, `[[`, "alpha_est")))
  }
  grid <- expand.grid(p = seq_log(1e-5, 1, 21), h2 = c(0.3, 0.7, 1, 1.4) * h2, sparse = c(FALSE, TRUE))
  models <- snp_ldpred2_grid(corr, effects, grid)
  first <- auto(1)
  save(data.frame(probe = stats$probe, signif(cbind(
    inf = snp_ldpred2_inf(corr, effects, h2), auto = first$weights, auto_again = auto(2)$weights,
    probability = first$probability, no_alpha = auto(3, use_MLE = FALSE)$weights,
    grid_mean = rowMeans(models, na.rm = TRUE)), 7)), paste0(study, ".weights.tsv"))
  scores <- crossprod(x, models)
  trait <- drop(truth %*% x)
  best <- which.max(cor(scores, trait))
  save(data.frame(sample = colnames(x), signif(cbind(y = trait, grid_best = scores[, best]), 7)), paste0(study, ".pheno.tsv"))
  save(data.frame(intercept = ldsc[["int"]], slope = ldsc[["h2"]], p = first$p, h2 = first$h2, alpha = first$alpha),
       paste0(study, ".ranges.tsv"))
}
