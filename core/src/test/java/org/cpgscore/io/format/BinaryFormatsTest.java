package org.cpgscore.io.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RunLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the R, Parquet and HDF5 files that make.R and make.py write. */
class BinaryFormatsTest {
  private static final List<String> BETAS =
      List.of(
          "A,B,C",
          "cg00000001,0.0625,0.3125,0.5625",
          "cg00000002,0.125,0.375,0.625",
          "cg00000003,0.1875,0.4375,0.6875",
          "cg00000004,0.25,0.5,0.75");

  @TempDir Path directory;

  private Path copyFixture(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(name))) {
      return Files.write(directory.resolve(name), in.readAllBytes());
    }
  }

  private static TableReader openTable(Path file) {
    return FormatRegistry.openTable(InputSource.of(file));
  }

  private static List<String> readTableLines(Path file) {
    try (TableReader table = openTable(file)) {
      List<String> lines = new ArrayList<>(List.of(String.join(",", table.getHeader())));
      table.forEachRow(row -> lines.add(String.join(",", row.cells())));
      return lines;
    }
  }

  private static List<String> listCategoricalColumns(Path file) {
    try (TableReader table = openTable(file)) {
      return IntStream.range(0, table.getHeader().size())
          .filter(table::isDeclaredCategorical)
          .mapToObj(table.getHeader()::get)
          .toList();
    }
  }

  private static List<String> readMatrixLines(Path file) {
    try (ExecutionContext context = ExecutionContext.create(1)) {
      MethylationMatrix matrix =
          FormatRegistry.readMatrix(InputSource.of(file), _ -> true, context);
      List<String> lines = new ArrayList<>(List.of(String.join(",", matrix.sampleIds())));
      for (int probe = 0; probe < matrix.getProbeCount(); probe++) {
        StringBuilder line = new StringBuilder(matrix.probeIds().get(probe));
        for (float value : matrix.copyRow(probe)) {
          line.append(',').append(value);
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }

  private static void replaceBytes(Path file, String original, String replacement)
      throws IOException {
    String content = Files.readString(file, StandardCharsets.ISO_8859_1);
    assertThat(content).contains(original);
    Files.writeString(file, content.replace(original, replacement), StandardCharsets.ISO_8859_1);
  }

  private static String encodeDouble(double value) {
    return new String(
        ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN).putDouble(value).array(),
        StandardCharsets.ISO_8859_1);
  }

  @Test
  void readsEveryColumnOfRDataFrame() throws IOException {
    Path file = copyFixture("column-types.rds");
    assertThat(readTableLines(file))
        .containsExactly(
            "id,plate,pc.x,pc.y,drawn,big,bmi,tags,site",
            "A,8,1,4,2020-01-31,-5,NA,1,2",
            "B,1,2,5,NA,NA,25.5,NA,2",
            "C,8,3,6,1999-12-01 13:05:09,7,NA,u;v,1");
    assertThat(listCategoricalColumns(file)).containsExactly("plate", "site");
  }

  @Test
  void readsSparseCoefficientsAsTable() throws IOException {
    assertThat(readTableLines(copyFixture("sparse.rds")))
        .containsExactly(
            ",s1",
            "(Intercept),1.5",
            "cg00000001,0",
            "cg00000002,-0.25",
            "cg00000003,0",
            "cg00000004,2");
  }

  @Test
  void exposesScalarsBesideRTableAsMetadata() throws IOException {
    try (TableReader table = openTable(copyFixture("scalars.rds"))) {
      assertThat(table.parseMetadata()).isEqualTo(Map.of("intercept", "1.25"));
      assertThat(table.getHeader()).containsExactly("CpG", "slope");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"types.parquet", "types-int96.parquet"})
  void decodesParquetLogicalTypes(String name) throws IOException {
    Path file = copyFixture(name);
    assertThat(readTableLines(file))
        .containsExactly(
            "id,plate,small,wide,u32,u64,day,drawn,clock,half",
            "A,8,-0.25,-1.5,4294967295,18446744073709551615,2020-01-31,1969-12-01"
                + " 13:05:09,13:05:09,0.5",
            "B,1,NA,12345.678,1,NA,NA,2020-01-31,NA,-2");
    assertThat(listCategoricalColumns(file)).containsExactly("plate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delayed.rds",
        "methyl-set.rds",
        "decimal.parquet",
        "nullable.h5ad",
        "unlimited.h5",
        "unlimited-gzip.h5"
      })
  void readsBetas(String name) throws IOException {
    assertThat(readMatrixLines(copyFixture(name))).isEqualTo(BETAS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unwritten.h5", "unwritten-fixed-array.h5"})
  void readsUnwrittenChunksAsFillValue(String name) throws IOException {
    assertThat(readMatrixLines(copyFixture(name)))
        .startsWith(BETAS.get(0), BETAS.get(1), BETAS.get(2))
        .endsWith("cg00000003,NaN,NaN,NaN", "cg00000004,NaN,NaN,NaN");
  }

  @ParameterizedTest
  @CsvSource({
    "complex-column.rds, \\\"z\\\" \\(complex\\)",
    "delayed-on-disk.rds, Beta.*as\\.matrix",
    "detection.rds, detection p-values",
    "detection.h5, detection p-values",
    "unwritten-zero.h5, never written",
    "sparse.h5ad, sparse matrix",
    "unlimited-columns.h5, extensible second dimension",
    "blosc.h5, blosc",
    "brotli.parquet, Brotli"
  })
  void namesUnsupportedContent(String name, String expectedPattern) throws IOException {
    Path file = copyFixture(name);
    assertThatThrownBy(() -> readMatrixLines(file))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(name)
        .hasMessageFindingMatch(expectedPattern)
        .hasMessageNotContaining("corrupt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"checksum.h5", "checksum.parquet"})
  void verifiesBlockChecksums(String name) throws IOException {
    Path file = copyFixture(name);
    assertThat(readMatrixLines(file)).isEqualTo(BETAS);
    Path corrupt = Files.copy(file, directory.resolve("changed-" + name));
    replaceBytes(corrupt, encodeDouble(0.375), encodeDouble(0.875));
    assertThatThrownBy(() -> readMatrixLines(corrupt))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("corrupt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"betas.csv", "[Content_Types].xml"})
  void verifiesChecksumOfZipEntry(String entryName) throws IOException {
    Path file = directory.resolve("archive");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      out.putNextEntry(new ZipEntry(entryName));
      out.write(String.join("\n", BETAS).getBytes(StandardCharsets.UTF_8));
    }
    replaceBytes(file, "0.375", "0.875");
    assertThatThrownBy(() -> readMatrixLines(file))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Checksum");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\n\n\n<!DOCTYPE html>\n<html lang=\"en\">",
        "\uFEFF<!-- saved from url -->\n<HTML><head>",
        "<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>"
      })
  void detectsWebPageInEveryReader(String content) throws IOException {
    Path file = Files.writeString(directory.resolve("page.csv"), content);
    assertThatThrownBy(() -> readMatrixLines(file)).hasMessageContaining("web page");
    assertThatThrownBy(() -> readTableLines(file)).hasMessageContaining("web page");
    assertThatThrownBy(() -> GenomeReader.readGenome(InputSource.of(file), RunLog.createSilent()))
        .hasMessageContaining("web page");
  }
}
