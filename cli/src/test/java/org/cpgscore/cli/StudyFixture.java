package org.cpgscore.cli;

import static org.cpgscore.cli.Cli.concatArguments;

import java.nio.file.Path;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.workflow.simulation.SyntheticStudyWriter;

/** A synthetic study on disk: 1,200 probes, and 200 samples in the groups A, B and C. */
record StudyFixture(SyntheticStudy generator, SyntheticStudyWriter files) {

  static StudyFixture writeStudy(Path directory, long seed) {
    ProbeLayout layout = ProbeLayout.generate(1200, seed);
    SyntheticStudy generator =
        new SyntheticStudy(layout, new SyntheticStudy.Architecture.Causal(10, 0.6), seed);
    SyntheticStudyWriter files = new SyntheticStudyWriter(directory);
    try (ExecutionContext context = ExecutionContext.create()) {
      files.writeStudy(generator, 800, new int[] {120, 40, 40}, context);
    }
    files.writeGenome(layout, 5000, seed);
    return new StudyFixture(generator, files);
  }

  /** Returns a {@code run} command whose only inputs are the EWAS and the methylation matrix. */
  Object[] buildMinimalCommand(Path outputDirectory, Object... extraArguments) {
    Object[] command = {
      "run --sumstats",
      files.getSumstatsPath(),
      "--methylation",
      files.getMethylationPath(),
      "--out",
      outputDirectory
    };
    return concatArguments(command, extraArguments);
  }

  /** Returns a {@code run} command that also has the manifest, the genome and the phenotypes. */
  Object[] buildFullCommand(Path outputDirectory, Object... extraArguments) {
    Object[] command =
        buildMinimalCommand(
            outputDirectory,
            "--manifest",
            files.getManifestPath(),
            "--genome",
            files.getGenomePath(),
            "--pheno",
            files.getPhenotypesPath());
    return concatArguments(command, extraArguments);
  }
}
