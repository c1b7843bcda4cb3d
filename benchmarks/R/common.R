# What the peers' scripts share. They are run from the project's folder.
arguments <- commandArgs(TRUE)

# The first of every so many probes of a .cpgm file, as R would hold them.
read_cpgm <- function(file, thinning = 1) {
  con <- file(file, "rb")
  on.exit(close(con))
  size <- readBin(con, "integer", 16, endian = "little")[3:4]
  betas <- matrix(0, size[1] %/% thinning, size[2])
  for (rows in split(seq_len(nrow(betas)), seq_len(nrow(betas)) %/% 1000)) {
    values <- readBin(con, "numeric", length(rows) * size[2], size = 4, endian = "little")
    betas[rows, ] <- matrix(round(values * 1e4) / 1e4, ncol = size[2], byrow = TRUE)
  }
  seek(con, 64 + 4 * prod(size))
  dimnames(betas) <- list(readBin(con, "character", size[1])[seq_len(nrow(betas))], readBin(con, "character", size[2]))
  betas
}

# The seconds that a job takes once its packages are loaded.
seconds <- function(packages, job) {
  for (package in packages) suppressMessages(library(package, character.only = TRUE))
  system.time(capture.output(suppressWarnings(suppressMessages(invisible(job)))))[["elapsed"]]
}

# Lets bigstatsr's two workers have a core and one BLAS thread each; a third process only waits.
share_cores <- function() {
  Sys.setenv(OPENBLAS_NUM_THREADS = 1, OMP_NUM_THREADS = 1)
  bigparallelr::set_blas_ncores(1)
  options(bigstatsr.check.parallel.blas = FALSE, bigstatsr.ncores.max = 3)
}

# The correlations within blocks of consecutive probes, as bigsnpr takes them, and the LD scores.
block_correlations <- function(betas, sizes, file) {
  starts <- cumsum(sizes) - sizes
  blocks <- Map(function(start, size) {
    crossprod(scale(t(betas[start + seq_len(size), , drop = FALSE]))) / (ncol(betas) - 1)
  }, starts, sizes)
  matrix <- new("dgCMatrix",
    Dim = rep(sum(sizes), 2), p = c(0L, cumsum(rep(sizes, sizes))), x = unlist(blocks),
    i = sequence(rep(sizes, sizes), rep(starts, sizes))
  )
  unlink(paste0(file, ".sbk"))
  list(corr = as_SFBM(matrix, file, compact = TRUE), ld = unlist(lapply(blocks, function(b) colSums(b^2))))
}

# Chains of LDpred2-auto with the settings of Sandås et al., one on each core.
ldpred2_chains <- function(blocks, stats, starts) {
  h2 <- snp_ldsc(blocks$ld, nrow(stats), (stats$beta / stats$se)^2, stats$n, blocks = NULL)[["h2"]]
  snp_ldpred2_auto(
    blocks$corr, data.frame(beta = stats$beta, beta_se = stats$se, n_eff = stats$n),
    h2_init = max(h2, 1e-3), vec_p_init = starts, burn_in = 500, num_iter = 200,
    allow_jump_sign = FALSE, shrink_corr = 0.95, ncores = length(starts)
  )
}
