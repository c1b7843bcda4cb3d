package org.cpgscore.cohort;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.cpgscore.cohort.PhenotypeVariable.Declaration;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.PhenotypeTable.Cell;
import org.cpgscore.data.PhenotypeTable.Column;
import org.cpgscore.ids.ColumnNames;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * The columns of one or more phenotype tables, joined by ID to have one cell per sample. A column
 * is decoded on first use, from the selected samples only; all other samples have no values.
 */
public final class AlignedPhenotypes {

  /**
   * How the tables are joined and decoded.
   *
   * @param idColumn the column of sample IDs; empty to detect it in each table
   * @param filters the conditions that a selected sample must all satisfy
   * @param explicitLevels values that the user named as levels, which are never decoded as missing
   * @param familyColumn a column whose labels must not be logged
   */
  public record Options(
      Optional<String> idColumn,
      ColumnCoding coding,
      List<SampleFilter> filters,
      List<SampleFilter> explicitLevels,
      Optional<String> familyColumn) {
    public static Options of(Optional<String> idColumn) {
      return new Options(idColumn, ColumnCoding.NONE, List.of(), List.of(), Optional.empty());
    }
  }

  private final List<String> sampleIds;
  private final List<TableMatch> tables;
  private final Options options;
  private final int[] selectedIndices;
  private final Map<String, PhenotypeVariable> variables = new ConcurrentHashMap<>();

  private AlignedPhenotypes(
      List<String> sampleIds, List<TableMatch> tables, Options options, int[] selectedIndices) {
    this.sampleIds = sampleIds;
    this.tables = tables;
    this.options = options;
    this.selectedIndices = selectedIndices;
  }

  /** Left-joins {@code tables} to {@code sampleIds} with the default coding and no filter. */
  public static AlignedPhenotypes join(
      List<PhenotypeTable> tables,
      List<String> sampleIds,
      Optional<String> idColumnName,
      RunLog log) {
    return join(tables, sampleIds, Options.of(idColumnName), log);
  }

  /** Left-joins {@code tables} to {@code sampleIds}, and selects samples by the filters. */
  public static AlignedPhenotypes join(
      List<PhenotypeTable> tables, List<String> sampleIds, Options options, RunLog log) {
    List<TableMatch> matches =
        tables.stream()
            .map(table -> TableMatch.matchTable(table, sampleIds, options.idColumn))
            .toList();
    AlignedPhenotypes phenotypes =
        new AlignedPhenotypes(sampleIds, matches, options, Indices.range(sampleIds.size()));
    int unmatchedCount = Indices.filter(sampleIds.size(), i -> !phenotypes.hasRow(i)).length;
    for (TableMatch match : matches) {
      if (unmatchedCount > 0 || (match.getMatchCount() == 0 && !isStacked(match, matches))) {
        match.requireUsableIds(sampleIds);
      }
      match.logMatch(log);
    }
    if (unmatchedCount > 0 && !tables.isEmpty()) {
      log.addNote(
          "%s has no row for %s.",
          String.join(" joined with ", tables.stream().map(PhenotypeTable::source).toList()),
          Messages.formatCount(unmatchedCount, "sample"));
    }
    Stream.concat(options.coding.categorical().stream(), options.coding.numeric().stream())
        .forEach(column -> phenotypes.mergeColumns(column, new int[0]));
    return new AlignedPhenotypes(sampleIds, matches, options, phenotypes.applyFilters(log));
  }

  /** Returns the columns of {@code table} with each row as a sample. */
  public static AlignedPhenotypes ofAllRows(PhenotypeTable table) {
    Column firstColumn = table.columns().getFirst();
    int[] rows = Indices.range(firstColumn.cells().size());
    return new AlignedPhenotypes(
        firstColumn.getTexts(),
        List.of(
            new TableMatch(
                table, new Column("", List.of(), false), new SampleIds.Match(rows, 0, 0))),
        Options.of(Optional.empty()),
        rows);
  }

  /** Returns whether {@code match} has a column besides its IDs in common with another table. */
  private static boolean isStacked(TableMatch match, List<TableMatch> matches) {
    Set<String> otherNames = new HashSet<>();
    matches.stream()
        .filter(other -> other.getMatchCount() > 0)
        .flatMap(other -> other.table().columns().stream())
        .forEach(
            column -> otherNames.add(SampleIds.toRName(column.name()).toLowerCase(Locale.ROOT)));
    return match.table().columns().stream()
        .filter(column -> !column.name().equals(match.idColumn().name()))
        .map(column -> SampleIds.toRName(column.name()).toLowerCase(Locale.ROOT))
        .anyMatch(otherNames::contains);
  }

