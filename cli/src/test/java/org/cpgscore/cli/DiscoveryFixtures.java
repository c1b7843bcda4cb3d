package org.cpgscore.cli;

import static org.cpgscore.cli.TestFiles.resolveFixture;
import static org.cpgscore.cli.TsvTable.readTsv;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The inputs and R reference results that {@code resources/discovery/make.R} generates. */
final class DiscoveryFixtures {
  // Column indices in pheno.tsv.
  static final int AGE_INDEX = 1;
  static final int DATE_INDEX = 3;
  static final int PLATE_INDEX = 5;

  private DiscoveryFixtures() {}

  /** Returns the path of the fixture {@code tableName}, which excludes the extension. */
  static Path resolveTable(String tableName) {
    return resolveFixture("discovery/" + tableName + ".tsv");
  }

  static TsvTable readTable(String tableName) {
    return readTsv(resolveTable(tableName));
  }

  /**
   * Writes a copy of pheno.tsv to {@code directory} with an additional {@code column}, whose value
   * {@code rowToValue} computes from each row. Returns the path of the copy.
   */
  static Path writePhenotypesWithColumn(
      Path directory, String column, Function<List<String>, String> rowToValue) {
    TsvTable phenotypes = readTable("pheno");
    List<String> header = Stream.concat(phenotypes.header().stream(), Stream.of(column)).toList();
    return new TsvTable(List.of(), header, phenotypes.rows())
        .transformRows(rows ->
            rows.map(row -> Stream.concat(row.stream(), Stream.of(rowToValue.apply(row))).toList()))
        .writeTsv(directory.resolve(column + ".tsv"));
  }
}
