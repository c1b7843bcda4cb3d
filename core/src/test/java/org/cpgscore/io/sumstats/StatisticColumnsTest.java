package org.cpgscore.io.sumstats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.RegularizedBeta;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.NormalTails;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticColumnsTest {
  private static final int ROW_COUNT = 120;
  private static final double[] Z =
      IntStream.range(0, ROW_COUNT)
          .mapToDouble(i -> (2.01 + i / 20.0) * (i % 2 == 0 ? 1 : -1))
          .toArray();

  @TempDir Path directory;
  private final RunLog log = RunLog.createSilent();

  private static double computeP(double z) {
    return Math.exp(NormalTails.computeLogP(z));
  }

  private static String joinCells(Object... cells) {
    return Arrays.stream(cells).map(String::valueOf).collect(Collectors.joining(","));
  }

  private SummaryStatistics readTable(
      String header, IntFunction<String> cells, ColumnSelection selection) throws IOException {
    String rows =
        IntStream.range(0, ROW_COUNT)
            .mapToObj(i -> "\ncg" + (10_000_000 + i) + "," + cells.apply(i))
            .collect(Collectors.joining());
    return SummaryStatisticsReader.readStatistics(
        InputSource.of(Files.writeString(directory.resolve("ewas.csv"), header + rows)),
        selection,
        log);
  }

  private SummaryStatistics readTable(String header, IntFunction<String> cells) throws IOException {
    return readTable(header, cells, ColumnSelection.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(strings = {",A,,,B,,", ",,A,,,B,", ",,,A,,,B", ",A,,,,B,"})
  void assignsLabelToItsBlockAtAnyOffset(String labels) throws IOException {
    for (String model : List.of("A", "B")) {
      SummaryStatistics stats =
          readTable(
              labels + "\ncpg,eff.size,std.err,pval,eff.size,std.err,pval",
              i -> joinCells(Z[i], 1, computeP(Z[i]), -Z[i], 2, computeP(Z[i] / 2)),
              new ColumnSelection(Map.of(), List.of(model)));
      assertThat(stats.effect()[0]).isEqualTo(model.equals("A") ? Z[0] : -Z[0]);
    }
    assertThat(log.getInterpretations().get("Columns of ewas.csv"))
        .contains("model \"B\"", "effect = \"B eff.size\"");
  }

  @Test
  void rejectsContradictoryColumnsUnlessOneIsIgnored() throws IOException {
    IntFunction<String> reversedP =
        i -> joinCells(Z[i] / 100, "0.0100", computeP(Z[ROW_COUNT - 1 - i]), 0.1234);
    assertThatThrownBy(() -> readTable("cpg,beta,se,p,x", reversedP))
        .hasMessageContainingAll("\"p\"", "inconsistent", "p=none");
    assertThat(
            readTable(
                    "cpg,beta,se,p,x",
                    reversedP,
                    new ColumnSelection(Map.of(ColumnRole.P, "none"), List.of()))
                .z())
        .containsExactly(Z, within(1e-9));
    assertThatThrownBy(() -> readTable("cpg,beta,z", i -> joinCells(Z[i], -Z[i])))
        .hasMessageContaining("signs");
    assertThatThrownBy(
            () -> readTable("cpg,z,direction", i -> joinCells(Z[i], Z[i] < 0 ? "+" : "-")))
        .hasMessageContaining("signs");
    assertThatThrownBy(() -> readTable("cpg,OR,p", i -> joinCells(Z[i], 0.01)))
        .hasMessageContainingAll("line 3", "not a ratio");
  }

  @Test
  void excludesIsolatedContradictoryRow() throws IOException {
    assertThat(
            readTable("cpg,z,p", i -> joinCells(Z[i], i == 100 ? 0.9 : computeP(Z[i]))).probeIds())
        .hasSize(ROW_COUNT - 1)
        .doesNotContain("cg10000100");
  }

  @ParameterizedTest
  @CsvSource({"4,1,8", "30,1,2", "1e6,1,1", "1e6,2,3"})
  void acceptsTTestsGenomicControlAndRounding(double degrees, double lambda, int digits)
      throws IOException {
    MathContext precision = new MathContext(digits);
    SummaryStatistics stats =
        readTable(
            "cpg,beta,se,p",
            i ->
                joinCells(
                    new BigDecimal(Z[i] * (100 + 7 * i), precision),
                    new BigDecimal(100 + 7 * i, precision),
                    new BigDecimal(
                        RegularizedBeta.value(
                            degrees / (degrees + Z[i] * Z[i] / lambda), degrees / 2, 0.5),
                        precision)));
    assertThat(stats.getProbeCount()).isEqualTo(ROW_COUNT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"F.statistic", "|t|", "Chi-square statistic", "statistic", "|beta|"})
  void rejectsUnsignedStatisticWithoutDirection(String name) {
    assertThatThrownBy(
            () -> readTable("cpg,p," + name, i -> joinCells(computeP(Z[i]), Z[i] * Z[i])))
        .hasMessageContainingAll(name, "unsigned");
  }

  @ParameterizedTest
  @CsvSource({"+,-", "pos,neg", "Hypermethylated,Hypomethylated", "++?,-?-", "1,-1"})
  void takesSignsFromDirectionColumn(String positive, String negative) throws IOException {
    for (String name : List.of("effect", "|t|", "F.statistic", "annotation")) {
      assertThat(
              readTable(
                      "cpg,p,Direction," + name,
                      i ->
                          joinCells(computeP(Z[i]), Z[i] > 0 ? positive : negative, Math.abs(Z[i])))
                  .z())
          .containsExactly(Z, within(1e-6));
    }
  }

  @Test
  void infersBaseOfLogPFromOtherColumns() throws IOException {
    for (double divisor : new double[] {1, NormalTails.LN10, -NormalTails.LN10}) {
      assertThat(
              readTable(
                      "cpg,z,log(P)", i -> joinCells(Z[i], NormalTails.computeLogP(Z[i]) / divisor))
                  .logP()[0])
          .isCloseTo(NormalTails.computeLogP(Z[0]), within(1e-9));
    }
    assertThatThrownBy(() -> readTable("cpg,beta,log(P)", i -> joinCells(Z[i], -3)))
        .hasMessageContaining("base");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-9,-9,-9", "-999,1,0.5", "999,1,0.5"})
  void treatsCodesAsMissing(String cells) throws IOException {
    assertThat(
            readTable("cpg,beta,se,p", i -> i == 0 ? cells : joinCells(Z[i], 1, computeP(Z[i])))
                .probeIds())
        .hasSize(ROW_COUNT - 1)
        .doesNotContain("cg10000000");
  }

  @Test
  void readsFractionalMetalWeightAsSampleSize() throws IOException {
    assertThat(readTable("MarkerName,Weight,Zscore", i -> joinCells(210.375, Z[i])).n())
        .containsOnly(210.375);
  }

  @Test
  void prefersProbeColumnWithStandardName() throws IOException {
    assertThat(
            readTable("lead_cpg,cpg,z", i -> joinCells("cg" + (20_000_000 + i), Z[i])).probeIds())
        .startsWith("cg20000000");
  }

  @Test
  void rejectsSpreadsheetErrorAsChromosome() {
    assertThatThrownBy(
            () -> readTable("cpg,z,chr,pos", i -> joinCells(Z[i], i == 1 ? "#DIV/0!" : "1", 100)))
        .hasMessageContainingAll("line 3", "#DIV/0!");
  }
}
