package org.cpgscore.io.table;

import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.io.table.RowReader.Row;

/** Builds rows and tables from lines whose cells are separated by {@code |}. */
final class TestTables {
  private TestTables() {}

  static List<Row> createRows(String... lines) {
    return IntStream.range(0, lines.length)
        .mapToObj(i -> new Row(i + 1, List.of(lines[i].split("\\|", -1))))
        .toList();
  }

  static TableReader createTable(String... lines) {
    return TableReader.openTable("table.txt", RowReader.of(createRows(lines).iterator(), () -> {}));
  }
}
