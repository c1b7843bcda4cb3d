package org.cpgscore.io.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.format.FileFormat;
import org.cpgscore.io.format.binary.CpgmFormat;
import org.cpgscore.io.format.binary.Hdf5Format;
import org.cpgscore.io.format.binary.ParquetFormat;
import org.cpgscore.io.format.rdata.RDataFormat;
import org.cpgscore.io.format.text.DelimitedTextFormat;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatRegistryTest {
  private static final String MATRIX_TEXT =
      "probe\tS1\tS2\ncg00000029\t0.25\t0.5\ncg00000108\t0.75\tNA\n";
  private static final String HDF5_SIGNATURE = "\u0089HDF\r\n\u001a\n";

  @TempDir Path directory;

  private InputSource writeFile(String name, String content) throws IOException {
    return InputSource.of(
        Files.writeString(directory.resolve(name), content, StandardCharsets.ISO_8859_1));
  }

  private FileFormat detectFormat(String content) throws IOException {
    return FormatRegistry.detectFormat(writeFile("input.txt", content));
  }

  @Test
  void detectsFormatBySignatureRegardlessOfExtension() throws IOException {
    assertThat(detectFormat("CPGM\1\0\0\0")).isInstanceOf(CpgmFormat.class);
    assertThat(detectFormat("X\n\0\0\0\3")).isInstanceOf(RDataFormat.class);
    assertThat(detectFormat("RDX3\nX\n")).isInstanceOf(RDataFormat.class);
    assertThat(detectFormat("PAR1\25\4")).isInstanceOf(ParquetFormat.class);
    assertThat(detectFormat(HDF5_SIGNATURE)).isInstanceOf(Hdf5Format.class);
  }

  @Test
  void detectsTextThatResemblesASignature() throws IOException {
    for (String text : List.of("CPGM\tS1\tS2\n", "PAR1\tS1\n", "X\nS1\nS2\n", "")) {
      assertThat(detectFormat(text)).as(text).isInstanceOf(DelimitedTextFormat.class);
    }
  }

  @Test
  void readsCompressedTextAsTableAndAsMatrix() throws IOException {
    Path file = directory.resolve("betas.rds");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(MATRIX_TEXT.getBytes(StandardCharsets.UTF_8));
    }
    try (TableReader table = FormatRegistry.openTable(InputSource.of(file));
        ExecutionContext context = ExecutionContext.create(1)) {
      assertThat(table.getHeader()).containsExactly("probe", "S1", "S2");
      MethylationMatrix matrix =
          FormatRegistry.readMatrix(InputSource.of(file), _ -> true, context);
      assertThat(matrix.probeIds()).containsExactly("cg00000029", "cg00000108");
      assertThat(matrix.copyRow(1)).containsExactly(0.75f, Float.NaN);
    }
  }

  @Test
  void rejectsMatrixOnlyFormatAsTable() throws IOException {
    InputSource source = writeFile("pheno.h5", HDF5_SIGNATURE);
    assertThatThrownBy(() -> FormatRegistry.openTable(source))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("pheno.h5", "HDF5");
  }

  @Test
  void rejectsDirectory() {
    InputSource source = new InputSource(directory, Optional.empty());
    assertThatThrownBy(() -> FormatRegistry.openTable(source))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(directory.toString(), "directory");
  }
}
