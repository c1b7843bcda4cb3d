package org.cpgscore.io.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TsvWriterExtensionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"a.tsv", "a.CSV", "a.tsv.gz", "a.csv.gz"})
  void writesFormatOfExtension(String name) throws IOException {
    Path file = directory.resolve(name);
    try (TsvWriter writer = new TsvWriter(file)) {
      writer.writeText("a,b").writeText("c,\"d").writeNumber(0.5).endRow();
    }
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
      assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .isEqualTo(
              name.contains("tsv") ? "a,b\t\"c,\"\"d\"\t0.5\n" : "\"a,b\",\"c,\"\"d\",0.5\n");
    }
    assertThat(OutputTarget.resolveSibling(file, "coverage", "tsv")).hasFileName("a.coverage.tsv");
  }

  @Test
  void rejectsExtensionOfOtherFormat() {
    assertThatThrownBy(() -> TsvWriter.requireSupportedExtension(Path.of("scores.xlsx")))
        .isInstanceOf(InputException.class);
  }
}
