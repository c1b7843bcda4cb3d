cpgscore_program <- function() {
  named <- c(getOption("cpgscore.program"), Sys.getenv("CPGSCORE"), Sys.which("cpgscore"))
  named <- path.expand(named[nzchar(named)])
  if (length(named) == 0) {
    return(NULL)
  }
  script <- if (.Platform$OS.type == "windows") "cpgscore.cmd" else "cpgscore"
  places <- c(file.path(named[1], c("bin", "."), script), named[1])
  found <- places[utils::file_test("-f", places)]
  if (length(found) == 0) {
    stop(named[1], " is not cpgscore's archive, checkout or jar.", call. = FALSE)
  }
  normalizePath(found[1])
}

# The words that start the program.
start_words <- function() {
  program <- cpgscore_program()
  if (is.null(program)) {
    stop(
      "The cpgscore program was not found. Put it on the PATH, or name its archive, checkout or ",
      "jar with options(cpgscore.program = \"...\"). See ?cpgscore_program.",
      call. = FALSE
    )
  }
  if (endsWith(program, ".cmd")) {
    # Around cmd.exe, which would act on & and % in users' text.
    home <- dirname(dirname(program))
    c(file.path(home, "runtime/bin/java.exe"), "-jar", file.path(home, "cpgscore.jar"))
  } else if (endsWith(program, ".jar")) {
    home <- Sys.getenv("JAVA_HOME")
    c(if (dir.exists(home)) file.path(home, "bin", "java") else "java", "-jar", program)
  } else {
    program
  }
}

call_program <- function(command, folder, options) {
  start <- start_words()
  if (!all(nzchar(names(options)))) {
    stop("Further options need names, as in covariates = \"age\".", call. = FALSE)
  }
  words <- unlist(Map(option_words, names(options), options, folder), use.names = FALSE)
  log <- file.path(folder, "log")
  # The program then names options in R's syntax. system2()'s env does not work on Windows.
  previous <- Sys.getenv("CPGSCORE_INTERFACE", NA)
  Sys.setenv(CPGSCORE_INTERFACE = "r")
  on.exit(if (is.na(previous)) {
    Sys.unsetenv("CPGSCORE_INTERFACE")
  } else {
    Sys.setenv(CPGSCORE_INTERFACE = previous)
  })
  status <- suppressWarnings(
    system2(start[1], shQuote(c(start[-1], command, words)), stdout = FALSE, stderr = log)
  )
  relay(readLines(log, warn = FALSE), status)
}

# Each value is attached with "=", so that one that starts with "-" is not taken for an option.
option_words <- function(name, value, folder) {
  flag <- paste0("--", chartr("_", "-", name))
  if (name == "subset" && !is.null(names(value))) {
    value <- format_filters(value, name)
  }
  if (length(value) == 0 && !is.data.frame(value) || isFALSE(value)) {
    return(NULL)
  }
  if (isTRUE(value)) {
    return(flag)
  }
  if (is.factor(value)) {
    value <- as.character(value)
  }
  values <- if (name %in% data_options) hand_over(value, name, folder) else as_text(value, name)
  split <- grepl(",", values, fixed = TRUE) & name %in% list_options
  if (any(split)) {
    stop(
      name, ": \"", values[split][1], "\" holds a comma, which separates names here. ",
      "Rename it, or give several as c(\"a\", \"b\").",
      call. = FALSE
    )
  }
  paste0(flag, "=", values)
}

# Converts list(cohort = c("A", "B")) to "cohort=A,B". Entries with one name form one filter.
format_filters <- function(filters, name) {
  if (!all(nzchar(names(filters)))) {
    stop(name, " needs a column name for every entry, as in list(sex = \"F\").", call. = FALSE)
  }
  values <- vapply(filters, function(levels) paste(as_text(levels, name), collapse = ","), "")
  by_column <- split(values, factor(names(filters), unique(names(filters))))
  paste0(names(by_column), "=", vapply(by_column, paste, "", collapse = ","))
}

data_options <- c(
  "sumstats", "methylation", "reference", "pheno", "weights", "compare", "means", "scores",
  "manifest", "genome", "regions", "blocks"
)
list_options <- c(
  "methylation", "reference", "pheno", "weights", "compare", "scores", "covariates", "only",
  "na_values", "categorical", "numeric"
)

as_text <- function(value, name) {
  if (!is.atomic(value) || anyNA(value)) {
    stop(name, " must be text or numbers, with no NA.", call. = FALSE)
  }
  text <- if (is.numeric(value)) sprintf("%.15g", value) else as.character(value)
  if (name == "columns" && !is.null(names(value))) paste0(names(value), "=", text) else text
}

# Turns what the program said into R's messages, warnings and errors.
relay <- function(lines, status) {
  lines <- lines[nzchar(lines) & !startsWith(lines, "WARNING: Using incubator")]
  # What follows "Error: " belongs to it. A program that could not start has no such line.
  first <- match(TRUE, startsWith(lines, "Error: "), nomatch = 1)
  failure <- status != 0 & seq_along(lines) >= first
  for (line in lines[!failure]) {
    if (startsWith(line, "Warning: ")) {
      warning(sub("^Warning: ", "", line), call. = FALSE)
    } else {
      message(line)
    }
  }
  if (status != 0) {
    text <- sub("^Error: ", "", paste(lines[failure], collapse = "\n"))
    stop(errorCondition(
      if (nzchar(text)) text else paste0("cpgscore ended with exit code ", status, "."),
      class = c(if (status == 2) "cpgscore_input_error", "cpgscore_error")
    ))
  }
}
