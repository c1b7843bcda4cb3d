package org.cpgscore.workflow.simulation;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.RegionDefinition;
import org.cpgscore.genome.RegionList;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.annotation.RegionDefinitionReader;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.report.tables.SampleTableWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.simulation.synthetic.BloodSimulator;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.DirectoryJob;
import org.cpgscore.workflow.RunDescriptor;

/**
 * Simulates cohorts from one synthetic population and writes each as a set of analysis input files.
 *
 * @param cohortSizes the sample count of each cohort
 * @param groupWeights the relative sizes of the ancestry groups
 * @param matrixExtension the file extension that selects the matrix format
 */
public record SimulateCohortJob(
    ProbeOptions probes,
    List<Integer> cohortSizes,
    List<Double> groupWeights,
    SyntheticStudy.Architecture architecture,
    BloodSimulator.Options bloodOptions,
    String matrixExtension,
    long seed)
    implements DirectoryJob<ProbeLayout> {
  private static final int DEFAULT_PROBE_COUNT = 10_000;
  static final int CPG_SPACING = 3000;
  private static final int BETA_DECIMAL_PLACES = 4;

  /**
   * The probes of the simulated array.
   *
   * @param count the probe count; with real probes, selects the first {@code count} in genomic
   *     order
   * @param manifest the positions of real probes; if empty, they are read from {@code regions}
   * @param regions the co-methylated regions of real probes
   */
  public record ProbeOptions(
      OptionalInt count, Optional<InputSource> manifest, Optional<InputSource> regions) {

    ProbeLayout createLayout(long seed) {
      Optional<InputSource> positionSource = manifest.or(() -> regions);
      if (positionSource.isEmpty()) {
        return ProbeLayout.generate(count.orElse(DEFAULT_PROBE_COUNT), seed);
      }
      Manifest fullManifest = ManifestReader.readManifest(positionSource.get());
      List<String> probeIds =
          Indices.gather(fullManifest.probeIds(), fullManifest.positions().getGenomicOrder())
              .stream()
              .distinct()
              .limit(count.orElse(Integer.MAX_VALUE))
              .toList();
      if (probeIds.size() < BloodSimulator.MIN_PROBE_COUNT) {
        throw InputException.of(
            "%s has positions for %s; the simulation requires at least %d.",
            positionSource.get().getName(),
            Messages.formatCount(probeIds.size(), "probe"),
            BloodSimulator.MIN_PROBE_COUNT);
      }
      RegionDefinition regionDefinition =
          regions
              .map(RegionDefinitionReader::readRegionDefinition)
              .orElseGet(() -> new RegionList("", probeIds, Indices.range(probeIds.size())));
      if (!(regionDefinition instanceof RegionList regionList)) {
        throw InputException.of(
            "%s contains genomic intervals. Set %s to a table of probe IDs and their regions.",
            regionDefinition.source(), Parameter.REGIONS);
      }
      return ProbeLayout.of(
          new Manifest(probeIds, fullManifest.lookUpPositions(probeIds)), regionList);
    }
  }

  @Override
  public List<InputSource> listInputs() {
    return Stream.concat(probes.manifest.stream(), probes.regions.stream()).toList();
  }

  @Override
  public Optional<RunDescriptor> getRunDescriptor() {
    return Optional.empty();
  }

  @Override
  public ProbeLayout computeResult(Path stagingDirectory, ExecutionContext context) {
    return probes.createLayout(seed);
  }

  /** Writes a directory for each cohort; the values are generated as they are written. */
  @Override
  public void writeResult(ProbeLayout layout, Path directory, ExecutionContext context) {
    SyntheticStudy study = new SyntheticStudy(layout, architecture, seed);
    BloodSimulator bloodSimulator = new BloodSimulator(layout, bloodOptions, seed);

    SyntheticStudyWriter rootWriter = new SyntheticStudyWriter(directory);
    rootWriter.writeManifest(layout.manifest());
    rootWriter.writeGenome(layout, CPG_SPACING, seed);
    MatrixWriter.writeMatrix(
        bloodSimulator.createCellReference(), directory.resolve("cell-reference.tsv"), context);
    for (int cohortNumber = 1; cohortNumber <= cohortSizes.size(); cohortNumber++) {
      BloodSimulator.Samples samples =
          bloodSimulator.simulateSamples(
              study.simulateCohort(
                  "C" + cohortNumber + "_", computeGroupSizes(cohortSizes.get(cohortNumber - 1))));
      writeCohort(
          samples,
          OutputTarget.createSubdirectory(directory, "cohort" + cohortNumber),
          matrixExtension,
          context);
    }
  }

  private static void writeCohort(
      BloodSimulator.Samples samples,
      Path directory,
      String matrixExtension,
      ExecutionContext context) {
    Path matrixPath = directory.resolve("betas." + matrixExtension);
    if (matrixExtension.equals("cpgm")) {
      MatrixWriter.writeMatrix(samples.betas(), matrixPath, context);
    } else {
      MatrixWriter.writeText(
          samples.betas(), matrixPath, OptionalInt.of(BETA_DECIMAL_PLACES), context);
    }
    new SyntheticStudyWriter(directory)
        .writePhenotypes(
            samples.cohort(), List.of(samples.age()), List.of(samples.sex(), samples.batch()));
    SampleTableWriter.writeTable(
        samples.betas().sampleIds(), samples.fractions(), directory.resolve("true-cells.tsv"));
  }

  private int[] computeGroupSizes(int sampleCount) {
    double totalWeight = groupWeights.stream().mapToDouble(weight -> weight).sum();
    int[] groupSizes =
        groupWeights.stream()
            .mapToInt(weight -> (int) (sampleCount * weight / totalWeight))
            .toArray();
    groupSizes[0] += sampleCount - Arrays.stream(groupSizes).sum();
    return groupSizes;
  }
}
