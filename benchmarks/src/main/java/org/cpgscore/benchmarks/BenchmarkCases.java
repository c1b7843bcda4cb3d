package org.cpgscore.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.cpgscore.api.CpgScore;
import org.cpgscore.api.Study;
import org.cpgscore.api.Trait;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.runtime.Messages;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/**
 * The cases of {@link CommandsBenchmark} on one workload. The command line, the Java API and their
 * baselines read the matrix from a text file; the R package and its baselines start with it in
 * memory.
 */
final class BenchmarkCases {
  /**
   * A case whose timers run it and return seconds. Without a baseline, {@code baselineTimer}
   * returns NaN.
   */
  record Case(
      String name,
      String label,
      DoubleSupplier timer,
      String baselineLabel,
      DoubleSupplier baselineTimer) {}

  private static final DoubleSupplier NO_BASELINE = () -> Double.NaN;
  private static final int CELL_TYPE_COUNT = 7;
  private static final Pattern PATH_PLACEHOLDER = Pattern.compile("(?<=^|,)[A-Z]+\\d?");

  private final Workload workload;
  private final WorkloadSize size;
  private final SyntheticStudyWriter files;
  private final Path textMatrix;
  private final Map<String, Path> paths = new HashMap<>();
  private final Map<List<Object>, double[]> baselineResults = new HashMap<>();

  BenchmarkCases(Workload workload) {
    this.workload = workload;
    size = workload.getSize();
    files = workload.getFiles();
    textMatrix = workload.getTextMatrix(4);
    int probeCount = workload.getStudy().getLayout().getProbeCount();
    // A thinned baseline reads only this many leading probes, so the sparse inputs use those.
    int probeLimit = probeCount / size.thinningFactor;
    paths.put("FEW", workload.getWeights("few.tsv", Math.min(1000, probeLimit / 2), probeLimit));
    paths.put("ALL", workload.getWeights("all.tsv", probeCount, probeCount));
    paths.put("CELLS", getCellReference(probeLimit));
    paths.put("EWAS", files.getSumstatsPath());
    paths.put("EWAS2", workload.getSumstats("ewas2.tsv", 100));
    paths.put("EWAS3", workload.getSumstats("ewas3.tsv", 100));
    paths.put("TEXT", textMatrix);
    workload.getCpgmMatrix();
    paths.put("PHENO", files.getPhenotypesPath());
    paths.put("MANIFEST", files.getManifestPath());
    paths.put("GENOME", files.getGenomePath());
    paths.put("SCORES", workload.getOrCreateFile("scores.tsv", (file, _) -> writeScores(file)));
    // The genome's index is cached across runs, so its construction is not timed.
    timeCommand("inspect --genome GENOME");
  }

  List<Case> listCases() {
    List<Case> cases = new ArrayList<>(listAnalysisCommands());
    cases.addAll(listFileCommands());
    cases.addAll(listCommandsWithoutBaseline());
    cases.addAll(listRPackageCases());
    cases.addAll(listJavaApiCases());
    return cases;
  }

  private List<Case> listAnalysisCommands() {
    String matrix = " --methylation TEXT --out OUT";
    String trait = " --pheno PHENO --trait trait";
    String annotation = " --manifest MANIFEST --genome GENOME";
    return List.of(
        createCommandCase(
            "run",
            "`run`",
            "run --sumstats EWAS --group ancestry" + annotation + trait + matrix,
            "Both pipelines",
            () -> timeFread() + timeR("run")),
        createCommandCase(
            "few",
            "`score`, 1,000 probes",
            "score --weights FEW" + matrix,
            "`crossprod`",
            () -> timeFread() + timeR("few")),
        createCommandCase(
            "all",
            "`score`, all probes",
            "score --weights ALL" + matrix,
            "`crossprod`",
            () -> timeFread() + timeR("all", 1)),
        createCommandCase(
            "evaluate",
            "`evaluate`",
            "evaluate --scores SCORES --group ancestry --out OUT" + trait,
            "boot",
            () -> timeR("evaluate")),
        createCommandCase(
            "regions",
            "`regions`",
            "regions --by comeback" + annotation + matrix,
            "Vectorised R",
            () -> timeFread() + timeR("regions")),
        createTrainCase("train", "`train`", "trait"),
        createTrainCase("logistic", "`train`, binary", "case"),
        createCommandCase(
            "ewas",
            "`ewas`",
            "ewas --covariates ancestry" + trait + matrix,
            "limma",
            () -> timeFread() + timeDiscovery("ls", size.thinningFactor)),
        createCommandCase(
            "meta",
            "`meta`, 3 studies",
            "meta --sumstats EWAS,EWAS2,EWAS3 --model fixed --out OUT",
            "metafor",
            () -> timeR("meta", size.rowCount / 500)),
        createCommandCase(
            "pca",
            "`pca`",
            "pca" + matrix,
            "bigstatsr",
            () -> timeFread() + timeDiscovery("pca", 1)),
        createCommandCase(
            "cells",
            "`cells`",
            "cells --cell-reference CELLS" + matrix,
            "`MASS::rlm`",
            () -> timeFread() + timeR("cells")),
        createCommandCase(
            "adjust",
            "`adjust --batch` to `.cpgm`",
            "adjust --pheno PHENO --batch batch --keep trait,ancestry" + matrix + ".cpgm",
            "sva",
            () -> timeFread() + timeDiscovery("combat", size.thinningFactor) + timeR("rds")));
  }

