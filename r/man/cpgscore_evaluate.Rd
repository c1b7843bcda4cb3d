\name{cpgscore_evaluate}
\alias{cpgscore_evaluate}
\title{Evaluate scores against a trait}
\description{Measures how well any scores predict a trait, in everybody and in each group.}
\usage{
cpgscore_evaluate(scores, pheno, trait, ..., case = NULL, control = NULL, out = NULL)
}
\arguments{
\item{scores}{A data frame with sample IDs and a column per score, a file, or a list of these.}
\item{pheno, trait, case, control, out}{As for \code{\link{cpgscore_run}}.}
\item{\dots}{Further options of the command, such as \code{covariates = c("age", "sex")} or
  \code{group = "ancestry"}; see \code{\link{cpgscore_run}}.}
}
\value{
A data frame with a row per score and group: \code{method}, \code{group}, \code{n}, \code{r2} with
its interval, and the other metrics. Where they apply, its attributes \code{differences},
\code{thresholds} and \code{roc} are data frames too.
}
\examples{
set.seed(1)
scores <- data.frame(sample = paste0("s", 1:60), mine = rnorm(60))
pheno <- data.frame(id = scores$sample, bmi = scores$mine + rnorm(60))
if (!is.null(cpgscore_program())) {
  cpgscore_evaluate(scores, pheno, "bmi")[c("method", "n", "r2")]
}
}
