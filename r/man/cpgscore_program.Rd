\name{cpgscore_program}
\alias{cpgscore_program}
\title{Find the cpgscore program}
\description{
The package holds no statistics: it calls the program, which is installed apart from it.
}
\usage{
cpgscore_program()
}
\details{
The first of these that is set is used:
\enumerate{
\item \code{options(cpgscore.program = "...")};
\item the environment variable \env{CPGSCORE}, which a line in \file{~/.Renviron} sets for good;
\item \command{cpgscore} on the \env{PATH}.
}
The first two name the folder of the unpacked archive, the folder of a checkout, the start script
in either, or the jar. The jar is run by the Java in \env{JAVA_HOME}, else by that on the
\env{PATH}, which must be version 25 or later.
}
\value{The path of the start script or the jar; \code{NULL} if none of the three is set.}
\examples{
cpgscore_program()
}
