package org.cpgscore.io.weights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.data.Weights.Transform;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WeightsParserTest {
  private static final String LONG_TABLE =
      "trait,CpG,coef,intercept;a,@1,1,10;a,@2,2,10;b,@2,3,20;c,@3,4,30";

  @TempDir Path directory;
  private final RunLog log = RunLog.createSilent();

  /** Reads {@code lines}, in which ";" ends a line and "@1" stands for cg00000001. */
  private List<Weights> readScores(String lines, String... analysisNames) throws IOException {
    Path file = directory.resolve("model.csv");
    Files.writeString(file, lines.replace(';', '\n').replace("@", "cg0000000") + "\n");
    return WeightsFile.readScores(
            InputSource.of(file),
            new ColumnSelection(Map.of(), List.of(analysisNames)),
            Optional.empty(),
            log)
        .content();
  }

  private Weights readWeights(String lines) throws IOException {
    return readScores(lines).getFirst();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#Intercept=-1.25;CpG,coef;@1,2;@2,3",
        "#a0=-1.25;CpG,coef;@1,2;@2,3",
        "CpG,coef,Intercept;@1,2,-1.25;@2,3,-1.25",
        "CpG,coef,(Intercept);@1,2,-1.25;@2,3,",
        "CpG,coef,intercept;(Intercept),-1.25,-1.25;@1,2,-1.25;@2,3,-1.25",
        "CpG,coef;@1,2;@2,3;;Intercept: -1.25,",
        "CpG,coef;@1,2;@2,3;Intercept=-1.25,",
        "CpG,coef;@1,2;@2,3;Note: the intercept of the model is -1.25.",
        "Table 2 (intercept = -125e-2),;,;CpG,coef;@1,2;@2,3",
        "CpG,gene,coef,,;@1,A,2,,;@2,B,3,Intercept,-1.25"
      })
  void findsInterceptBesideTheTable(String lines) throws IOException {
    Weights weights = readWeights(lines);
    assertThat(weights.intercept()).isEqualTo(-1.25);
    assertThat(weights.weight()).containsExactly(2, 3);
    assertThat(log.getInterpretations().toString()).contains("intercept -1.25 from", "\"coef\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CpG,coef,intercept;@1,2,1;@2,3,2                 | two values of the intercept
          CpG,coef;@1,2;@2,3;Intercept: 1.2 x 10^-3,       | line 4
          CpG,coef;@1,2;@2,3;Intercepts differ. Intercept for men: 3, | line 4
          CpG,P.Value;@1,0.1;@2,0.2                        | P.Value
          CpG,FDR;@1,0.1;@2,0.2                            | FDR
          CpG,MAPINFO;@1,100;@2,200                        | MAPINFO
          CpG,mean;@1,0.1;@2,0.2                           | no recognised weight column
          CpG,x;@1,1500;@2,9000;@3,2000;@4,70000;@5,3000   | positions
          CpG,x;@1,1;@2,2;@3,3;@4,4;@5,5                   | row numbers
          CpG,x;@1,1e-9;@2,1e-7;@3,1e-4;@4,0.01;@5,0.04    | p-values
          CpG,effect;@1,0.8;@2,0.9;@3,1.1;@4,1.2;@5,1.4    | ratios
          CpG,OR;@1,1.2;@2,-0.5                            | is not a ratio
          CpG,coef;@1,1;@2_3,1                             | unknown suffix
          CpG,coef;@1,1;@1.2,1                             | unknown suffix
          CpG,coef,mean;@1,1,-3.2;@2,1,2.5                 | not those of betas
          CpG,coef,scale;@1,1,m;@2,1,beta                  | two values of the scale
          CpG,coef,scale;@1,1,0.03;@2,1,0.05               | invalid scale "0.03"
          Weights for M-values,;,;CpG,coef;@1,1            | M-values
          Weights for log-transformed age,;,;CpG,coef;@1,1 | log-transformed age
          Weights for log(age),;,;CpG,coef;@1,1            | log(age)
          clock,CpG,coef;a,@1,1;b,@2,1                     | 2 analyses
          """)
  void rejectsAmbiguousTable(String lines, String expectedCause) {
    assertThatThrownBy(() -> readWeights(lines))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("model.csv", expectedCause);
  }

  @ParameterizedTest
  @CsvSource({
    "Coefficients for untransformed age, NONE",
    "Coefficients for non-transformed age, NONE",
    "Age was not log transformed, NONE",
    "Coefficients for log-transformed BMI, NONE",
    "A model without intercept in 500 samples, NONE",
    "These relate CpGs to a transformed version of age, HORVATH",
    "Apply anti.trafo to the sum, HORVATH"
  })
  void readsTransformFromTitle(String title, Transform expected) throws IOException {
    assertThat(readWeights(title + ",;,;CpG,coef;@1,1").transform()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"@1_2", "@1^2", "I(@1^2)", "@1_sq"})
  void keepsSquaredTermApart(String term) throws IOException {
    assertThat(readWeights("CpG,coef;@1,1;" + term + ",2;@2,3").probes())
        .containsExactly("cg00000001", "cg00000001_2", "cg00000002");
  }

  @Test
  void findsFootnoteBelowLongTable() throws IOException {
    String rows =
        IntStream.range(0, 300).mapToObj("cg%08d,-1;"::formatted).collect(Collectors.joining());
    assertThat(readWeights("CpG,coef;" + rows + "Intercept: 7,").intercept()).isEqualTo(7);
  }

  @Test
  void takesLogarithmOfRatios() throws IOException {
    assertThat(readWeights("CpG,Hazard ratio;@1,2;@2,0.5").weight())
        .containsExactly(new double[] {Math.log(2), -Math.log(2)}, within(1e-15));
  }

  @Test
  void discardsMeansOfCentredValues() throws IOException {
    assertThat(readWeights("CpG,coef,mean;@1,1,1e-17;@2,1,-3e-18").mean())
        .containsExactly(Double.NaN, Double.NaN);
  }

  @Test
  void splitsLongTableIntoRequestedScores() throws IOException {
    assertThat(readScores(LONG_TABLE, "all"))
        .extracting(score -> score.name() + score.intercept() + score.size())
        .containsExactly("a10.02", "b20.01", "c30.01");
    assertThat(readScores(LONG_TABLE, "A", "c"))
        .extracting(Weights::name)
        .containsExactly("a", "c");
    assertThat(readScores(LONG_TABLE, "b").getFirst().weight()).containsExactly(3);
    assertThatThrownBy(() -> readScores(LONG_TABLE, "a", "d")).hasMessageContaining("named \"d\"");
  }

  @Test
  void ownFileSurvivesLossOfCommentsButNotOfRows() throws IOException {
    Weights expected =
        new Weights(
            "model",
            List.of("cg00000001", "cg00000001_2", "cg00000002_TC21"),
            new double[] {1, -2, 3},
            new double[] {-2.5, 7, 1},
            new double[] {0.5, 0.25, 1},
            -4.5,
            Scale.M,
            Transform.HORVATH,
            Map.of());
    Path file = directory.resolve("own.tsv");
    WeightsWriter.writeWeights(expected, file);
    List<String> lines = Files.readAllLines(file);
    assertThat(lines).startsWith("#format_version=2");
    List<String> table = lines.stream().filter(line -> !line.startsWith("#")).toList();
    assertThat(readWeights(String.join(";", table))).usingRecursiveComparison().isEqualTo(expected);
    assertThatThrownBy(() -> readWeights(String.join(";", lines.subList(0, lines.size() - 1))))
        .hasMessageContainingAll("2 rows", "row_count=3");
    String withoutFirstRow =
        IntStream.of(0, 2, 3).mapToObj(table::get).collect(Collectors.joining(";"));
    assertThatThrownBy(() -> readWeights(withoutFirstRow)).hasMessageContaining("first row");
  }
}
