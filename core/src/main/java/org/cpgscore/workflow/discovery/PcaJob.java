package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.outcome.Outcome;
import org.cpgscore.outcome.OutcomeColumns;
import org.cpgscore.outcome.OutcomeFactory;
import org.cpgscore.pca.PrincipalComponents;
import org.cpgscore.regression.LinearAssociation;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Figure;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.FileJob;
import org.cpgscore.workflow.input.CohortLoader;
import org.cpgscore.workflow.input.MatrixOptions;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;

/**
 * The {@code pca} command: computes the samples' principal components and their associations with
 * phenotypes.
 *
 * @param standardised whether probes are scaled to SD 1 as well as centred
 */
public record PcaJob(
    MatrixOptions methylation,
    PhenotypeOptions phenotypes,
    int componentCount,
    boolean standardised)
    implements FileJob<PcaJob.Result> {
  private static final int MAX_PHENOTYPE_PLOTS = 12;
  private static final int MAX_LEVEL_COUNT = 200;

  /** The maximum number of characters of a column's name that appear in a plot's file name. */
  private static final int MAX_NAME_LENGTH = 40;

  /**
   * The principal components.
   *
   * @param varianceFractions the fraction of the total variance that each component explains
   * @param associations for each phenotype column, its association with each component
   */
  public record Result(
      AlignedPhenotypes phenotypes,
      List<NumericVariable> scores,
      double[] variances,
      double[] varianceFractions,
      Map<String, List<LinearAssociation>> associations) {}

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(methylation.files().stream(), phenotypes.files().stream()).toList();
  }

  @Override
  public List<Path> listCompanionPaths(Path outputFile) {
    return List.of(resolveVariancePath(outputFile));
  }

  @Override
  public Optional<String> getOptionalCompanionPattern() {
    return Optional.of("associations\\.tsv|(scores|by-[\\w-]*(\\.\\d+)?)\\.svg");
  }

  @Override
  public Result computeResult(ExecutionContext context) {
    RunLog log = context.log();
    Cohort cohort = CohortLoader.loadStudyCohort(methylation, phenotypes, _ -> true, context);
    MethylationMatrix matrix = cohort.matrix();
    AlignedPhenotypes table = PhenotypeLoader.alignPhenotypes(phenotypes, matrix.sampleIds(), log);
    List<String> columns = selectColumns(table);
    for (String column : columns) {
      table.logColumn(
          "Phenotype", column, !isContinuous(table, column), table.getSelectedIndices(), log);
    }
    PrincipalComponents components =
        PrincipalComponents.computeComponents(
            cohort,
            PrincipalComponents.Options.of(
                Math.min(componentCount, matrix.getSampleCount()), standardised),
            context);
    if (components.getComponentCount() == 0) {
      throw InputException.of("No probe of %s varies between samples.", matrix.name());
    }
    if (components.getComponentCount() < componentCount) {
      log.addNote(
          "%s has only %s; %s is %d.",
          matrix.name(),
          Messages.formatCount(components.getComponentCount(), "component"),
          Parameter.PCS,
          componentCount);
    }
    List<NumericVariable> scores =
        IntStream.range(0, components.getComponentCount())
            .mapToObj(k -> new NumericVariable("PC" + (k + 1), components.computeScores(k)))
            .toList();
    double[] varianceFractions =
        Arrays.stream(components.variances())
            .map(variance -> variance / components.totalVariance())
            .toArray();
    Map<String, List<LinearAssociation>> associations = new LinkedHashMap<>();
    columns.forEach(
        column -> associations.put(column, fitAssociations(table, column, scores, log)));
    return new Result(table, scores, components.variances(), varianceFractions, associations);
  }

  @Override
  public void writeResult(Result result, Path stagingFile, ExecutionContext context) {
    SampleTableWriter.writeTable(result.phenotypes.getSampleIds(), result.scores, stagingFile);
    writeVariances(result, resolveVariancePath(stagingFile));
    if (!result.associations.isEmpty()) {
      writeAssociations(result, OutputTarget.resolveSibling(stagingFile, "associations", "tsv"));
    }
    if (result.scores.size() >= 2) {
      writePlots(result, stagingFile);
    }
  }

  private static Path resolveVariancePath(Path outputFile) {
    return OutputTarget.resolveSibling(outputFile, "variance", "tsv");
  }

  /** Returns the specified columns or, if there are none, every informative column. */
  private List<String> selectColumns(AlignedPhenotypes table) {
    List<String> specified =
        Stream.of(
                phenotypes.trait().stream(),
                phenotypes.group().stream(),
                phenotypes.covariates().stream(),
                phenotypes.family().stream())
            .flatMap(Function.identity())
            .distinct()
            .toList();
    // Rejects an unknown column before the components are computed.
    specified.forEach(table::getPresenceMask);
    return specified.isEmpty()
        ? table.getColumnNames().stream().filter(column -> isInformative(table, column)).toList()
        : specified;
  }

  /** Returns whether {@code column} varies, is not an ID, and is numeric or has repeated levels. */
  private static boolean isInformative(AlignedPhenotypes table, String column) {
    try {
      int levelCount = table.getCategoricalVariable(column).levels().size();
      int sampleCount = table.getSampleIds().size();
      boolean isId =
          table.isIdColumn(column)
              || (levelCount == sampleCount && column.matches("(?i)|.*(id|sample).*"));
      return levelCount > 1
          && !isId
          && (table.isNumeric(column)
              ? table.getNumericValues(column).length > 0
              : levelCount <= Math.min(MAX_LEVEL_COUNT, sampleCount / 2));
    } catch (InputException _) {
      // The column was not requested, so its invalid values are not an error.
      return false;
    }
  }

  private boolean isContinuous(AlignedPhenotypes table, String column) {
    boolean isTrait = phenotypes.trait().equals(Optional.of(column));
    return (isTrait ? table.isNumeric(column) : !table.isCategoricalTerm(column))
        && !phenotypes.family().equals(Optional.of(column))
        && !phenotypes.group().equals(Optional.of(column))
        && table.getCategoricalVariable(column).levels().size() > 2;
  }

  private List<LinearAssociation> fitAssociations(
      AlignedPhenotypes table, String column, List<NumericVariable> scores, RunLog log) {
    boolean[] isPresent = table.getPresenceMask(column);
    int[] sampleIndices = Indices.filter(isPresent.length, i -> isPresent[i]);
    if (phenotypes.caseLevel().isPresent() && phenotypes.trait().equals(Optional.of(column))) {
      Outcome outcome =
          OutcomeFactory.createOutcome(
              table,
              new OutcomeColumns(
                  column,
                  phenotypes.caseLevel(),
                  phenotypes.controlLevel(),
                  List.of(),
                  Optional.empty()),
              log);
      return fitAssociations(
          List.of(new NumericVariable(column, outcome.getWorkingResponse())),
          outcome.getSampleIndices(),
          scores);
    }
    List<NumericVariable> terms =
        isContinuous(table, column)
            ? List.of(
                new NumericVariable(
                    column, Indices.gather(table.getNumericValues(column), sampleIndices)))
            : table.getCategoricalVariable(column).selectSamples(sampleIndices).createIndicators();
    return fitAssociations(terms, sampleIndices, scores);
  }

  private static List<LinearAssociation> fitAssociations(
      List<NumericVariable> terms, int[] sampleIndices, List<NumericVariable> scores) {
    return scores.stream()
        .map(component ->
            LinearAssociation.fitModel(Indices.gather(component.values(), sampleIndices), terms))
        .toList();
  }

  private static void writeVariances(Result result, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("component", "variance", "share", "cumulative");
      double cumulativeFraction = 0;
      for (int k = 0; k < result.varianceFractions.length; k++) {
        cumulativeFraction += result.varianceFractions[k];
        writer.writeText("PC" + (k + 1)).writeNumber(result.variances[k]);
        writer.writeNumber(result.varianceFractions[k]).writeNumber(cumulativeFraction).endRow();
      }
    }
  }

  private static void writeAssociations(Result result, Path file) {
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeHeader("phenotype", "component", "r2", "p");
      result.associations.forEach((column, associations) -> {
        for (int k = 0; k < associations.size(); k++) {
          writer.writeText(column).writeText("PC" + (k + 1));
          writer
              .writeNumber(associations.get(k).r2())
              .writeNumber(associations.get(k).p())
              .endRow();
        }
      });
    }
  }

  /** Plots the first two components, uncoloured and coloured by each phenotype. */
  private void writePlots(Result result, Path scoresFile) {
    NumericVariable x = createAxis(result, 0);
    NumericVariable y = createAxis(result, 1);
    BasicPlots.createScatterPlot("components", x, y)
        .writeSvg(OutputTarget.resolveSibling(scoresFile, "scores", "svg"));
    AlignedPhenotypes table = result.phenotypes;
    List<String> columns =
        result.associations.keySet().stream().limit(MAX_PHENOTYPE_PLOTS).toList();
    Set<String> usedNames = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      String column = columns.get(i);
      String name =
          column.substring(0, Math.min(MAX_NAME_LENGTH, column.length())).replaceAll("\\W+", "-");
      String suffix = "by-" + name + (usedNames.add(name.toLowerCase(Locale.ROOT)) ? "" : "." + i);
      Figure figure =
          isContinuous(table, column)
              ? BasicPlots.createScatterPlot(
                  "components", x, y, new NumericVariable(column, table.getNumericValues(column)))
              : BasicPlots.createScatterPlot(
                  "components", x, y, table.getCategoricalVariable(column));
      figure.writeSvg(OutputTarget.resolveSibling(scoresFile, suffix, "svg"));
    }
  }

  private static NumericVariable createAxis(Result result, int componentIndex) {
    return new NumericVariable(
        Messages.format(
            "PC%d (%.1f%%)", componentIndex + 1, 100 * result.varianceFractions[componentIndex]),
        result.scores.get(componentIndex).values());
  }
}
