package org.cpgscore.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.genome.RegionList;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.io.sumstats.SummaryStatisticsWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/**
 * A synthetic study with an EWAS of 2,015 independent samples. At the reference size, {@code
 * BENCHMARK_PROBES} names a table of probe, chr, pos and region that supplies the probes; otherwise
 * they are generated. Each file is created once, in a subdirectory of {@code BENCHMARK_DATA}.
 */
final class Workload {
  private static final int DISCOVERY_SIZE = 2015;
  private static final int BATCH_COUNT = 8;

  private final WorkloadSize size;
  private final SyntheticStudyWriter files;
  private final SyntheticStudy study;

  /** Creates the reference workload. */
  Workload() {
    this(WorkloadSize.USUAL, 2023);
  }

  Workload(WorkloadSize size, long seed) {
    this.size = size;
    ProbeLayout layout =
        Optional.ofNullable(System.getenv("BENCHMARK_PROBES"))
            .filter(_ -> size == WorkloadSize.USUAL)
            .map(InputSource::parse)
            .map(file ->
                ProbeLayout.of(
                    ManifestReader.readManifest(file),
                    (RegionList) RegionDefinitionReader.readRegionDefinition(file)))
            .orElseGet(() -> ProbeLayout.generate(size.rowCount - size.getReplicateCount(), seed));
    study = new SyntheticStudy(layout, new SyntheticStudy.Architecture.Causal(100, 0.5), seed);
    files =
        new SyntheticStudyWriter(
            Path.of(
                System.getenv().getOrDefault("BENCHMARK_DATA", "benchmarks/target/data"),
                size.name().toLowerCase(Locale.ROOT) + "-" + seed));
    if (!Files.exists(files.directory())) {
      OutputTarget.forDirectory(files.directory(), false, List.of())
          .writeDirectory(directory -> {
            SyntheticStudyWriter stagedFiles = new SyntheticStudyWriter(directory);
            stagedFiles.writePhenotypes(
                simulateTarget(), List.of(), List.of(createBatchVariable(size.sampleCount)));
            stagedFiles.writeManifest(layout.manifest());
            stagedFiles.writeGenome(layout, SyntheticStudyWriter.HUMAN_CPG_SPACING, seed);
            return directory;
          });
    }
    getSumstats("ewas.tsv", DISCOVERY_SIZE);
  }

  WorkloadSize getSize() {
    return size;
  }

  /** Returns the paths of the small files. The matrix files are created on demand. */
  SyntheticStudyWriter getFiles() {
    return files;
  }

  SyntheticStudy getStudy() {
    return study;
  }

  /** Returns the cohort that the matrix files contain. */
  SyntheticStudy.SimulatedCohort simulateTarget() {
    return study.simulateCohort("S", size.getGroupSizes());
  }

  static CategoricalVariable createBatchVariable(int sampleCount) {
    return new CategoricalVariable(
        "batch",
        IntStream.range(0, BATCH_COUNT).mapToObj(b -> "b" + b).toList(),
        IntStream.range(0, sampleCount).map(i -> i % BATCH_COUNT).toArray());
  }

  /**
   * Returns the file {@code name} of the workload; {@code writer} creates it if it does not exist.
   */
  Path getOrCreateFile(String name, BiConsumer<Path, ExecutionContext> writer) {
    Path file = files.directory().resolve(name);
    if (!Files.exists(file)) {
      try (ExecutionContext context = ExecutionContext.create()) {
        OutputTarget.forFile(file, false, List.of())
            .writeFile(path -> writer.accept(path, context));
      }
    }
    return file;
  }

  /**
   * Returns the matrix as a text file with {@code decimals} decimals. R writes 15 decimals by
   * default.
   */
  Path getTextMatrix(int decimals) {
    return getOrCreateFile(
        "betas-" + decimals + ".tsv",
        (file, context) ->
            MatrixWriter.writeText(createMatrix(), file, OptionalInt.of(decimals), context));
  }

  Path getCpgmMatrix() {
    return getCpgmMatrix("betas.cpgm", createMatrix());
  }

  Path getCpgmMatrix(String name, MethylationMatrix matrix) {
    return getOrCreateFile(
        name, (file, context) -> MatrixWriter.writeMatrix(matrix, file, context));
  }

  /** Returns the summary statistics file of an EWAS of {@code sampleCount} independent samples. */
  Path getSumstats(String name, int sampleCount) {
    return getOrCreateFile(
        name,
        (file, context) ->
            SummaryStatisticsWriter.writeStatistics(
                SyntheticStudy.runEwas(study.simulateCohort(name, sampleCount), context.executor()),
                file));
  }

  /**
   * Returns a weight file for {@code count} evenly spaced probes among the first {@code
   * probeLimit}.
   */
  Path getWeights(String name, int count, int probeLimit) {
    List<String> probeIds = study.getLayout().manifest().probeIds();
    return getOrCreateFile(
        name,
        (file, _) -> {
          try (TsvWriter tsv = new TsvWriter(file)) {
            tsv.writeHeader("probe", "weight");
            for (int i = 0; i < count; i++) {
              tsv.writeText(probeIds.get(i * (probeLimit / count)))
                  .writeNumber(Math.sin(i))
                  .endRow();
            }
          }
        });
  }

  private MethylationMatrix createMatrix() {
    MethylationMatrix betas = simulateTarget().betas();
    if (size.getReplicateCount() == 0) {
      return betas;
    }
    int probeCount = betas.getProbeCount();
    MethylationMatrix replicated =
        betas.selectProbes(
            IntStream.range(0, size.rowCount).map(row -> row % probeCount).toArray());
    List<String> ids =
        IntStream.range(0, size.rowCount)
            .mapToObj(
                row -> replicated.probeIds().get(row) + (row < probeCount ? "_TC21" : "_TC22"))
            .toList();
    return new MethylationMatrix(
        replicated.name(), ids, replicated.sampleIds(), replicated.rowSource());
  }

  /** Returns the path {@code name} in the output directory. */
  Path resolveOutput(String name) {
    return files.directory().resolve("output").resolve(name);
  }

  /** Runs {@code run} on {@code matrix} with the workload's other input files. */
  ProcessRunner.Measurement measureRun(Path matrix, Object... extraArguments) {
    List<Object> arguments =
        new ArrayList<>(List.of("run", "--methylation", matrix, "--out", resolveOutput("run")));
    arguments.addAll(
        List.of("--sumstats", files.getSumstatsPath(), "--manifest", files.getManifestPath()));
    arguments.addAll(
        List.of("--genome", files.getGenomePath(), "--pheno", files.getPhenotypesPath()));
    arguments.addAll(List.of("--trait", "trait", "--group", "ancestry"));
    arguments.addAll(List.of(extraArguments));
    return ProcessRunner.runCpgscore(arguments.toArray());
  }
}
