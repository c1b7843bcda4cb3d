package org.cpgscore.workflow.discovery;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cpgscore.align.ProbeLocator;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.ManifestReader;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.output.TsvWriter;
import org.cpgscore.regions.Regions;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Indices;
import org.cpgscore.workflow.FileJob;
import org.cpgscore.workflow.input.PhenotypeLoader;
import org.cpgscore.workflow.input.PhenotypeOptions;
import org.cpgscore.workflow.input.RegionFinder;
import org.cpgscore.workflow.input.RegionOptions;

/** The {@code regions} command: groups the probes of a matrix into regions. */
public record RegionsJob(
    RegionFinder.Strategy strategy,
    List<InputSource> methylation,
    RegionOptions regions,
    PhenotypeOptions phenotypes,
    long seed)
    implements FileJob<RegionsJob.Result> {
  /** The probes that have a position, in genomic order, and their regions. */
  public record Result(List<String> probeIds, ProbePositions positions, Regions regions) {}

  @Override
  public List<InputSource> listInputs() {
    return Stream.of(regions.listInputs(), methylation, phenotypes.files())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Result computeResult(ExecutionContext context) {
    InputSource manifestFile =
        regions
            .manifest()
            .orElseThrow(
                () -> InputException.of("Finding regions requires %s.", Parameter.MANIFEST));
    Supplier<Manifest> manifest =
        context.executor().runInBackground(() -> ManifestReader.readManifest(manifestFile));
    MethylationMatrix matrix =
        PhenotypeLoader.selectSubset(
            MatrixReader.readMatrix(methylation, _ -> true, context), phenotypes, context.log());
    ProbePositions positions =
        ProbeLocator.locateProbes(manifest.get(), matrix.probeIds(), context.log());
    Optional<int[][]> groups =
        PhenotypeLoader.loadPhenotypes(phenotypes, matrix.sampleIds(), context.log()).groups();
    int[] genomicOrder = positions.getGenomicOrder();
    RegionFinder finder =
        new RegionFinder(matrix, Optional.of(positions), groups, regions, seed, context);
    return new Result(
        Indices.gather(matrix.probeIds(), genomicOrder),
        positions.selectProbes(genomicOrder),
        finder.findRegions(strategy).selectProbes(genomicOrder));
  }

  @Override
  public void writeResult(Result result, Path stagingFile, ExecutionContext context) {
    int[] labels = result.regions.renumberLabels();
    try (TsvWriter writer = new TsvWriter(stagingFile)) {
      writer.writeHeader("probe", "chr", "pos", "region");
      for (int i = 0; i < labels.length; i++) {
        writer.writeText(result.probeIds.get(i)).writeText(result.positions.getChromosomeName(i));
        writer
            .writeInteger(result.positions.coordinates()[i])
            .writeInteger(labels[i] + 1L)
            .endRow();
      }
    }
  }
}
