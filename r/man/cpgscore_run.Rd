\name{cpgscore_run}
\alias{cpgscore_run}
\title{Build a score from EWAS results}
\description{
Builds weights from an EWAS's summary statistics and a cohort's methylation, scores the cohort and,
given a trait, evaluates the scores out of fold.
}
\usage{
cpgscore_run(sumstats, methylation, pheno = NULL, trait = NULL, ...,
             case = NULL, control = NULL, out = NULL)
}
\arguments{
\item{sumstats}{A data frame with probe IDs, effects, and standard errors or p-values; or a file.}
\item{methylation}{A matrix with row and column names, a data frame, a SummarizedExperiment or a
  file. Probes with Illumina's IDs may be in rows or in columns; any others must be in rows.}
\item{pheno}{A data frame with a row per sample and the IDs in a column or as row names; or a file.
  A factor is categorical, even if its levels are digits. Give several cohorts as a list.}
\item{trait}{The name of the trait's column in \code{pheno}.}
\item{\dots}{Further options of the command; see below.}
\item{case}{The values of the trait that mark cases.}
\item{control}{The values that mark controls; by default, all others.}
\item{out}{A folder in which to keep the report, figures and tables. Without it nothing is kept.}
}
\section{Further options}{
Every option of the command line is an argument, with \code{_} for \code{-}:
\code{covariates = c("age", "sex")}, \code{n = 9389}, \code{no_stack = TRUE},
\code{columns = c(effect = "b")}, \code{manifest = "epicv2"}. One that takes a file also takes a
matrix or a data frame. \code{subset = list(cohort = c("A", "B"), sex = "F")} keeps the samples that
satisfy every entry. \code{quiet = TRUE} leaves only the warnings.
}
\section{Conditions}{
The program's notes become messages and its warnings become warnings. A failure is an error of class
\code{cpgscore_error}; if the input is at fault, also of class \code{cpgscore_input_error}.
}
\value{
A list of data frames:
\item{scores}{\code{sample}, the final \code{score}, then a column per method.}
\item{weights}{\code{probe}, \code{weight}, \code{mean}, \code{sd} and \code{scale}; the first row is the
  intercept. \code{\link{cpgscore_score}} applies it to another cohort.}
\item{metrics, differences, thresholds, roc}{The tables of the evaluation, where they apply.}
\item{method_weights}{A list with the weights of each method.}
}
\seealso{\code{\link{cpgscore_program}}}
\examples{
set.seed(1)
betas <- matrix(runif(50 * 80), 50, dimnames = list(sprintf("cg\%08d", 1:50), paste0("s", 1:80)))
ewas <- data.frame(probe = rownames(betas), beta = c(rep(0.08, 5), rnorm(45, 0, 0.01)), se = 0.01)
pheno <- data.frame(id = colnames(betas), bmi = colSums(betas[1:5, ]) + rnorm(80))
if (!is.null(cpgscore_program())) {
  fit <- cpgscore_run(ewas, betas, pheno, "bmi", methods = "t", n = 1000)
  head(fit$scores)
}
}
