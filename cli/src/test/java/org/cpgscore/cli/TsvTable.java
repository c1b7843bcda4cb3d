package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cpgscore.cli.TestFiles.writeLines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A TSV file with {@code #} comment lines, parsed independently of the code under test. */
record TsvTable(List<String> comments, List<String> header, List<List<String>> rows) {

  static TsvTable readTsv(Path file) {
    try {
      List<String> lines = Files.readAllLines(file);
      List<List<String>> cells =
          lines.stream()
              .filter(line -> !line.startsWith("#"))
              .map(line -> List.of(line.split("\t", -1)))
              .toList();
      return new TsvTable(
          lines.stream().filter(line -> line.startsWith("#")).toList(),
          cells.getFirst(),
          cells.subList(1, cells.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the comments, the header and the rows to {@code file}, and returns {@code file}. */
  Path writeTsv(Path file) {
    Stream<String> tableLines =
        Stream.concat(Stream.of(header), rows.stream()).map(row -> String.join("\t", row));
    return writeLines(
        file.getParent(),
        file.getFileName().toString(),
        Stream.concat(comments.stream(), tableLines).toArray(String[]::new));
  }

  List<String> getStrings(String column) {
    int columnIndex = getColumnIndex(column);
    return rows.stream().map(row -> row.get(columnIndex)).toList();
  }

  /** Returns the values of {@code column}, with NaN for {@code NA}. */
  double[] getDoubles(String column) {
    return getStrings(column).stream()
        .mapToDouble(cell -> cell.equals("NA") ? Double.NaN : Double.parseDouble(cell))
        .toArray();
  }

  /** Asserts that the table has exactly one row, and returns its value in {@code column}. */
  double getOnlyDouble(String column) {
    assertThat(rows).hasSize(1);
    return getDoubles(column)[0];
  }

  /** Returns a table of the rows in which {@code column} equals {@code value}. */
  TsvTable filterRows(String column, String value) {
    int columnIndex = getColumnIndex(column);
    return transformRows(stream -> stream.filter(row -> row.get(columnIndex).equals(value)));
  }

  /** Returns a table with the same comments and header, and the rows {@code transform} returns. */
  TsvTable transformRows(UnaryOperator<Stream<List<String>>> transform) {
    return new TsvTable(comments, header, transform.apply(rows.stream()).toList());
  }

  private int getColumnIndex(String column) {
    assertThat(header).contains(column);
    return header.indexOf(column);
  }
}
