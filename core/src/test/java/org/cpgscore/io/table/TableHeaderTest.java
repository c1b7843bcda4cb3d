package org.cpgscore.io.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.Test;

class TableHeaderTest {
  private static TableHeader detectHeader(String... lines) {
    return TableHeader.detectHeader("table.txt", TestTables.createRows(lines));
  }

  @Test
  void separatesTitlesAndCommentsFromHeader() {
    TableHeader header =
        detectHeader("#scale=beta", "Table S1||", "cpg|beta|p", "cg00000001|0.1|0.5");
    assertThat(header.preamble()).extracting(Row::line).containsExactly(1L, 2L);
    assertThat(header.columnNames()).containsExactly("cpg", "beta", "p");
    assertThat(header.previewRows()).extracting(Row::line).containsExactly(4L);
  }

  @Test
  void addsEmptyNameForRowNamesWrittenByR() {
    assertThat(detectHeader("s1|s2", "cg00000001|0.1|0.2").columnNames())
        .containsExactly("", "s1", "s2");
    assertThat(detectHeader("s1", "cg00000001|0.1").columnNames()).containsExactly("", "s1");
  }

  @Test
  void rejectsShortHeaderPaddedAtEnd() {
    assertThatThrownBy(() -> detectHeader("#comment", "s1|s2|", "cg00000001|0.1|0.2"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("table.txt, line 2");
  }

  @Test
  void keepsFirstRowOfHeaderlessTable() {
    TableHeader header = detectHeader("chr1|100|200", "chr1|300|400");
    assertThat(header.columnNames()).containsExactly("", "", "");
    assertThat(header.previewRows()).hasSize(2);
  }

  @Test
  void usesCommentOfSameWidthAsHeader() {
    assertThat(detectHeader("#chrom|start|end", "chr1|100|200").columnNames())
        .containsExactly("#chrom", "start", "end");
  }

  @Test
  void recognisesNumericSampleIdsAsHeader() {
    assertThat(detectHeader("1|2|3|4", "cg00000001|0.1|0.2|0.3|0.4").columnNames())
        .containsExactly("", "1", "2", "3", "4");
  }

  @Test
  void prefixesDuplicateNamesWithGroupLabels() {
    assertThat(
            detectHeader("CpG|Men||Women|", "|beta|SE|beta|SE", "cg00000001|0.1|0.2|0.3|0.4")
                .columnNames())
        .containsExactly("CpG", "Men beta", "Men SE", "Women beta", "Women SE");
  }

  @Test
  void startsAtDataSectionOfSampleSheet() {
    assertThat(
            detectHeader("[Header]|", "Project|demo", "[Data]|", "Sample_Name|Slide", "s1|2001")
                .columnNames())
        .containsExactly("Sample_Name", "Slide");
  }

  @Test
  void rejectsSheetWithOnlyComments() {
    assertThatThrownBy(() -> detectHeader("#comment"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("table.txt");
  }
}
