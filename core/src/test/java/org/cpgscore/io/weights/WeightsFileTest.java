package org.cpgscore.io.weights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.data.Weights.Transform;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightsFileTest {
  @TempDir Path directory;

  private InputSource writeSource(String text) throws IOException {
    return InputSource.of(Files.writeString(directory.resolve("model.csv"), text));
  }

  private Weights readWeights(String text) throws IOException {
    return WeightsFile.readWeights(writeSource(text), ColumnSelection.DEFAULT);
  }

  @Test
  void roundTripsWeightsAndMetadata() {
    SplittableRandom random = new SplittableRandom(1);
    Weights expected =
        new Weights(
            "model",
            List.of("cg00000001", "cg00000002", "cg00000003", "chr1:100"),
            random.doubles(4, -1, 1).toArray(),
            new double[] {0.25, 0.5, Double.NaN, 0.75},
            random.nextGaussian(),
            Scale.M,
            Transform.HORVATH,
            Map.of("trait", "age"));
    Path file = directory.resolve("model.tsv");
    WeightsFile.writeWeights(expected, file);
    assertThat(WeightsFile.readWeights(InputSource.of(file), ColumnSelection.DEFAULT))
        .usingRecursiveComparison()
        .withComparatorForType(Double::compare, Double.class)
        .isEqualTo(expected);
  }

  @Test
  void readsPublishedTableWithInterceptRow() throws IOException {
    Weights weights = readWeights("CpGmarker,Coefficient\n(Intercept),2.5\ncg00000001,-0.5\n");
    assertThat(weights.probes()).containsExactly("cg00000001");
    assertThat(weights.weight()).containsExactly(-0.5);
    assertThat(weights.intercept()).isEqualTo(2.5);
    assertThat(weights.scale()).isEqualTo(Scale.BETA);
    assertThat(weights.transform()).isEqualTo(Transform.NONE);
  }

  @Test
  void keepsReplicatesApartAndIgnoresIdenticalRows() throws IOException {
    Weights weights =
        readWeights(
            "probe,weight,mean\n"
                + "cg00000001_TC21,1,0.25\n"
                + "cg00000001_TC22,2,0.75\n"
                + "cg00000002,4,0.5\n"
                + "cg00000002,4,0.5\n");
    assertThat(weights.probes())
        .containsExactly("cg00000001_TC21", "cg00000001_TC22", "cg00000002");
    assertThat(weights.weight()).containsExactly(1, 2, 4);
    assertThat(weights.mean()).containsExactly(0.25, 0.75, 0.5);
  }

  @Test
  void detectsHorvathTransformUnlessDeclaredOtherwise() throws IOException {
    String text = "probe,weight\nIntercept,0.695507258\ncg00000001,0.1\n";
    assertThat(readWeights(text).transform()).isEqualTo(Transform.HORVATH);
    assertThat(readWeights("#transform=none\n" + text).transform()).isEqualTo(Transform.NONE);
  }

  @Test
  void selectsOneOfSeveralStackedScores() throws IOException {
    InputSource source =
        writeSource("probe,weight,predictor\ncg00000001,1,bmi\ncg00000002,2,smoking\n");
    assertThatThrownBy(() -> WeightsFile.readWeights(source, ColumnSelection.DEFAULT))
        .hasMessageContainingAll(
            "model.csv", "bmi", "smoking", Parameter.ANALYSIS.withValue("bmi"));
    assertThat(
            WeightsFile.readWeights(source, new ColumnSelection(Map.of(), List.of("smoking")))
                .weight())
        .containsExactly(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          probe,weight;cg00000001,1;cg00000001,2             | line 3, column probe: "cg00000001"
          probe,weight;cg00000001,1;cg00000002,NA            | line 3, column weight: "NA"
          probe,weight;cg00000001,1;cg00000002,2;age,3       | line 4, column probe: "age"
          probe,weight;cg00000001,1;,2                       | line 3
          '#scale=logit;probe,weight;cg00000001,1'           | scale "logit"
          '#format_version=3;probe,weight;cg00000001,1'      | version "3"
          """)
  void reportsCauseOfInvalidFile(String lines, String expectedCause) {
    assertThatThrownBy(() -> readWeights(lines.replace(';', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("model.csv", expectedCause);
  }

  @Test
  void readsMeansByBaseId() throws IOException {
    assertThat(WeightsFile.readMeans(writeSource("cpg,reference\ncg00000001_TC21,0.25\n")))
        .isEqualTo(Map.of("cg00000001", 0.25));
  }
}
