\name{cpgscore_score}
\alias{cpgscore_score}
\title{Apply weights to a cohort}
\description{Applies one or many sets of weights, your own or published, in one pass.}
\usage{
cpgscore_score(weights, methylation, ...)
}
\arguments{
\item{weights}{A data frame of probes and weights, a named vector, a file, or the name of a
  published score such as \code{"phenoage"}, which is downloaded once. Or a list of these, whose
  names become those of the scores.}
\item{methylation}{As for \code{\link{cpgscore_run}}.}
\item{\dots}{Further options of the command, such as \code{min_coverage = 0.9}; see
  \code{\link{cpgscore_run}}.}
}
\value{
A data frame with \code{sample} and a column per score. Its attribute \code{coverage} is a data
frame that tells, for each sample and score, how many probes were absent or missing.
}
\examples{
betas <- matrix(c(0.1, 0.8, 0.3, 0.6), 2,
                dimnames = list(c("cg00000029", "cg00000108"), c("007", "008")))
if (!is.null(cpgscore_program())) {
  cpgscore_score(list(mine = c(cg00000029 = 2, cg00000108 = -1)), betas)
}
}
