package org.cpgscore.qc;

import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.ids.SampleIds;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.RandomStreams;
import org.cpgscore.stats.Indices;
import org.cpgscore.stats.Statistics;

/**
 * A sketch of the samples of an EWAS that detects them in another matrix, and contains no IDs.
 *
 * <p>At a few probes, each sample's rank is mapped to a point on the unit circle. A bit is the sign
 * of a sum of such points over all samples, so it depends on the ranks and not on the sample order,
 * file format or scale. There are two kinds of bits. For {@code keyedBits}, each point is first
 * rotated by an angle derived from the sample ID: shared samples then add the same terms to the
 * sums of both cohorts, while different samples with the same IDs do not. For {@code unkeyedBits},
 * the points of three probes are multiplied, which requires nearly the same samples but no IDs.
 *
 * <p>Testing a guessed ID requires that sample's methylation, and there are so few bits that one
 * sample among hundreds then shifts the test statistic by little more than its standard error.
 */
public record CohortFingerprint(
    int sampleCount, List<String> probeIds, BitSet keyedBits, BitSet unkeyedBits) {
  private static final String METADATA_KEY = "fingerprint";

  /** Matches the probe IDs that the stored format can represent. */
  private static final Pattern STORABLE_ID = Pattern.compile("[\\w.-]+");

  private static final Pattern VERSION_1 =
      Pattern.compile("v1:([1-9]\\d{0,7}):([\\w./-]+):([\\w-]*):([\\w-]*)");
  private static final int MIN_PROBE_COUNT = 24;
  private static final int MAX_PROBE_COUNT = 64;
  private static final int MAX_CANDIDATE_COUNT = 640;
  private static final int MAX_SCANNED_PROBE_COUNT = 2000;
  private static final int KEYED_BITS_PER_SAMPLE = 2;
  private static final int MIN_KEYED_BIT_COUNT = 192;
  private static final int MAX_KEYED_BIT_COUNT = 16_384;
  private static final int UNKEYED_BIT_COUNT = 192;

  /** Disjoint cohorts exceed this z statistic once in three million comparisons. */
  private static final double Z_THRESHOLD = 5;

  /**
   * The agreement that different samples with the same IDs can reach when both cohorts are sorted
   * by tissue, sex or ancestry.
   */
  private static final double MAX_CONFOUNDED_AGREEMENT = 0.04;

  /** The agreement above which two cohorts have nearly the same samples. */
  private static final double HIGH_AGREEMENT = 0.75;

  /** The result of comparing a fingerprint with a matrix. */
  public enum MatchResult {
    SHARED,
    DISTINCT,
    /** The matrix has too few of the fingerprint's probes. */
    UNKNOWN
  }

  /** Returns the fingerprint of {@code matrix}, or empty if it has no informative probe. */
  public static Optional<CohortFingerprint> computeFingerprint(MethylationMatrix matrix) {
    List<String> ids = matrix.probeIds();
    double[] hashes = ids.stream().mapToDouble(id -> RandomStreams.deriveSeed(0, id, 0)).toArray();
    int[] candidates =
        Arrays.stream(Indices.argsort(hashes))
            .limit(MAX_SCANNED_PROBE_COUNT)
            .filter(row ->
                STORABLE_ID.matcher(ids.get(row)).matches() && isInformative(matrix.copyRow(row)))
            .limit(MAX_CANDIDATE_COUNT)
            .toArray();
    if (candidates.length == 0) {
      return Optional.empty();
    }
    int probeCount =
        Math.clamp(
            candidates.length / (MAX_CANDIDATE_COUNT / MAX_PROBE_COUNT),
            MIN_PROBE_COUNT,
            MAX_PROBE_COUNT);
    int[] rows =
        Arrays.stream(Indices.argsort(sumSquaredCorrelations(matrix.selectProbes(candidates))))
            .limit(probeCount)
            .map(candidate -> candidates[candidate])
            .toArray();
    RankEmbedding embedding = new RankEmbedding(matrix, rows);
    int sampleCount = matrix.getSampleCount();
    return Optional.of(
        new CohortFingerprint(
            sampleCount,
            Indices.gather(ids, rows),
            embedding.computeKeyedBits(getKeyedBitCount(sampleCount)),
            embedding.computeUnkeyedBits()));
  }

  /**
   * Returns each probe's sum of squared correlations with the other probes. A small sum indicates
   * little dependence on cell composition, batch and tissue, so the ranks are robust to adjustment
   * for those and are uncorrelated between disjoint cohorts.
   */
  private static double[] sumSquaredCorrelations(MethylationMatrix matrix) {
    int n = matrix.getSampleCount();
    float[][] rows = new float[matrix.getProbeCount()][];
    double[] sums = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = matrix.copyRow(i);
      VectorKernels.Summary summary = VectorKernels.summariseRow(rows[i], n);
      VectorKernels.centreAndScale(
          rows[i], 0, n, (float) summary.mean(), (float) (1 / Math.sqrt(summary.sumOfSquares())));
      for (int j = 0; j < i; j++) {
        double r = VectorKernels.dot(rows[i], 0, rows[j], 0, n);
        sums[i] += r * r;
        sums[j] += r * r;
      }
    }
    return sums;
  }

  /** Returns whether {@code row} varies and more than half of its values are observed. */
  private static boolean isInformative(float[] row) {
    VectorKernels.Summary summary = VectorKernels.summariseRow(row, row.length);
    return summary.sumOfSquares() > 0 && 2 * summary.count() > row.length;
  }

  private static int getKeyedBitCount(int sampleCount) {
    return Math.clamp(
        (long) KEYED_BITS_PER_SAMPLE * sampleCount, MIN_KEYED_BIT_COUNT, MAX_KEYED_BIT_COUNT);
  }

  /**
   * Returns the fingerprints in the {@code #key=value} lines of {@code stats}, one per cohort.
   *
   * @throws InputException if a fingerprint line is malformed
   */
  public static List<CohortFingerprint> parseFingerprints(SummaryStatistics stats) {
    return stats.metadata().entrySet().stream()
        .filter(entry -> entry.getKey().matches(METADATA_KEY + "\\d+"))
        .map(entry -> parseFingerprint(entry.getKey(), entry.getValue(), stats.source()))
        .toList();
  }

  /** Parses the {@code value} of the metadata line {@code key} in the file {@code source}. */
  static CohortFingerprint parseFingerprint(String key, String value, String source) {
    Matcher fields = VERSION_1.matcher(value.strip());
    if (!fields.matches()
        || fields.group(3).length() % 4 == 1
        || fields.group(4).length() % 4 == 1) {
      throw InputException.of(
          "%s: the #%s line is corrupt or was written by a later release of cpgscore. Upgrade"
              + " cpgscore, or delete the line to skip the fingerprint check for sample overlap.",
          source, key);
    }
    return new CohortFingerprint(
        Integer.parseInt(fields.group(1)),
        List.of(fields.group(2).split("/", -1)),
        BitSet.valueOf(Base64.getUrlDecoder().decode(fields.group(3))),
        BitSet.valueOf(Base64.getUrlDecoder().decode(fields.group(4))));
  }

  /**
   * Returns the keys and values of the {@code #key=value} lines that store {@code fingerprints}.
   */
  public static Map<String, String> toMetadata(List<CohortFingerprint> fingerprints) {
    Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
    Map<String, String> metadata = new LinkedHashMap<>();
    for (CohortFingerprint fingerprint : fingerprints) {
      metadata.put(
          METADATA_KEY + (metadata.size() + 1),
          String.join(
              ":",
              "v1",
              Integer.toString(fingerprint.sampleCount),
              String.join("/", fingerprint.probeIds),
              encoder.encodeToString(fingerprint.keyedBits.toByteArray()),
              encoder.encodeToString(fingerprint.unkeyedBits.toByteArray())));
    }
    return metadata;
  }

  /** Tests whether {@code matrix} contains a substantial fraction of the fingerprinted samples. */
  public MatchResult compareWith(MethylationMatrix matrix) {
    int[] rows = ProbeIds.matchIds(probeIds, matrix.probeIds());
    RankEmbedding embedding = new RankEmbedding(matrix, rows);
    int keyedBitCount = getKeyedBitCount(sampleCount);
    int[] keyedIndices = Indices.filter(keyedBitCount, bit -> rows[bit % rows.length] >= 0);
    int[] unkeyedIndices =
        Indices.filter(
            UNKEYED_BIT_COUNT,
            bit -> Arrays.stream(embedding.getProbeTriple(bit)).allMatch(p -> rows[p] >= 0));
    double sizeRatio = (double) sampleCount / matrix.getSampleCount();
    double keyedThreshold =
        Z_THRESHOLD / Math.sqrt(keyedIndices.length)
            + MAX_CONFOUNDED_AGREEMENT * Math.sqrt(Math.min(sizeRatio, 1 / sizeRatio));
    double unkeyedThreshold =
        Math.max(HIGH_AGREEMENT, Z_THRESHOLD / Math.sqrt(unkeyedIndices.length));
    if (computeAgreement(keyedBits, embedding.computeKeyedBits(keyedBitCount), keyedIndices)
            > keyedThreshold
        || computeAgreement(unkeyedBits, embedding.computeUnkeyedBits(), unkeyedIndices)
            > unkeyedThreshold) {
      return MatchResult.SHARED;
    }
    return keyedThreshold < HIGH_AGREEMENT ? MatchResult.DISTINCT : MatchResult.UNKNOWN;
  }

  /** Returns the fraction of the specified bits that are equal minus the fraction that differ. */
  private static double computeAgreement(BitSet first, BitSet second, int[] bitIndices) {
    return Arrays.stream(bitIndices)
        .map(bit -> first.get(bit) == second.get(bit) ? 1 : -1)
        .average()
        .orElse(0);
  }

  /** The mean-centred point of each probe and sample; 0 if the value or the probe is missing. */
  private static final class RankEmbedding {
    private final List<String> sampleIds;
    private final double[][] x;
    private final double[][] y;

    /** Embeds the specified rows of {@code matrix}; a negative index denotes a missing probe. */
    RankEmbedding(MethylationMatrix matrix, int[] rows) {
      sampleIds = matrix.sampleIds();
      x = new double[rows.length][sampleIds.size()];
      y = new double[rows.length][sampleIds.size()];
      for (int p = 0; p < rows.length; p++) {
        if (rows[p] >= 0) {
          embedRow(matrix.copyRow(rows[p]), x[p], y[p]);
        }
      }
    }

    private static void embedRow(float[] row, double[] x, double[] y) {
      int[] observed = Indices.filter(row.length, i -> !Float.isNaN(row[i]));
      double[] angles =
          Statistics.computeRanks(Arrays.stream(observed).mapToDouble(i -> row[i]).toArray());
      Arrays.setAll(angles, i -> 2 * Math.PI * (angles[i] - 0.5) / angles.length);
      double[] cosines = Arrays.stream(angles).map(StrictMath::cos).toArray();
      double[] sines = Arrays.stream(angles).map(StrictMath::sin).toArray();
      double meanCosine = Statistics.mean(cosines);
      double meanSine = Statistics.mean(sines);
      for (int i = 0; i < observed.length; i++) {
        x[observed[i]] = cosines[i] - meanCosine;
        y[observed[i]] = sines[i] - meanSine;
      }
    }

    BitSet computeKeyedBits(int bitCount) {
      double[] sums = new double[bitCount];
      // By probe, the x coordinate after a rotation by each multiple of 90 degrees.
      double[][] rotated = new double[x.length][4];
      for (int sample = 0; sample < sampleIds.size(); sample++) {
        for (int p = 0; p < x.length; p++) {
          rotated[p][0] = x[p][sample];
          rotated[p][1] = y[p][sample];
          rotated[p][2] = -x[p][sample];
          rotated[p][3] = -y[p][sample];
        }
        SplittableRandom rotations =
            RandomStreams.createStream(0, SampleIds.toRName(sampleIds.get(sample)), 0);
        for (int bit = 0; bit < bitCount; bit++) {
          sums[bit] += rotated[bit % x.length][(int) (rotations.nextLong() & 3)];
        }
      }
      return toSignBits(sums);
    }

    /** Returns the indices of the three probes that determine the unkeyed {@code bit}. */
    int[] getProbeTriple(int bit) {
      int stride = 1 + bit / x.length;
      return new int[] {
        bit % x.length, (bit + stride) % x.length, (bit + 3 * stride + 4) % x.length
      };
    }

    BitSet computeUnkeyedBits() {
      double[] sums = new double[UNKEYED_BIT_COUNT];
      for (int bit = 0; bit < sums.length; bit++) {
        int[] triple = getProbeTriple(bit);
        for (int i = 0; i < sampleIds.size(); i++) {
          double real = x[triple[0]][i] * x[triple[1]][i] - y[triple[0]][i] * y[triple[1]][i];
          double imaginary = x[triple[0]][i] * y[triple[1]][i] + y[triple[0]][i] * x[triple[1]][i];
          sums[bit] += real * x[triple[2]][i] - imaginary * y[triple[2]][i];
        }
      }
      return toSignBits(sums);
    }

    private static BitSet toSignBits(double[] sums) {
      BitSet bits = new BitSet();
      Arrays.stream(Indices.filter(sums.length, bit -> sums[bit] > 0)).forEach(bits::set);
      return bits;
    }
  }
}
