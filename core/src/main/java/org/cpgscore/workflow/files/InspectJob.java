package org.cpgscore.workflow.files;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.PhenotypeTable;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.data.Weights;
import org.cpgscore.genome.GenomeCpgs;
import org.cpgscore.genome.GenomicIntervals;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.genome.RegionDefinition;
import org.cpgscore.genome.RegionList;
import org.cpgscore.ids.ColumnNames;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.dataset.PhenotypeReader;
import org.cpgscore.io.format.ContentType;
import org.cpgscore.io.sumstats.SummaryStatisticsReader;
import org.cpgscore.io.table.ColumnSelection;
import org.cpgscore.io.table.ParsedTable;
import org.cpgscore.io.weights.WeightsFile;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.NormalTails;
import org.cpgscore.stats.Statistics;

/**
 * The {@code inspect} command: reads a file as the other commands do, and summarises its content.
 * It writes no output, so it is not run by {@code JobRunner}.
 *
 * @param contentType the declared content of the file; empty to detect it
 */
public record InspectJob(
    List<InputSource> files, Optional<ContentType> contentType, ColumnSelection columnSelection) {
  private static final int MAX_LISTED_COLUMNS = 40;

  /** Returns the file's properties by label, in display order. */
  public Map<String, String> inspectFiles(ExecutionContext context) {
    InputSource file = files.getFirst();
    ContentType resolvedType =
        contentType.orElseGet(() -> ContentTypeDetector.detectContentType(file));
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put(
        "File", files.stream().map(InputSource::getName).collect(Collectors.joining(", ")));
    properties.put("Format", ContentTypeDetector.describeFormat(file));
    properties.put(
        "Read as",
        resolvedType.getOptionName()
            + (contentType.isEmpty() ? " (detected from its content)" : ""));
    RunLog log = context.log();
    switch (resolvedType) {
      case METHYLATION ->
          describeMatrix(MatrixReader.readMatrix(files, _ -> true, context), properties, context);
      case SUMSTATS ->
          describeStatistics(
              describeColumns(
                  SummaryStatisticsReader.readStatisticsWithColumns(file, columnSelection, log),
                  properties),
              properties);
      case WEIGHTS ->
          describeWeights(
              describeColumns(
                  WeightsFile.readWeightsWithColumns(file, columnSelection), properties),
              properties);
      case PHENO -> describePhenotypes(PhenotypeReader.readPhenotypes(file), properties);
      case MANIFEST -> {
        Manifest manifest = ManifestReader.readManifest(file);
        properties.put("Probes", formatIds(manifest.probeIds()));
        properties.put("Positions", formatPositions(manifest.positions()));
      }
      case REGIONS ->
          describeRegions(RegionDefinitionReader.readRegionDefinition(file), properties);
      case GENOME -> {
        GenomeCpgs genome = GenomeReader.readGenome(file, log);
        properties.put("Chromosomes", formatIds(genome.cpgs().keySet()));
        properties.put(
            "CpGs",
            Messages.format(
                "%,d", genome.cpgs().values().stream().mapToLong(cpgs -> cpgs.limit()).sum()));
      }
    }
    return properties;
  }

  /**
   * Adds the role of each column to {@code properties}, and returns the content of {@code table}.
   */
  private static <T> T describeColumns(ParsedTable<T> table, Map<String, String> properties) {
    properties.put(
        "Columns",
        table.columns().entrySet().stream()
            .map(entry -> entry.getKey().getId() + " = " + entry.getValue())
            .collect(Collectors.joining(", ")));
    return table.content();
  }

  private static String formatIds(Collection<String> ids) {
    return Messages.format("%,d (%s)", ids.size(), Messages.formatExamples(ids));
  }

  private static void describeMatrix(
      MethylationMatrix matrix, Map<String, String> properties, ExecutionContext context) {
    properties.put("Probes", formatIds(matrix.probeIds()));
    properties.put("Samples", formatIds(matrix.sampleIds()));
    Scale scale = MatrixScales.detectScale(matrix);
    properties.put("Values", scale.plural());
    Cohort cohort = Cohort.computeMoments(matrix, scale, context.executor());
    long missingCount = Arrays.stream(cohort.missingCounts()).asLongStream().sum();
    properties.put(
        "Missing",
        Messages.format(
            "%,d (%.2f%%)",
            missingCount, 100.0 * missingCount / matrix.getProbeCount() / matrix.getSampleCount()));
    properties.put(
        "Constant",
        Messages.formatCount(
            Indices.filter(matrix.getProbeCount(), p -> !cohort.hasVariance(p)).length, "probe"));
  }

  private static void describeStatistics(
      SummaryStatistics statistics, Map<String, String> properties) {
    int topIndex = Indices.argsort(statistics.logP())[0];
    double[] sampleSizes = Arrays.stream(statistics.n()).filter(Double::isFinite).toArray();
    properties.put("Probes", formatIds(statistics.probeIds()));
    properties.put(
        "Top hit",
        Messages.format(
                "%s: effect %.4g, SE %.4g, z %.2f, log10 p %.1f",
                statistics.probeIds().get(topIndex),
                statistics.effect()[topIndex],
                statistics.se()[topIndex],
                statistics.z()[topIndex],
                statistics.logP()[topIndex] / NormalTails.LN10)
            .replace("NaN", "NA"));
    properties.put(
        "Largest p", Messages.format("%.3g", Math.exp(Statistics.quantile(statistics.logP(), 1))));
    properties.put(
        "Sample size",
        sampleSizes.length == 0
            ? "not stated; specify " + Parameter.N
            : Messages.format("%,.0f (median)", Statistics.median(sampleSizes)));
    properties.put(
        "Positions",
        statistics
            .positions()
            .map(InspectJob::formatPositions)
            .orElse("absent or ambiguous; specify " + Parameter.MANIFEST));
  }

  private static void describeWeights(Weights weights, Map<String, String> properties) {
    properties.put("Probes", formatIds(weights.probes()));
    properties.put("Scale", weights.scale().plural());
    properties.put("Intercept", Double.toString(weights.intercept()));
    properties.put("Transform", weights.transform().id());
    properties.put(
        "Means",
        "for "
            + Messages.formatCount(
                Arrays.stream(weights.mean()).filter(Double::isFinite).count(), "probe"));
    weights.metadata().forEach((key, value) -> properties.put("#" + key, value));
  }

  private static void describePhenotypes(
      PhenotypeTable phenotypes, Map<String, String> properties) {
    properties.put("Rows", Messages.format("%,d", phenotypes.columns().getFirst().cells().size()));
    AlignedPhenotypes rows = AlignedPhenotypes.ofAllRows(phenotypes);
    for (PhenotypeTable.Column column :
        phenotypes.columns().stream().limit(MAX_LISTED_COLUMNS).toList()) {
      properties.put(Messages.quote(column.name()), describePhenotypeColumn(rows, column));
    }
    if (phenotypes.columns().size() > MAX_LISTED_COLUMNS) {
      properties.put(
          "Not shown",
          Messages.formatCount(phenotypes.columns().size() - MAX_LISTED_COLUMNS, "column"));
    }
  }

  /** Describes how {@code column} is read as a covariate, or why it would be rejected. */
  private static String describePhenotypeColumn(
      AlignedPhenotypes rows, PhenotypeTable.Column column) {
    List<String> texts = column.getTexts();
    boolean isText = column.cells().stream().anyMatch(cell -> cell.parseError() != null);
    try {
      if (new HashSet<>(texts).size() == texts.size()
          && (ColumnNames.isIdName(column.name()) || (isText && !rows.isNumeric(column.name())))) {
        return Messages.format(
            "%s (%s); usable as sample IDs",
            Messages.formatCount(texts.size(), "value"), Messages.formatExamples(texts));
      }
      boolean[] isPresent = rows.getPresenceMask(column.name());
      int missingCount = Indices.filter(isPresent.length, row -> !isPresent[row]).length;
      return rows.describeColumn(
              column.name(), rows.isCategoricalTerm(column.name()), rows.getSelectedIndices())
          + (missingCount > 0 ? Messages.format("; %,d missing", missingCount) : "");
    } catch (InputException e) {
      return "not usable as it is: " + e.getMessage();
    }
  }

  private static void describeRegions(RegionDefinition definition, Map<String, String> properties) {
    switch (definition) {
      case GenomicIntervals intervals -> {
        properties.put("Intervals", Messages.format("%,d", intervals.intervals().size()));
        properties.put("Build", intervals.build().getId());
      }
      case RegionList list -> {
        properties.put("Probes", formatIds(list.probeIds()));
        properties.put(
            "Regions",
            Messages.format(
                "%,d of two or more probes",
                new Regions(list.regionLabels()).getMultiProbeSizes().length));
      }
    }
  }

  private static String formatPositions(ProbePositions positions) {
    return Messages.format(
        "%s on %s, build %s",
        Messages.formatCount(positions.countPositionedProbes(), "probe"),
        Messages.formatCount(positions.chromosomeNames().size(), "chromosome"),
        positions.build().getId());
  }
}
