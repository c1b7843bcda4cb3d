package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.Cli.runExpectingError;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Command lines that are rejected before any file is read. pom.xml is any existing file. */
class ArgumentsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inspect missing.csv                                      | missing.csv      | no such file
          inspect pom.xml missing.csv                              | missing.csv      | no such file
          inspect src                                              | src              | directory
          inspect phenoag                                          | phenoag          | resource
          inspect --bogus                                          | --bogus          | Unknown option
          meta --sumstats pom.xml missing.csv --out m.tsv          | missing.csv      | no such file
          meta --out m.tsv --sumstats pom.xml --bogus              | --bogus          | Unknown option
          score --weights pom.xml --methylation pom.xml            | --out=FILE       | Missing
          simulate cohort                                          | --out=DIR        | Missing
          demo --out s3://bucket/demo                              | bucket/demo      | URL
          run --sumstats pom.xml --methylation pom.xml --min-r 0.5 | --min-r          | --genome
          """)
  void errorNamesInvalidArgumentAndCause(String commandLine, String argument, String cause) {
    assertThat(runExpectingError(commandLine)).contains(argument, cause);
  }
}
