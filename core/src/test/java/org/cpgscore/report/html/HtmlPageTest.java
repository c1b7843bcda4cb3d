package org.cpgscore.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cpgscore.report.plot.Figure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlPageTest {
  private static final String MARKUP = "<script>\"a\"&b</script>";
  private static final String ESCAPED_MARKUP = "&lt;script&gt;&quot;a&quot;&amp;b&lt;/script&gt;";

  @TempDir Path directory;

  private String writeAndRead(HtmlPage page) throws IOException {
    page.writeTo(directory);
    return Files.readString(directory.resolve(HtmlPage.FILE_NAME));
  }

  private static HtmlTable createTable(String... cells) {
    HtmlTable table = new HtmlTable(1, List.of("Value"));
    Arrays.stream(cells).forEach(cell -> table.addRow(List.of(cell)));
    return table;
  }

  @Test
  void escapesEveryTextArgument() throws IOException {
    HtmlTable table = new HtmlTable(1, List.of("header" + MARKUP));
    table.startRowGroup("rowGroup" + MARKUP);
    table.addRow(List.of("cell" + MARKUP));
    HtmlPage page =
        new HtmlPage("heading" + MARKUP, "summary" + MARKUP)
            .addWarning("warning" + MARKUP)
            .addSection("section" + MARKUP)
            .addSection("Second section")
            .addParagraph("paragraph" + MARKUP)
            .addList(List.of("item" + MARKUP))
            .addTable("tableCaption" + MARKUP, table)
            .addFigure("figureCaption" + MARKUP, new Figure("plot", "<svg></svg>"));
    page.addReferences(List.of("reference" + MARKUP));
    String html = writeAndRead(page);
    assertThat(html).doesNotContain("<script", "\"a\"");
    for (String prefix :
        "header rowGroup cell heading summary warning section paragraph item tableCaption figureCaption reference"
            .split(" ")) {
      assertThat(html).contains(prefix + ESCAPED_MARKUP);
    }
  }

  @Test
  void escapesSpreadsheetFormulasButNotNegativeNumbers() throws IOException {
    HtmlTable table = createTable("=1+1", "+1", "@name", "-1+1", "-1.5");
    assertThat(writeAndRead(new HtmlPage("", "").addTable("", table)))
        .contains(">\u2060=1+1<", ">\u2060+1<", ">\u2060@name<", ">\u2060-1+1<", ">-1.5<");
  }

  @Test
  void omitsEmptyTablesFromNumbering() throws IOException {
    HtmlPage page =
        new HtmlPage("", "")
            .addTable("Omitted", createTable())
            .addTable("Included", createTable("1"));
    assertThat(writeAndRead(page)).contains("Table 1. </b>Included").doesNotContain("Omitted");
  }

  @Test
  void inlinesFigureAndWritesItToFile() throws IOException {
    Figure figure = new Figure("plot", "<svg><g/></svg>");
    assertThat(writeAndRead(new HtmlPage("", "").addFigure("", figure))).contains(figure.svg());
    assertThat(directory.resolve("figures/plot.svg")).hasContent(figure.svg());
  }
}
