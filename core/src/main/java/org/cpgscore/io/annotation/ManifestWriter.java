package org.cpgscore.io.annotation;

import java.nio.file.Path;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.io.output.TsvWriter;

/** Writes a manifest as a TSV file that {@link ManifestReader} reads. */
public final class ManifestWriter {
  private ManifestWriter() {}

  /**
   * Writes the columns {@code probe}, {@code chr} and {@code pos}, below a {@code #build} line if
   * the genome build is known. Every probe of {@code manifest} must have a position.
   */
  public static void writeManifest(Manifest manifest, Path file) {
    ProbePositions positions = manifest.positions();
    try (TsvWriter writer = new TsvWriter(file)) {
      if (positions.build() != GenomeBuild.UNKNOWN) {
        writer.writeMetadata("build", positions.build().getId());
      }
      writer.writeHeader("probe", "chr", "pos");
      for (int i = 0; i < positions.getProbeCount(); i++) {
        writer
            .writeText(manifest.probeIds().get(i))
            .writeText(positions.getChromosomeName(i))
            .writeInteger(positions.coordinates()[i])
            .endRow();
      }
    }
  }
}
