# Makes a small study with missing values and ties in p, and scores it at every threshold in plain R.
# Run it in this folder: Rscript make.R
set.seed(11)
m <- 240; n <- 40
probe <- sprintf("cg%08d", sample(1e7, m))
region <- sort(sample(110, m, replace = TRUE))
chr <- 1 + (region > 55)
pos <- cumsum(sample(c(40, 300, 900, 2000, 5000), m, replace = TRUE))
x <- round(0.5 + 0.06 * matrix(rnorm(110 * n), 110)[region, ] * sample(c(-1, 1), m, TRUE) + rnorm(m * n, sd = 0.07), 4)
x[sample(m * n, 300)] <- NA
dimnames(x) <- list(probe, sprintf("s%02d", 1:n))
z <- rnorm(m, sd = 4)
se <- signif(apply(x, 1, sd, na.rm = TRUE) / 30, 6)
beta <- signif(z * se, 6)
p <- signif(2 * pnorm(-abs(z)), 1)  # one digit: many ties, and some p equal to a threshold

save <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
save(data.frame(probe, x), "betas.tsv")
save(data.frame(probe, beta, se, p, n = 900), "ewas.tsv")
save(data.frame(probe, chr, pos, region), "regions.tsv")

filled <- t(apply(x, 1, function(row) replace(row, is.na(row), mean(row, na.rm = TRUE))))
r2 <- cor(t(x), use = "pairwise.complete.obs")^2
pruners <- list(
  t = identity,
  pt = function(left) {
    kept <- c()
    while (length(left)) {
      i <- left[1]; kept <- c(kept, i); left <- left[-1]
      left <- left[!(chr[left] == chr[i] & abs(pos[left] - pos[i]) <= 2000 & r2[i, left] > 0.3)]
    }
    kept
  },
  "pt-comeback" = function(ranked) ranked[!duplicated(region[ranked])])
ranked <- order(p, -abs(beta / se))
scores <- list(sample = colnames(x))
for (method in names(pruners)) {
  before <- NULL
  for (k in 2:100) {
    kept <- pruners[[method]](ranked[as.numeric(as.character(p[ranked])) < as.numeric(paste0("5e-", k))])
    if (length(kept) && !identical(kept, before))
      scores[[paste0(method, "_P5e-", k)]] <- signif(drop(beta[kept] %*% filled[kept, , drop = FALSE]), 12)
    before <- kept
  }
}
save(data.frame(scores, check.names = FALSE), "expected.tsv")
