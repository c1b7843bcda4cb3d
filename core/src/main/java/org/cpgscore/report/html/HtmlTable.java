package org.cpgscore.report.html;

import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import j2html.tags.specialized.TableTag;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.List;

/** A table of plain-text cells for an {@link HtmlPage}. */
public final class HtmlTable {
  private static final String WORD_JOINER = "\u2060";

  private final int textColumnCount;
  private final List<String> header;
  private final List<TrTag> rows = new ArrayList<>();

  /**
   * Creates a table with no rows.
   *
   * @param textColumnCount the number of leading left-aligned columns; the remaining columns are
   *     numeric and right-aligned
   */
  public HtmlTable(int textColumnCount, List<String> header) {
    this.textColumnCount = textColumnCount;
    this.header = List.copyOf(header);
  }

  public void addRow(List<String> cells) {
    rows.add(
        tr(
            each(
                cells,
                (column, cell) ->
                    td(escapeFormula(cell)).withCondClass(column >= textColumnCount, "number"))));
  }

  /** Adds a full-width {@code heading} for the rows that follow. */
  public void startRowGroup(String heading) {
    rows.add(
        tr(th(escapeFormula(heading)).attr("colspan", header.size()).attr("scope", "colgroup"))
            .withClass("row-group"));
  }

  /**
   * Prefixes an invisible character to {@code text} if a spreadsheet would evaluate it as a formula
   * when the table is pasted.
   */
  private static String escapeFormula(String text) {
    return text.matches("(?s)\\s*(?:[=+@]|-(?![\\d.]+$)).*") ? WORD_JOINER + text : text;
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  TableTag toTag() {
    TrTag headerRow =
        tr(
            each(
                header,
                (column, name) ->
                    th(escapeFormula(name))
                        .attr("scope", "col")
                        .withCondClass(column >= textColumnCount, "number")));
    return table(thead(headerRow), tbody().with(rows));
  }
}
