# Reads one of the program's tables. The columns in `text` stay text, whatever they look like.
read_table <- function(file, text) {
  table <- utils::read.delim(
    file,
    colClasses = "character", na.strings = character(), comment.char = "#",
    check.names = FALSE, encoding = "UTF-8"
  )
  is_text <- names(table) %in% text
  table[is_text] <- lapply(table[is_text], unguard)
  table[!is_text] <- lapply(table[!is_text], function(column) {
    values <- utils::type.convert(column, as.is = TRUE)
    if (all(is.na(values))) as.double(values) else values
  })
  names(table) <- unguard(names(table))
  table
}

# The program puts an apostrophe before text that a spreadsheet would run as a formula.
unguard <- function(text) {
  sub("^'([-=+@])", "\\1", text)
}

# The tables of an evaluation that the folder holds, by name.
read_evaluation <- function(folder) {
  kinds <- c("metrics", "differences", "thresholds", "roc")
  files <- structure(file.path(folder, paste0(kinds, ".tsv")), names = kinds)
  lapply(files[file.exists(files)], read_table, c("method", "other", "group"))
}

# The intercept becomes a row and the scale a column: attributes would be lost on the way back.
read_weights <- function(file) {
  header <- readLines(file, 100)
  field <- function(key) sub("^[^=]*=", "", header[startsWith(header, paste0("#", key, "="))])
  weights <- read_table(file, "probe")
  data.frame(
    probe = c("(Intercept)", weights$probe),
    weight = c(as.double(field("intercept")), weights$weight),
    mean = c(NA_real_, weights$mean),
    sd = c(NA_real_, weights$sd),
    scale = field("scale")
  )
}
