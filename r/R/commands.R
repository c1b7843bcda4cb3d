cpgscore_run <- function(sumstats, methylation, pheno = NULL, trait = NULL, ...,
                         case = NULL, control = NULL, out = NULL) {
  in_private_folder(function(folder) {
    results <- run_into_folder("run", folder, out, list(
      sumstats = sumstats, methylation = methylation,
      pheno = pheno, trait = trait,
      case = as.character(case), control = as.character(control), ...
    ))
    tables <- read_evaluation(results)
    by_method <- list.files(file.path(results, "weights"), "\\.tsv$", full.names = TRUE)
    names(by_method) <- sub("\\.tsv$", "", basename(by_method))
    c(
      list(
        scores = read_table(file.path(results, "scores.tsv"), "sample"),
        weights = read_weights(file.path(results, "weights.tsv"))
      ),
      tables,
      list(method_weights = lapply(by_method, read_weights))
    )
  })
}

cpgscore_score <- function(weights, methylation, ...) {
  in_private_folder(function(folder) {
    weights <- as_inputs(weights)
    methylation <- needed_rows(methylation, weights)
    out <- file.path(folder, "scores.tsv")
    call_program("score", folder, list(weights = weights, methylation = methylation, out = out, ...))
    scores <- read_table(out, "sample")
    coverage <- read_table(file.path(folder, "scores.coverage.tsv"), c("sample", "weights"))
    # The program names a score after its file, whose name cannot hold every character.
    named <- which(nzchar(names(weights)))
    labels <- replace(names(scores)[-1], named, names(weights)[named])
    coverage$weights <- labels[match(coverage$weights, names(scores)[-1])]
    names(scores)[-1] <- labels
    structure(scores, coverage = coverage)
  })
}

cpgscore_evaluate <- function(scores, pheno, trait, ..., case = NULL, control = NULL, out = NULL) {
  in_private_folder(function(folder) {
    results <- run_into_folder("evaluate", folder, out, list(
      scores = scores, pheno = pheno, trait = trait,
      case = as.character(case), control = as.character(control), ...
    ))
    tables <- read_evaluation(results)
    structure(
      tables$metrics,
      differences = tables$differences, thresholds = tables$thresholds, roc = tables$roc
    )
  })
}

# People's data pass through this folder, so only its owner may enter and it never outlives a call.
in_private_folder <- function(work) {
  folder <- tempfile("cpgscore")
  if (!dir.create(folder, mode = "0700")) {
    stop("Cannot make a folder in ", tempdir(), ".", call. = FALSE)
  }
  on.exit(unlink(folder, recursive = TRUE))
  work(folder)
}

# Runs a command that writes a folder, and returns that folder.
run_into_folder <- function(command, folder, out, options) {
  results <- if (is.null(out)) file.path(folder, "results") else path.expand(out)
  call_program(command, folder, c(options, out = results))
  results
}
