package org.cpgscore.io.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DelimiterTest {
  @ParameterizedTest
  @EnumSource(Delimiter.class)
  void detectsAndSplitsJoinedCells(Delimiter delimiter) {
    String separator = String.valueOf(delimiter.getCharacter());
    List<String> cells = List.of("cg00000001", "0.1", "0.5");
    String line = String.join(separator, cells);
    assertThat(Delimiter.detectDelimiter(List.of(String.join(separator, "cpg", "beta", "p"), line)))
        .isEqualTo(delimiter);
    assertThat(delimiter.splitLine(line)).isEqualTo(cells);
  }

  @Test
  void prefersSemicolonToDecimalCommas() {
    assertThat(Delimiter.detectDelimiter(List.of("0,1;0,2", "0,3;0,4")))
        .isEqualTo(Delimiter.SEMICOLON);
  }

  @Test
  void ignoresCommentsAndQuotedSeparators() {
    assertThat(Delimiter.detectDelimiter(List.of("#a;b", "#c;d", "#e;f", "\"a;b\",1", "\"c;d\",2")))
        .isEqualTo(Delimiter.COMMA);
  }

  @Test
  void defaultsToTabForSingleColumn() {
    assertThat(Delimiter.detectDelimiter(List.of("cg00000001", "cg00000002")))
        .isEqualTo(Delimiter.TAB);
  }

  @Test
  void collapsesConsecutiveSpaces() {
    assertThat(Delimiter.detectDelimiter(List.of("  a   b", "c d  "))).isEqualTo(Delimiter.SPACE);
    assertThat(Delimiter.SPACE.splitLine("  a   \"b c\" ")).containsExactly("a", "b c");
  }

  @Test
  void unquotesCellsAndKeepsEmptyOnes() {
    assertThat(Delimiter.COMMA.splitLine("\"a,\"\"b\"\"\",, c "))
        .containsExactly("a,\"b\"", "", "c");
  }
}