  private List<Case> listFileCommands() {
    String matrix = " --methylation TEXT --out OUT";
    return List.of(
        createCommandCase(
            "cpgm",
            "`convert` to `.cpgm`",
            "convert" + matrix + ".cpgm",
            "`saveRDS`",
            () -> timeFread() + timeR("rds")),
        createCommandCase(
            "csv",
            "`convert` to `.csv`",
            "convert" + matrix + ".csv",
            "`fwrite`",
            () -> timeFread() + timeR("csv")),
        createCommandCase(
            "inspect", "`inspect`", "inspect --methylation TEXT", "`fread`", () -> timeFread()));
  }

  private Case createTrainCase(String name, String label, String trait) {
    return createCommandCase(
        name,
        label,
        "train --methylation TEXT --out OUT --pheno PHENO --trait " + trait,
        "glmnet",
        () ->
            timeFread()
                + runBaseline(
                    "glmnet.R",
                    workload.getCpgmMatrix(),
                    size.thinningFactor,
                    files.getPhenotypesPath(),
                    trait)[0]);
  }

  private List<Case> listCommandsWithoutBaseline() {
    String cohort =
        Messages.format(
            "simulate cohort --people %d --probes %d --out OUT", size.sampleCount, size.rowCount);
    String study =
        " --methylation TEXT --pheno PHENO --group ancestry --manifest MANIFEST --genome GENOME"
            + " --out OUT";
    return List.of(
        createCommandCase("cohort", "`simulate cohort`", cohort, "", NO_BASELINE),
        createCommandCase(
            "study",
            "`simulate study`, 40 replicates",
            "simulate study --replicates 40" + study,
            "",
            NO_BASELINE),
        createCommandCase(
            "blocks",
            "`simulate blocks`, one window",
            "simulate blocks --sumstats EWAS --trait case --kinds window --windows 20kb" + study,
            "",
            NO_BASELINE),
        createCommandCase("demo", "`demo`", "demo --out OUT", "", NO_BASELINE),
        createCommandCase("resources", "`resources`", "resources", "", NO_BASELINE));
  }

  private List<Case> listRPackageCases() {
    return List.of(
        createRCase("run", "`cpgscore_run`", "Both pipelines", () -> timeR("run")),
        createRCase("few", "`cpgscore_score`, 1,000 probes", "`crossprod`", () -> timeR("few")),
        createRCase("all", "`cpgscore_score`, all probes", "`crossprod`", () -> timeR("all", 1)),
        createRCase("evaluate", "`cpgscore_evaluate`", "boot", () -> timeR("evaluate")));
  }

  private List<Case> listJavaApiCases() {
    CpgScore api = new CpgScore(_ -> {}, 2, 1);
    Trait trait = new Trait(files.getPhenotypesPath(), "trait").group("ancestry");
    Study study =
        new Study(files.getSumstatsPath(), textMatrix)
            .trait(trait)
            .manifest(files.getManifestPath())
            .genome(files.getGenomePath());
    return List.of(
        createJavaCase(
            "run",
            "`CpgScore.run`",
            out -> api.run(study, out),
            "Both pipelines",
            () -> timeFread() + timeR("run")),
        createJavaCase(
            "few",
            "`CpgScore.score`, 1,000 probes",
            out -> api.score(List.of(getPath("FEW")), textMatrix, out),
            "`crossprod`",
            () -> timeFread() + timeR("few")),
        createJavaCase(
            "all",
            "`CpgScore.score`, all probes",
            out -> api.score(List.of(getPath("ALL")), textMatrix, out),
            "`crossprod`",
            () -> timeFread() + timeR("all", 1)),
        createJavaCase(
            "evaluate",
            "`CpgScore.evaluate`",
            out -> api.evaluate(getPath("SCORES"), trait, out),
            "boot",
            () -> timeR("evaluate")));
  }

