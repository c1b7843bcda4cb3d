# A list of inputs from one or several, each an object or the name of a file or resource.
as_inputs <- function(value) {
  several <- is.character(value) && is.null(dim(value)) || identical(class(value), "list")
  if (several) as.list(value) else list(value)
}

# Writes an option's objects into the folder, and returns the names that the program is to read.
hand_over <- function(value, option, folder) {
  # A list of regions is one input, where any other list is several.
  inputs <- if (option %in% c("regions", "blocks") && is.list(value)) list(value) else as_inputs(value)
  labels <- rep(option, length(inputs))
  named <- which(nzchar(names(inputs)))
  labels[named] <- gsub("[^A-Za-z0-9_-]", "_", names(inputs)[named], perl = TRUE)
  own <- file.path(folder, option)
  dir.create(own)
  stems <- file.path(own, make.unique(labels, "_"))
  unlist(Map(write_input, inputs, option, stems))
}

write_input <- function(x, option, stem) {
  if (is.character(x) && is.null(dim(x))) {
    return(x)
  }
  if (option %in% c("methylation", "reference") && is.matrix(x)) {
    require_ids(x, option)
  }
  if (is.data.frame(x) && all(c("probe", "weight", "mean", "scale") %in% names(x))) {
    return(write_weights(x, paste0(stem, ".tsv")))
  }
  file <- paste0(stem, ".rds")
  con <- file(file, "wb")
  on.exit(close(con))
  # In the machine's own byte order, R writes a matrix straight from its memory.
  serialize(x, con, xdr = FALSE)
  file
}

require_ids <- function(x, option) {
  if (!is.numeric(x)) {
    stop(option, " must be a matrix of numbers, not of type ", typeof(x), ".", call. = FALSE)
  }
  if (is.null(rownames(x)) || is.null(colnames(x)) || anyNA(rownames(x)) || anyNA(colnames(x))) {
    stop(option, " needs the IDs of its probes and samples as row and column names.", call. = FALSE)
  }
}

# The inverse of read_weights().
write_weights <- function(weights, file) {
  scale <- unique(as.character(weights$scale))
  if (length(scale) != 1) {
    stop("The weights must have one value in their column scale.", call. = FALSE)
  }
  sds <- if (is.null(weights[["sd"]])) NA_real_ else as.double(weights[["sd"]])
  writeLines(enc2utf8(c(
    "#format_version=1", paste0("#scale=", scale), "#transform=none", "probe\tweight\tmean\tsd",
    sprintf(
      "\"%s\"\t%.17g\t%.17g\t%.17g",
      gsub("\"", "\"\"", weights$probe), as.double(weights$weight), as.double(weights$mean), sds
    )
  )), file, useBytes = TRUE)
  file
}

# Of a matrix, the probes that the weights can name. The first 200 stay too, as they do when the
# program reads a file, since it tells the values' scale by them.
needed_rows <- function(x, weights) {
  ids <- lapply(weights, ids_in)
  if (!is.matrix(x) || any(lengths(ids) == 0) || sum(lengths(ids)) > nrow(x) / 2) {
    return(x)
  }
  # A cg probe is known by its number, whatever its suffix. Rows with any other ID stay.
  wanted <- tolower(substr(trimws(unlist(ids, use.names = FALSE), whitespace = "[\\h\\v]"), 1, 10))
  unused <- grepl("^cg[0-9]{8}", rownames(x), perl = TRUE) & !substr(rownames(x), 1, 10) %in% wanted
  unused[seq_along(unused) <= 200] <- FALSE
  if (any(unused)) x[!unused, , drop = FALSE] else x
}

# All the text in an object, among which are its probes. A file's name shows none.
ids_in <- function(weights) {
  if (is.data.frame(weights)) {
    text <- Filter(function(column) is.character(column) || is.factor(column), weights)
    unique(c(if (.row_names_info(weights) > 0) rownames(weights), unlist(lapply(text, as.character))))
  } else if (is.numeric(weights)) {
    c(names(weights), unlist(dimnames(weights)))
  }
}