  private int[] applyFilters(RunLog log) {
    int[] retained = selectedIndices;
    for (SampleFilter filter : options.filters) {
      IntPredicate isMatch = createPredicate(filter, Parameter.SUBSET);
      int previousCount = retained.length;
      retained = Arrays.stream(retained).filter(isMatch).toArray();
      if (retained.length == 0) {
        throw InputException.of(
            "%s selects no sample: none of the %s has %s in column %s.",
            Parameter.SUBSET,
            Messages.formatCount(previousCount, "remaining sample"),
            Messages.quote(filter.values()),
            Messages.quote(filter.column()));
      }
      String subject = "Subset by " + Messages.quote(filter.column());
      if (retained.length < previousCount || !log.getInterpretations().containsKey(subject)) {
        log.recordInterpretation(
            subject,
            "kept %,d of %s%s",
            retained.length,
            Messages.formatCount(previousCount, "sample"),
            isIdentifier(filter.column()) ? "" : ", with " + Messages.quote(filter.values()));
      }
    }
    return retained;
  }

  /**
   * Returns a test of whether a sample satisfies {@code filter}, the argument of {@code parameter}.
   *
   * @throws InputException if a value of the filter occurs in no row of its column
   */
  public IntPredicate createPredicate(SampleFilter filter, Parameter parameter) {
    MergedColumn column = mergeColumns(filter.column(), selectedIndices);
    List<String> levels =
        tables.stream()
            .flatMap(table -> table.table().columns().stream())
            .filter(other -> isSameName(other.name(), column.name()))
            .flatMap(other -> other.cells().stream())
            .filter(cell -> !cell.missing())
            .map(Cell::getLabel)
            .distinct()
            .sorted()
            .toList();
    Set<String> requested =
        Set.copyOf(Levels.resolveLevels(filter.values(), levels, column.name(), parameter));
    return sample -> requested.contains(column.cells().get(sample).getLabel());
  }

  public List<String> getSampleIds() {
    return sampleIds;
  }

  /** Returns the ascending indices of the samples that satisfy the filters. */
  public int[] getSelectedIndices() {
    return selectedIndices.clone();
  }

  /** Returns whether {@code sample} has a row in at least one table. */
  public boolean hasRow(int sample) {
    return tables.stream().anyMatch(table -> table.getRow(sample) >= 0);
  }

  /** Returns the distinct column names of all tables. */
  public List<String> getColumnNames() {
    return MergedColumn.listColumnNames(tables);
  }

  /** Returns whether a table was joined by {@code columnName}. */
  public boolean isIdColumn(String columnName) {
    return tables.stream().anyMatch(table -> isSameName(table.idColumn().name(), columnName));
  }

  /**
   * Returns whether {@code columnName} is declared numeric, or is undeclared and most of its values
   * are numbers. {@link #getNumericValues} rejects the remainder, so that a typo does not make a
   * column categorical.
   */
  public boolean isNumeric(String columnName) {
    return getVariable(columnName).isNumeric();
  }

  /** Returns whether {@code columnName}, as a covariate, has one term per level. */
  public boolean isCategoricalTerm(String columnName) {
    return getVariable(columnName).isCategoricalTerm();
  }

  /**
   * Returns each sample's value of {@code columnName}, or NaN if missing.
   *
   * @throws InputException if a value is not a number, or may be a missing-value code
   */
  public double[] getNumericValues(String columnName) {
    return getVariable(columnName).getNumericValues();
  }

  /** Like {@link #getNumericValues}, but returns NaN for text and rejects nothing. */
  public double[] getNumbersOrNaN(String columnName) {
    return getVariable(columnName).getCells().stream().mapToDouble(Cell::number).toArray();
  }

  /** Rejects a value of {@code columnName} that may be either a number or a missing-value code. */
  public void rejectAmbiguousCodes(String columnName) {
    getVariable(columnName).rejectAmbiguousCodes();
  }

  /**
   * Returns {@code columnName} as a categorical variable with sorted levels.
   *
   * @throws InputException if two levels differ only in case
   */
  public CategoricalVariable getCategoricalVariable(String columnName) {
    return getVariable(columnName).toCategoricalVariable();
  }

