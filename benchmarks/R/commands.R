# Prints the seconds that R needs for the job of a command, with the matrix already in memory.
# Arguments: the job, the workload's folder, and N to time one probe in N and scale up.
source("benchmarks/R/common.R")
suppressMessages(library(data.table))
setDTthreads(2)
input <- function(name) fread(file.path(arguments[2], name), showProgress = FALSE)
thinning <- as.integer(arguments[3])
betas <- if (!arguments[1] %in% c("evaluate", "meta")) read_cpgm(file.path(arguments[2], "betas.cpgm"), thinning)
probes <- substr(rownames(betas), 1, 10)
out <- tempfile()
once <- function(job) seconds(NULL, job)
scaled <- function(job) thinning * seconds(NULL, job)

# The probes in order along the genome, each with its distance to, and correlation with, the one before.
neighbours <- function(manifest) {
  along <- manifest[match(probes, probe)][, row := .I][!duplicated(probe)][order(chr, pos)]
  along[, place := match(chr, unique(manifest$chr)) * 1e9 + pos]
  z <- betas[along$row, ] - rowMeans(betas)[along$row]
  z <- z / sqrt(rowSums(z^2))
  along[, `:=`(distance = c(Inf, diff(place)), r = c(0, rowSums(z[-1, ] * z[-.N, ])))]
}

# CoMeBack's rule with its defaults, vectorised; the package itself loops over probes.
regions <- function() {
  once({
    manifest <<- input("manifest.tsv")
    cpgs <- sort(input("cpgs.tsv")[, match(chr, unique(manifest$chr)) * 1e9 + pos])
    stretch <- cumsum(c(TRUE, diff(cpgs) > 400))
  }) + scaled({
    along <<- neighbours(manifest)
    along[, chained := c(FALSE, diff(stretch[findInterval(place, cpgs)]) == 0)]
    along[, region := cumsum(!(distance <= 2000 & chained & r > 0.3))]
  })
}

# Both papers' scores: P+T on regions at every threshold, and 30 chains of LDpred2-auto on windows.
both_pipelines <- function() {
  suppressMessages(library(bigsnpr))
  time <- regions() + once(ewas <- input("ewas.tsv")) + scaled({
    stats <- cbind(along, ewas[match(along$probe, probe), .(beta, se, p, n)])
    kept <- stats[order(p)][!duplicated(region)]
    scores <- sapply(5 * 10^-(2:12), function(limit) kept[p < limit, crossprod(betas[row, , drop = FALSE], beta)])
    cor(scores, input("pheno.tsv")$trait)
    blocks <- block_correlations(betas[along$row, ], rle(along[, cumsum(distance > 2e4 | r <= 0)])$lengths, out)
  })
  # One chain on one core stands for fifteen on each of two.
  time + 15 * scaled(ldpred2_chains(blocks, stats, 0.005))
}

score <- function(file) {
  once({
    weights <- fread(file.path(arguments[2], file), skip = "probe")
    rows <- match(weights$probe, probes)
    if (nrow(weights) < nrow(betas) / 10) {
      crossprod(betas[rows, ], weights$weight)
    } else {
      crossprod(betas, replace(numeric(nrow(betas)), rows, weights$weight))
    }
  })
}

# Each score's R² in each group, with a bootstrap interval, and the two figures.
evaluate <- function() {
  people <- merge(input("scores.tsv"), input("pheno.tsv"), by = "sample")
  scores <- as.matrix(people[, names(input("scores.tsv"))[-1], with = FALSE])
  groups <- c(list(all = seq_len(nrow(people))), split(seq_len(nrow(people)), people$ancestry))
  r2 <- sapply(groups, function(rows) {
    resampled <- boot::boot(rows, function(rows, i) cor(scores[rows[i], ], people$trait[rows[i]])^2, 1000)
    lapply(seq_len(ncol(scores)), function(k) boot::boot.ci(resampled, type = "perc", index = k))
    apply(scores[rows, ], 2, function(score) summary(lm(people$trait[rows] ~ score))$r.squared)
  })
  svg(out, onefile = TRUE)
  dotchart(r2)
  plot(scores[, 1], people$trait, col = factor(people$ancestry))
  dev.off()
}

meta <- function() {
  time <- once(studies <- lapply(c("ewas.tsv", "ewas2.tsv", "ewas3.tsv"), input))
  rows <- seq_len(nrow(studies[[1]]) %/% thinning)
  effects <- sapply(studies, function(study) study$beta[rows])
  errors <- sapply(studies, function(study) study$se[rows])
  time + thinning * seconds("metafor", lapply(rows, function(i) rma(effects[i, ], sei = errors[i, ], method = "FE")))
}

cells <- function() {
  reference <- as.matrix(input("cells.tsv"), rownames = 1)
  markers <- betas[match(rownames(reference), probes), ]
  apply(markers, 2, function(sample) coef(MASS::rlm(sample ~ reference, maxit = 50)))
}

cat(switch(arguments[1],
  run = both_pipelines(),
  regions = regions() + scaled(fwrite(along[, .(probe, chr, pos, region)], out)),
  few = score("few.tsv"),
  all = score("all.tsv"),
  evaluate = once(evaluate()),
  meta = meta(),
  cells = once(cells()),
  rds = scaled(saveRDS(betas, out, compress = FALSE)),
  csv = {
    table <- as.data.table(betas, keep.rownames = TRUE)
    scaled(fwrite(table, out))
  }), "\n")
