package org.cpgscore.io.sumstats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.ParameterStyle;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryStatisticsReaderTest {
  @TempDir Path directory;

  private SummaryStatistics readStatistics(String text, Map<ColumnRole, String> columnNames)
      throws IOException {
    return SummaryStatisticsReader.readStatistics(
        InputSource.of(Files.writeString(directory.resolve("ewas.txt"), text)),
        new ColumnSelection(columnNames, List.of()),
        RunLog.createSilent());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cpg,beta,se\ncg00000001,-0.040000,0.010000\n",
        "Table 1: a title,,\n"
            + ",,\n"
            + "CpG,Effect,P-value\n"
            + "cg00000001,-0.04,6.334e-05\n"
            + "Adjusted for age.,,\n",
        "logFC t P.Value\n\"cg00000001\" -0.04 -4.000 6.3e-05\n",
        "MarkerName;Effect;StdErr\r\ncg00000001_TC21;−0,04000;0,01000\r\n",
        "probe\tz\tse\ncg00000001\t-4.000\t0.01\n",
        "probe,OR,p\ncg00000001,0.96078944,6.334 × 10-5\n"
      })
  void derivesSameStatisticsFromEachColumnLayout(String text) throws IOException {
    SummaryStatistics statistics = readStatistics(text, Map.of());
    assertThat(statistics.probeIds()).containsExactly("cg00000001");
    assertThat(statistics.effect()[0]).isCloseTo(-0.04, within(1e-6));
    assertThat(statistics.se()[0]).isCloseTo(0.01, within(1e-6));
    assertThat(statistics.z()[0]).isCloseTo(-4, within(1e-4));
    assertThat(Math.exp(statistics.logP()[0])).isCloseTo(6.33e-5, within(1e-6));
  }

  @Test
  void derivesZFromPValueIfStandardErrorIsRounded() throws IOException {
    assertThat(readStatistics("cpg,beta,se,p\ncg00000001,0.003,0.001,6.334e-05\n", Map.of()).z()[0])
        .isCloseTo(4, within(1e-4));
  }

  @Test
  void requiresSelectionBetweenTwoEffectColumns() throws IOException {
    String text = "cpg,beta,coef,p\ncg00000001,0.1,0.2,0.01\n";
    assertThatThrownBy(() -> readStatistics(text, Map.of()))
        .hasMessageContainingAll(
            "ewas.txt", "\"beta\"", "\"coef\"", Parameter.COLUMNS.withValue("effect=NAME"));
    assertThat(readStatistics(text, Map.of(ColumnRole.EFFECT, "coef")).effect())
        .containsExactly(0.2);
  }

  @Test
  void rejectsRatiosInEffectColumn() {
    String text =
        "cpg,effect,p\ncg1,1.2,0.01\ncg2,0.8,0.01\ncg3,1.1,0.2\ncg4,0.95,0.4\ncg5,1.4,0.001\n";
    assertThatThrownBy(() -> readStatistics(text, Map.of()))
        .hasMessageContainingAll("ewas.txt", Parameter.COLUMNS.withValue("ratio=NAME"));
  }

  @Test
  void quotesSuggestedAnalysisForCallingInterface() {
    String text =
        "cpg,trait,beta,p\ncg1,body mass,0.1,0.01\ncg2,body mass,-0.1,0.01\ncg1,age,0.2,0.01\n";
    assertThat(
            ParameterStyle.COMMAND_LINE.callInScope(
                () -> catchThrowable(() -> readStatistics(text, Map.of()))))
        .hasMessageContaining("--analysis 'body mass'");
    assertThat(
            ParameterStyle.R.callInScope(
                () -> catchThrowable(() -> readStatistics(text, Map.of()))))
        .hasMessageContaining("analysis = \"body mass\"");
  }
}
