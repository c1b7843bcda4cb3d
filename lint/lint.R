# Runs lintr on every R file that lint/lintr-exclusions.txt does not list.
# Usage, from the repository root: Rscript lint/lint.R
r_files <- system2(
  "git", c("ls-files", "--cached", "--others", "--exclude-standard", shQuote("*.[Rr]")),
  stdout = TRUE
)
stopifnot("git ls-files listed no R files" = length(r_files) > 0)
excluded_files <- readLines("lint/lintr-exclusions.txt")

# object_usage_linter cannot resolve functions across the files of an uninstalled package.
# R CMD check runs the same analysis.
linters <- lintr::linters_with_defaults(
  line_length_linter = lintr::line_length_linter(100),
  object_usage_linter = NULL
)

lint_count <- 0
for (r_file in setdiff(r_files, excluded_files)) {
  lints <- lintr::lint(r_file, linters = linters)
  print(lints)
  lint_count <- lint_count + length(lints)
}
quit(status = as.integer(lint_count > 0))
