# Writes the R files beside this script. S4 classes of Bioconductor are imitated by their slots.
library(methods)
probes <- sprintf("cg%08d", 1:4)
betas <- matrix(1:12 / 16, 4, dimnames = list(probes, c("A", "B", "C")))
rle <- setClass("Rle", representation(values = "ANY", lengths = "integer"))
delayed <- setClass("DelayedMatrix", representation(seed = "ANY"))
disk_seed <- setClass("HDF5ArraySeed", representation(filepath = "character"))
experiment <- setClass("SummarizedExperiment", representation(assays = "list"))

frame <- data.frame(id = c("A", "B", "C"), plate = factor(c(8, 1, 8)))
frame$pc <- matrix(1:6, 3, dimnames = list(NULL, c("x", "y")))
frame$drawn <- as.POSIXlt(c("2020-01-31 00:00:00", NA, "1999-12-01 13:05:09"), tz = "UTC")
frame$big <- structure(
  readBin(
    as.raw(c(251, rep(255, 7), rep(0, 7), 128, 7, rep(0, 7))), "double", 3,
    endian = "little"
  ),
  class = "integer64"
)
frame$bmi <- structure(c(-99, 25.5, 998), na_values = -99, na_range = c(997, 999))
frame$tags <- list(1, NULL, c("u", "v"))
frame <- unclass(frame)
frame$site <- rle(values = factor(c("2", "1")), lengths = 2:1)
class(frame) <- "data.frame"
saveRDS(frame, "column-types.rds")
saveRDS(data.frame(id = c("A", "B"), z = c(1i, 2i)), "complex-column.rds")

saveRDS(Matrix::sparseMatrix(c(1, 3, 5), c(1, 1, 1), x = c(1.5, -0.25, 2),
                             dimnames = list(c("(Intercept)", probes), "s1")), "sparse.rds")
saveRDS(list(intercept = 1.25, model = data.frame(CpG = probes, slope = 1:4)), "scalars.rds")
saveRDS(experiment(assays = list(Beta = delayed(seed = betas), detP = betas / 100)), "delayed.rds")
saveRDS(experiment(assays = list(Beta = delayed(seed = disk_seed(filepath = "assays.h5")),
                                 detP = betas / 100)), "delayed-on-disk.rds")
saveRDS(experiment(assays = list(detP = betas / 100)), "detection.rds")
saveRDS(experiment(assays = list(Unmeth = 160 * (1 - betas), Meth = 160 * betas)), "methyl-set.rds")