  /** Returns whether each sample has a non-missing value of {@code columnName}. */
  public boolean[] getPresenceMask(String columnName) {
    List<Cell> cells = getVariable(columnName).getCells();
    boolean[] present = new boolean[cells.size()];
    for (int sample = 0; sample < present.length; sample++) {
      present[sample] = !cells.get(sample).missing();
    }
    return present;
  }

  /**
   * Returns the design-matrix columns of {@code covariates}: the values of each numeric one and the
   * indicators of each categorical one.
   *
   * @param sampleIndices the samples to include, none of which may have a missing covariate
   */
  public List<NumericVariable> createDesignColumns(List<String> covariates, int[] sampleIndices) {
    List<NumericVariable> designColumns = new ArrayList<>();
    for (String covariate : covariates) {
      PhenotypeVariable variable = getVariable(covariate);
      if (variable.isNumeric()) {
        // Also validates integer codes, which may include a missing-value code.
        double[] values = Indices.gather(variable.getNumericValues(), sampleIndices);
        if (!variable.isCategoricalTerm()) {
          designColumns.add(new NumericVariable(covariate, values));
          continue;
        }
      }
      variable.rejectUnparsedMeasurements();
      designColumns.addAll(
          variable.toCategoricalVariable().selectSamples(sampleIndices).createIndicators());
    }
    return designColumns;
  }

  /**
   * Describes the type and values of {@code columnName} at {@code sampleIndices}, without any label
   * that may identify a participant.
   */
  public String describeColumn(String columnName, boolean isCategorical, int[] sampleIndices) {
    PhenotypeVariable variable = getVariable(columnName);
    return (isCategorical
            ? variable.describeLevels(sampleIndices, isIdentifier(columnName))
            : variable.describeNumbers(sampleIndices))
        + variable.describeMissingCodes();
  }

  /** Records how {@code columnName} was read for {@code role}, such as "Covariate". */
  public void logColumn(
      String role, String columnName, boolean isCategorical, int[] sampleIndices, RunLog log) {
    log.recordInterpretation(
        role + " " + Messages.quote(columnName),
        "%s",
        describeColumn(columnName, isCategorical, sampleIndices));
  }

  private boolean isIdentifier(String columnName) {
    return isIdColumn(columnName)
        || ColumnNames.isIdName(columnName)
        || options.familyColumn.filter(family -> isSameName(family, columnName)).isPresent();
  }

  private static boolean isSameName(String first, String second) {
    return SampleIds.toRName(first).equalsIgnoreCase(SampleIds.toRName(second));
  }

  private MergedColumn mergeColumns(String columnName, int[] sampleIndices) {
    return MergedColumn.mergeColumns(tables, columnName, sampleIndices, sampleIds.size());
  }

  private PhenotypeVariable getVariable(String columnName) {
    return variables.computeIfAbsent(columnName, this::decodeVariable);
  }

  private PhenotypeVariable decodeVariable(String columnName) {
    MergedColumn column = mergeColumns(columnName, selectedIndices);
    column.requireEveryCohort(tables, selectedIndices);
    List<String> explicitLevels =
        Stream.concat(options.filters.stream(), options.explicitLevels.stream())
            .filter(filter -> isSameName(filter.column(), columnName))
            .flatMap(filter -> Arrays.stream(filter.values().split(",")))
            .map(String::strip)
            .toList();
    CellDecoder.Result decoded =
        CellDecoder.decodeCells(
            column.cells(),
            options.coding.naValues(),
            label -> explicitLevels.stream().anyMatch(level -> Levels.isSameLabel(level, label)));
    Declaration declaration = findDeclaration(column);
    if (declaration != Declaration.CATEGORICAL) {
      column.requireSameCoding(decoded.cells());
    }
    return new PhenotypeVariable(column.name(), column.sources(), decoded, declaration);
  }

  private Declaration findDeclaration(MergedColumn column) {
    if (options.coding.numeric().stream().anyMatch(name -> isSameName(name, column.name()))) {
      return Declaration.NUMERIC;
    }
    if (options.coding.categorical().stream().anyMatch(name -> isSameName(name, column.name()))) {
      return Declaration.CATEGORICAL;
    }
    return column.columns().stream().anyMatch(Column::declaredCategorical)
        ? Declaration.FACTOR
        : Declaration.NONE;
  }
}
