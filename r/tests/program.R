library(cpgscore)

failure <- function(call) tryCatch(call, error = identity)
says <- function(error, text) grepl(text, conditionMessage(error), fixed = TRUE)
near <- function(a, b, tolerance = 1e-6) isTRUE(all.equal(a, b, tolerance = tolerance))

old <- options(cpgscore.program = "no/such/place")
stopifnot(says(failure(cpgscore_score(c(cg1 = 1), "betas.csv")), "no/such/place is not"))
options(old)
if (is.null(cpgscore_program())) quit()

set.seed(1)
ids <- c("007", "7", "=1+1", "a \"b\" #c", "-x", "1e3", paste0("s", 7:120))
if (l10n_info()$`UTF-8`) ids[7] <- iconv("Zo\u00eb", "UTF-8", "latin1")
betas <- matrix(runif(2500 * 120), 2500, dimnames = list(sprintf("cg%08d", 1:2500), ids))
ewas <- data.frame(probe = rownames(betas), beta = c(rep(0.08, 5), rnorm(2495, 0, 0.01)), se = 0.01)
pheno <- data.frame(id = ids, trait = colSums(betas[1:5, ]) + rnorm(120, 0, 0.5), age = rnorm(120))
hostile <- "a b; rm $(x) `y` 'z'"
names(pheno)[2:3] <- c(hostile, "-x")
before <- list.files(tempdir())

# Scores are the weighted sums, whichever way round the matrix is, and IDs come back as they were.
weights <- c(cg00000001 = 2, cg00002500 = -1)
expected <- unname(drop(weights %*% betas[names(weights), ]))
for (given in list(betas, t(betas), as.data.frame(betas))) {
  scores <- cpgscore_score(list(`=my/score` = weights), given)
  stopifnot(
    identical(scores$sample, ids), identical(names(scores), c("sample", "=my/score")),
    near(scores[[2]], expected), all(attr(scores, "coverage")$weights == "=my/score")
  )
}

# Replicates of EPIC v2 are averaged, and missing values are counted.
v2 <- betas[1:3, ]
rownames(v2) <- c("cg00000001_TC21", "cg00000001_TC22", "cg00002500_BC11")
v2[3, 1:2] <- c(NA, Inf)
scores <- suppressWarnings(cpgscore_score(weights, v2, min_coverage = 0.5))
stopifnot(
  near(scores[-(1:2), 2], unname(v2[1, ] + v2[2, ] - v2[3, ])[-(1:2)]),
  identical(attr(scores, "coverage")$n_na[1:3], c(1L, 1L, 0L))
)

# Of many probes only those of the weights are handed over, however their IDs are spelt.
v2 <- betas
rownames(v2) <- paste0(rownames(betas), "_TC21")
spelt <- data.frame(CpG = c(" CG00000001", "cg00002500_BC11"), coef = unname(weights))
stopifnot(nrow(cpgscore:::needed_rows(v2, list(spelt))) == 201, near(cpgscore_score(spelt, v2)[[2]], expected))

# A run gives what the command line gives on files.
fit <- cpgscore_run(ewas, betas, pheno[120:1, ], hostile, covariates = "-x", methods = "t", n = 1e5)
folder <- tempfile()
dir.create(folder)
files <- file.path(folder, c("ewas.csv", "betas.csv", "pheno.csv", "out"))
invisible(Map(write.csv, list(ewas, betas, pheno), files[1:3], fileEncoding = "UTF-8"))
start <- cpgscore:::start_words()
stopifnot(0 == system2(start[1], shQuote(c(
  start[-1], "run", "--sumstats", files[1], "--methylation", files[2], "--pheno", files[3],
  "--trait", hostile, "--covariates=-x", "--methods", "t", "--n", "100000", "--out", files[4]
))))
direct <- read.delim(file.path(files[4], "scores.tsv"), comment.char = "#")
stopifnot(identical(fit$scores$sample, ids), near(fit$scores$score, direct$score))

# Its weights lose nothing on the way through R.
both <- cpgscore_score(list(r = fit$weights, file = file.path(files[4], "weights.tsv")), betas)
stopifnot(near(both$r, both$file), near(
  both$r,
  fit$weights$weight[1] + unname(drop(fit$weights$weight[-1] %*% betas[fit$weights$probe[-1], ]))
))
unlink(folder, recursive = TRUE)

pheno$site <- rep(c("01", "+2"), 60)
metrics <- cpgscore_evaluate(both[1:2], pheno, hostile, group = "site")
stopifnot(
  all(c("01", "+2") %in% metrics$group),
  near(metrics$r2[metrics$group == "all"], cor(both$r, pheno[[hostile]])^2)
)

# Subsets, contrasts and factors reach the program.
pheno$x1 <- factor(rep(1:12, each = 10))
pheno$label <- paste0("P", pheno$x1)
pheno$status <- rep(c("a", "b", "c"), 40)
evaluate_subset <- function(covariate) {
  cpgscore_evaluate(
    both[1:2], pheno, hostile,
    covariates = covariate, subset = list(status = c("a", "b"))
  )
}
metrics <- evaluate_subset("x1")
stopifnot(
  metrics$n == 80, near(metrics$r2_covariates, evaluate_subset("label")$r2_covariates),
  suppressWarnings(cpgscore_evaluate(both[1:2], pheno, "status", case = "a", control = "c"))$n == 80
)

# Refusals are R errors with the program's words.
refusal <- failure(cpgscore_evaluate(both, pheno, "-y"))
stopifnot(inherits(refusal, "cpgscore_input_error"), says(refusal, "\"-y\""))
stopifnot(says(failure(cpgscore_score(transform(fit$weights, scale = "m"), betas)), "`scale"))
stopifnot(says(failure(cpgscore_score(weights, unname(betas))), "row and column names"))
stopifnot(says(failure(cpgscore_evaluate(both, pheno, hostile, covariates = "a,b")), "comma"))

stopifnot(identical(list.files(tempdir()), before))
