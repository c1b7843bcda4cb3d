package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cpgscore.cli.Cli.runExpectingSuccess;
import static org.cpgscore.cli.TestFiles.writeLines;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.cpgscore.api.CpgScore;
import org.cpgscore.api.Study;
import org.cpgscore.api.Trait;
import org.cpgscore.methods.MethodName;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
  @TempDir static Path inputDirectory;
  private static StudyFixture fixture;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void writeStudy() {
    fixture = StudyFixture.writeStudy(inputDirectory, 5);
  }

  @Test
  void exampleCompilesAndMatchesCommandLine() throws Exception {
    String[] compilerArguments = {
      "-proc:none", "-d", tempDirectory.toString(), "../examples/src/Example.java"
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compilerArguments))
        .isZero();
    Path apiOutput = tempDirectory.resolve("api");
    try (URLClassLoader loader =
        new URLClassLoader(
            new URL[] {tempDirectory.toUri().toURL()}, getClass().getClassLoader())) {
      String[] arguments = {inputDirectory.toString(), apiOutput.toString()};
      loader
          .loadClass("Example")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
    Path cliOutput = tempDirectory.resolve("cli");
    runExpectingSuccess(fixture.buildFullCommand(cliOutput, "--trait trait --group ancestry"));
    for (String fileName : List.of("scores.tsv", "weights.tsv", "metrics.tsv")) {
      assertThat(apiOutput.resolve(fileName)).hasSameTextualContentAs(cliOutput.resolve(fileName));
    }
    assertThat(readTsv(apiOutput.resolve("again/metrics.tsv")).getDoubles("r2")[0])
        .isEqualTo(readTsv(cliOutput.resolve("metrics.tsv")).getDoubles("r2")[0]);
  }

  @Test
  void returnedResultsMatchOutputFiles() {
    Path outputDirectory = tempDirectory.resolve("out");
    Study study =
        new Study(fixture.files().getSumstatsPath(), fixture.files().getMethylationPath())
            .sampleSize(800)
            .methods(MethodName.T)
            .trait(new Trait(fixture.files().getPhenotypesPath(), "trait").covariates("ancestry"));
    CpgScore.Run run = new CpgScore(_ -> {}, 1, 7).run(study, outputDirectory);
    TsvTable scores = readTsv(outputDirectory.resolve("scores.tsv"));
    assertThat(run.scores().columns()).containsOnlyKeys("score", "untuned", "t");
    assertThat(run.scores().samples()).isEqualTo(scores.getStrings("sample"));
    assertThat(run.scores().column("score")).containsExactly(scores.getDoubles("score"));
    assertThat(run.accuracy().stream().mapToDouble(row -> row.r2().value()).toArray())
        .containsExactly(readTsv(outputDirectory.resolve("metrics.tsv")).getDoubles("r2"));
  }

  @Test
  void passesWarningsToListenerAndThrowsIfOutputExists() throws IOException {
    Path betas =
        writeLines(
            tempDirectory,
            "b.csv",
            "probe,a,b,c",
            "cg00000001,0.5,NA,0.1",
            "cg00000002,0.25,NA,0.2");
    List<Path> weights =
        List.of(writeLines(tempDirectory, "w.csv", "probe,weight", "cg00000001,2", "cg00000002,4"));
    List<String> warnings = new ArrayList<>();
    CpgScore cpgscore = new CpgScore(warnings::add);
    Path outputFile = tempDirectory.resolve("scores.tsv");
    assertThat(cpgscore.score(weights, betas, outputFile).column("w")).startsWith(2, Double.NaN);
    assertThat(warnings).anyMatch(warning -> warning.contains("NA") && warning.contains("\"b\""));
    String originalContent = Files.readString(outputFile);
    assertThatThrownBy(() -> cpgscore.score(weights, betas, outputFile))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(outputFile.toString());
    assertThat(outputFile).hasContent(originalContent);
  }
}
