package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.annotation.ManifestWriter;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;

/** Writes a synthetic study to {@code directory} as the input files of an analysis. */
public record SyntheticStudyWriter(Path directory) {
  /** The mean distance between CpGs in the human genome, in base pairs. */
  public static final int HUMAN_CPG_SPACING = 105;

  private static final int MAX_NEIGHBOUR_DISTANCE = 2000;

  public Path getMethylationPath() {
    return directory.resolve("betas.tsv");
  }

  public Path getSumstatsPath() {
    return directory.resolve("ewas.tsv");
  }

  /**
   * Returns the path of the table with the columns {@code sample}, {@code trait}, {@code case} (the
   * top tertile of the trait) and {@code ancestry}.
   */
  public Path getPhenotypesPath() {
    return directory.resolve("pheno.tsv");
  }

  public Path getManifestPath() {
    return directory.resolve("manifest.tsv");
  }

  public Path getGenomePath() {
    return directory.resolve("cpgs.tsv");
  }

  /**
   * Writes a target cohort, with beta values rounded to four decimals, and the EWAS of an
   * independent discovery cohort.
   *
   * @param groupSizes the target's sample count in each ancestry group
   */
  public void writeStudy(
      SyntheticStudy study, int discoverySampleCount, int[] groupSizes, ExecutionContext context) {
    try (RunLog.Step _ = context.log().startStep("Simulating the EWAS", 0)) {
      SummaryStatisticsWriter.writeStatistics(
          SyntheticStudy.runEwas(
              study.simulateCohort("D", discoverySampleCount), context.executor()),
          getSumstatsPath());
    }
    SyntheticStudy.SimulatedCohort target = study.simulateCohort("S", groupSizes);
    MatrixWriter.writeText(target.betas(), getMethylationPath(), OptionalInt.of(4), context);
    writePhenotypes(target, List.of(), List.of());
    writeManifest(study.getLayout().manifest());
  }

  /**
   * Writes the trait, the case indicator (its top tertile) and the ancestry group, followed by
   * {@code categoricalColumns} and {@code numericColumns}.
   */
  public void writePhenotypes(
      SyntheticStudy.SimulatedCohort cohort,
      List<NumericVariable> numericColumns,
      List<CategoricalVariable> categoricalColumns) {
    double[] caseIndicator = cohort.createCaseIndicator();
    List<CategoricalVariable> allCategoricalColumns =
        Stream.concat(Stream.of(cohort.ancestry()), categoricalColumns.stream()).toList();
    List<String> header = new ArrayList<>(List.of("sample", "trait", "case"));
    allCategoricalColumns.forEach(column -> header.add(column.name()));
    numericColumns.forEach(column -> header.add(column.name()));
    try (TsvWriter writer = new TsvWriter(getPhenotypesPath())) {
      writer.writeHeader(header);
      for (int i = 0; i < cohort.trait().length; i++) {
        writer.writeText(cohort.betas().sampleIds().get(i)).writeNumber((float) cohort.trait()[i]);
        writer.writeInteger((long) caseIndicator[i]);
        for (CategoricalVariable column : allCategoricalColumns) {
          writer.writeText(column.levels().get(column.codes()[i]));
        }
        for (NumericVariable column : numericColumns) {
          writer.writeNumber(column.values()[i]);
        }
        writer.endRow();
      }
    }
  }

  /** Writes the probes and their positions. */
  public void writeManifest(Manifest manifest) {
    ManifestWriter.writeManifest(manifest, getManifestPath());
  }

  /**
   * Writes a table of genomic CpG positions: those of the probes, and random ones between them.
   * Gaps of at most {@link #MAX_NEIGHBOUR_DISTANCE} base pairs have the human CpG density.
   *
   * @param backgroundSpacing the mean distance between CpGs in longer gaps, in base pairs
   */
  public void writeGenome(ProbeLayout layout, int backgroundSpacing, long seed) {
    ProbePositions positions = layout.manifest().positions();
    SplittableRandom random = RandomStreams.createStream(seed, "genome", 0);
    try (TsvWriter writer = new TsvWriter(getGenomePath())) {
      writer.writeHeader("chr", "pos");
      for (int[] chromosomeProbeIndices : positions.groupByChromosome()) {
        int previousPosition = 0;
        for (int probeIndex : chromosomeProbeIndices) {
          int position = positions.coordinates()[probeIndex];
          int meanSpacing =
              position - previousPosition <= MAX_NEIGHBOUR_DISTANCE
                  ? HUMAN_CPG_SPACING
                  : backgroundSpacing;
          while (previousPosition < position) {
            previousPosition =
                (int)
                    Math.min(
                        position, previousPosition + 2 + meanSpacing * random.nextExponential());
            writer
                .writeText(positions.getChromosomeName(probeIndex))
                .writeInteger(previousPosition)
                .endRow();
          }
        }
      }
    }
  }
}
