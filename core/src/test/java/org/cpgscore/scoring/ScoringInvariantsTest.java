package org.cpgscore.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.stats.Indices;

/** A sample's score from fixed weights depends only on that sample's values. */
class ScoringInvariantsTest {
  private static final Scorer.Options ANY_COVERAGE =
      new Scorer.Options(Optional.empty(), Map.of(), Scorer.Fill.MEAN, 0);

  enum FileStyle {
    TSV("\t", "\n", "", '.', "UTF-8"),
    R_CSV(",", "\n", "\"", '.', "UTF-8"),
    R_TABLE(" ", "\n", "\"", '.', "UTF-8"),
    GERMAN_EXCEL(";", "\r\n", "", ',', "UTF-8"),
    OLD_MAC(",", "\r", "", '.', "UTF-8"),
    UNICODE_TEXT("\t", "\r\n", "", '.', "UTF-16"),
    GZIP("\t", "\n", "", '.', "UTF-8");

    final String delimiter;
    final String newline;
    final String quote;
    final char decimalSeparator;
    final String charset;

    FileStyle(
        String delimiter, String newline, String quote, char decimalSeparator, String charset) {
      this.delimiter = delimiter;
      this.newline = newline;
      this.quote = quote;
      this.decimalSeparator = decimalSeparator;
      this.charset = charset;
    }
  }

  private record Fixture(
      List<String> probes, List<String> samples, double[][] values, Weights weights) {
    static Fixture of(int m, int n, Random random) {
      List<String> probes = IntStream.range(0, m).mapToObj("cg%08d"::formatted).toList();
      double roundingFactor = Math.pow(10, 1 + random.nextInt(17));
      double[][] values = new double[m][n];
      for (int p = 0; p < m; p++) {
        boolean complete = p == 0;
        Arrays.setAll(
            values[p],
            _ ->
                !complete && random.nextInt(20) == 0
                    ? Double.NaN
                    : Math.rint(random.nextDouble() * roundingFactor) / roundingFactor);
      }
      List<String> weightedProbes = new ArrayList<>(probes.subList(0, 1 + random.nextInt(m)));
      weightedProbes.add("cg99999999");
      Weights weights =
          new Weights(
              "w",
              weightedProbes,
              random.doubles(weightedProbes.size(), -2, 2).toArray(),
              random.doubles(weightedProbes.size()).toArray(),
              3,
              Scale.BETA,
              Weights.Transform.NONE,
              Map.of());
      return new Fixture(
          probes, IntStream.range(0, n).mapToObj(s -> "00" + s + "_R01").toList(), values, weights);
    }

    double computeExpectedScore(int sample) {
      double sum = weights.intercept();
      for (int p = 0; p < weights.size(); p++) {
        boolean isMissing = p == weights.size() - 1 || Double.isNaN(values[p][sample]);
        sum += weights.weight()[p] * (isMissing ? weights.mean()[p] : values[p][sample]);
      }
      return sum;
    }

    String formatText(int[] rows, int[] columns, boolean transposed, FileStyle style) {
      int[] lineIndices = transposed ? columns : rows;
      int[] cellIndices = transposed ? rows : columns;
      List<String> header =
          new ArrayList<>(
              style == FileStyle.R_TABLE ? List.of() : List.of(style.quote + style.quote));
      Arrays.stream(cellIndices)
          .forEach(
              i -> header.add(style.quote + (transposed ? probes : samples).get(i) + style.quote));
      StringBuilder text = new StringBuilder(String.join(style.delimiter, header));
      for (int i : lineIndices) {
        text.append(style.newline)
            .append(style.quote)
            .append((transposed ? samples : probes).get(i))
            .append(style.quote);
        for (int j : cellIndices) {
          double value = transposed ? values[j][i] : values[i][j];
          text.append(style.delimiter)
              .append(
                  Double.isNaN(value)
                      ? "NA"
                      : Double.toString(value).replace('.', style.decimalSeparator));
        }
      }
      return text.toString();
    }

    double[] computeScores(
        int[] rows, int[] columns, boolean transposed, FileStyle style, int threads)
        throws IOException {
      Path file = Files.createTempFile("matrix", ".txt");
      try (ExecutionContext context = ExecutionContext.create(threads)) {
        try (OutputStream out =
            style == FileStyle.GZIP
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
          out.write(
              formatText(rows, columns, transposed, style)
                  .getBytes(Charset.forName(style.charset)));
        }
        MethylationMatrix matrix =
            MatrixReader.readMatrix(
                List.of(InputSource.of(file)), Set.copyOf(weights.probes())::contains, context);
        assertThat(matrix.sampleIds()).isEqualTo(Indices.gather(samples, columns));
        return Scorer.computeScores(weights, matrix, ANY_COVERAGE, context).scores();
      } finally {
        Files.delete(file);
      }
    }
  }

  private static void assertInvariants(
      int m, int n, long seed, boolean transposed, FileStyle style, int threads)
      throws IOException {
    Random random = new Random(seed);
    Fixture fixture = Fixture.of(m, n, random);
    double[] baseline =
        fixture.computeScores(Indices.range(m), Indices.range(n), false, FileStyle.TSV, 1);
    assertThat(baseline)
        .containsExactly(
            IntStream.range(0, n).mapToDouble(fixture::computeExpectedScore).toArray(),
            within(1e-5));
    int[] sampleSubset = Arrays.copyOf(Indices.createPermutation(n, random), 1 + random.nextInt(n));
    assertThat(
            fixture.computeScores(
                Indices.createPermutation(m, random), sampleSubset, transposed, style, threads))
        .containsExactly(Indices.gather(baseline, sampleSubset));
  }

  @Property(seed = "1", tries = 400)
  void scoresAreInvariantToLayoutFormatThreadsAndOtherSamples(
      @ForAll @IntRange(min = 1, max = 300) int probes,
      @ForAll @IntRange(min = 1, max = 30) int sampleCount,
      @ForAll long seed,
      @ForAll boolean transposed,
      @ForAll FileStyle style,
      @ForAll @IntRange(min = 1, max = 4) int threads)
      throws IOException {
    assertInvariants(probes, sampleCount, seed, transposed, style, threads);
  }

  @Property(seed = "2", tries = 14)
  void scoresAreInvariantInFilesOfManyChunks(@ForAll boolean transposed, @ForAll FileStyle style)
      throws IOException {
    assertInvariants(9000, 24, style.ordinal(), transposed, style, 3);
  }
}