  private Case createCommandCase(
      String name,
      String label,
      String commandLine,
      String baselineLabel,
      DoubleSupplier baselineTimer) {
    return new Case(name, label, () -> timeCommand(commandLine), baselineLabel, baselineTimer);
  }

  private Case createRCase(
      String name, String label, String baselineLabel, DoubleSupplier baselineTimer) {
    DoubleSupplier timer =
        () -> ProcessRunner.runRscript("package.R", files.directory(), name).parseNumbers()[0];
    return new Case("r-" + name, label, timer, baselineLabel, baselineTimer);
  }

  private Case createJavaCase(
      String name,
      String label,
      Consumer<Path> call,
      String baselineLabel,
      DoubleSupplier baselineTimer) {
    DoubleSupplier timer =
        () -> {
          Path out = resetOutput();
          long start = System.nanoTime();
          call.accept(out);
          return (System.nanoTime() - start) / 1e9;
        };
    return new Case("java-" + name, label, timer, baselineLabel, baselineTimer);
  }

  /**
   * Runs {@code commandLine}, whose upper-case tokens are keys of {@link #paths}; returns seconds.
   */
  private double timeCommand(String commandLine) {
    paths.put("OUT", resetOutput());
    return ProcessRunner.runCpgscore(
            Stream.of(commandLine.split(" "))
                .map(token ->
                    PATH_PLACEHOLDER
                        .matcher(token)
                        .replaceAll(
                            name -> Matcher.quoteReplacement(getPath(name.group()).toString())))
                .toArray())
        .seconds();
  }

  private Path getPath(String name) {
    return Objects.requireNonNull(paths.get(name), name);
  }

  /** Deletes the previous output, to avoid timing its write-back, and returns the output path. */
  private Path resetOutput() {
    FileUtils.deleteQuietly(workload.resolveOutput("").toFile());
    return workload.resolveOutput("out");
  }

  /** Writes as many scores as {@code run} does: the trait plus increasing amounts of noise. */
  private void writeScores(Path file) {
    SyntheticStudy.SimulatedCohort cohort = workload.simulateTarget();
    SplittableRandom random = new SplittableRandom(size.sampleCount);
    try (TsvWriter out = new TsvWriter(file)) {
      out.writeHeader("sample", "a", "b", "c", "d", "e", "f", "g");
      for (int i = 0; i < size.sampleCount; i++) {
        out.writeText(cohort.betas().sampleIds().get(i));
        for (int noise = 1; noise <= 7; noise++) {
          out.writeNumber(cohort.trait()[i] + noise * random.nextGaussian());
        }
        out.endRow();
      }
    }
  }

  private Path getCellReference(int probeLimit) {
    int markerCount = Math.min(333, probeLimit);
    return workload.getOrCreateFile(
        "cells.tsv",
        (file, context) ->
            MatrixWriter.writeMatrix(
                workload
                    .getStudy()
                    .simulateCohort("type", CELL_TYPE_COUNT)
                    .betas()
                    .selectProbes(
                        IntStream.range(0, markerCount)
                            .map(i -> i * (probeLimit / markerCount))
                            .toArray()),
                file,
                context));
  }

  /** Returns the seconds to read the text file in R, excluding the conversion to a matrix. */
  private double timeFread() {
    return runBaseline("fread.R", textMatrix)[0];
  }

  private double timeR(String job) {
    return timeR(job, size.thinningFactor);
  }

  private double timeR(String job, int thinningFactor) {
    return runBaseline("commands.R", job, files.directory(), thinningFactor)[0];
  }

  private double timeDiscovery(String job, int thinningFactor) {
    return runBaseline(
        "discovery.R", job, workload.getCpgmMatrix(), thinningFactor, files.getPhenotypesPath())[0];
  }

  /** Returns the numbers that {@code script} prints, cached by script and arguments. */
  private double[] runBaseline(String script, Object... arguments) {
    return baselineResults.computeIfAbsent(
        List.of(script, List.of(arguments)),
        _ -> ProcessRunner.runRscript(script, arguments).parseNumbers());
  }
}
