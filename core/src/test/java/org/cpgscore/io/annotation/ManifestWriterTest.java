package org.cpgscore.io.annotation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.Manifest;
import org.cpgscore.genome.ProbePositions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestWriterTest {
  @TempDir Path directory;

  private String writeManifest(GenomeBuild build) throws IOException {
    ProbePositions positions =
        ProbePositions.of("test", build, List.of("1", "X"), new int[] {100, 200});
    Path file = directory.resolve("manifest.tsv");
    ManifestWriter.writeManifest(
        new Manifest(List.of("cg00000001", "cg00000002"), positions), file);
    return Files.readString(file);
  }

  @Test
  void writesBuildLineOnlyIfBuildIsKnown() throws IOException {
    String table = "probe\tchr\tpos\ncg00000001\t1\t100\ncg00000002\tX\t200\n";
    assertThat(writeManifest(GenomeBuild.UNKNOWN)).isEqualTo(table);
    assertThat(writeManifest(GenomeBuild.HG38)).isEqualTo("#build=hg38\n" + table);
  }
}
