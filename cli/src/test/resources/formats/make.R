# Makes the R fixtures. Needs SummarizedExperiment and Biobase. Run it in this folder.
suppressMessages({ library(SummarizedExperiment); library(Biobase) })
probes <- sprintf("cg%08d", 1:4)
samples <- c("007", "S-2", "Åsa")
betas <- matrix(c(1:11 / 16, NA), 4, dimnames = list(probes, samples))
pheno <- data.frame(age = c(30.5, NA, 52), sex = factor(c("m", "f", "f")),
                    smoker = c(TRUE, FALSE, NA), row.names = samples)
write.table(data.frame(probe = probes, betas, check.names = FALSE), "betas.tsv",
            sep = "\t", quote = FALSE, row.names = FALSE)

saveRDS(betas, "gzip.rds")
saveRDS(betas, "bzip2.rds", compress = "bzip2")
saveRDS(betas, "xz.rds", compress = "xz")
saveRDS(betas, "plain-v2.rds", compress = FALSE, version = 2)
saveRDS(betas, "ascii.rds", ascii = TRUE)
writeBin(serialize(betas, NULL, xdr = FALSE), "native.rds")
saveRDS(t(betas), "turned.rds")
saveRDS(as.data.frame(betas), "frame.rds")
saveRDS(structure(data.frame(sample = factor(samples), t(betas), row.names = NULL),
                  class = c("tbl_df", "tbl", "data.frame")), "tibble.rds")
saveRDS(unname(betas), "unnamed.rds")
latin <- betas
colnames(latin) <- iconv(samples, "UTF-8", "latin1")
saveRDS(latin, "latin1.rds")

# A workspace with compiled code, an environment that holds itself, and two cohorts.
helper <- compiler::cmpfun(function(x, ...) for (i in seq_along(x)) if (x[i] > 1) stop("run"))
loop <- new.env()
loop$self <- loop
study <- list(betas = betas, pheno = pheno, raw = as.raw(1:3), z = 1i, model = y ~ x)
other <- 1 - betas
save(helper, loop, study, other, file = "workspace.RData", compress = FALSE)

# ALTREP: a sequence, text made lazily from numbers, and a sorted vector in its wrapper.
saveRDS(data.frame(id = as.character(11:13), visit = 1:3, dose = sort(c(2.5, 0.5, 1.5)),
                   day = as.Date("2020-01-31") + 0:2), "altrep.rds")

m <- log2(betas / (1 - betas))
saveRDS(SummarizedExperiment(list(M = unname(m), Beta = unname(betas)), colData = pheno,
        rowRanges = setNames(GRanges("chr1", IRanges(1:4 * 100, width = 1)), probes)), "ratios.rds")
saveRDS(SummarizedExperiment(list(Unmeth = 1500 - 1600 * betas, Meth = 1600 * betas)), "signals.rds")
saveRDS(SummarizedExperiment(list(Green = betas, Red = betas)), "channels.rds")
saveRDS(ExpressionSet(betas, AnnotatedDataFrame(pheno)), "eset.rds")

saveRDS(c("(Intercept)" = 1, cg00000001 = 2, cg00000002 = -4), "coefficients.rds")
saveRDS(list(chr1 = list(probes[1:2], probes[3]), chr2 = list(probes[4])), "regions.rds")
saveRDS(DataFrame(chr = "chr1", pos = 1:4 * 100L, row.names = probes), "locations.rds")
saveRDS(data.frame(logFC = c(-0.04, 0.02), t = c(-37.07, 1.96), P.Value = c(1e-300, 0.05),
                   row.names = probes[1:2]), "toptable.rds")
