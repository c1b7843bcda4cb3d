package org.cpgscore.ids;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Parses and matches Illumina probe IDs. IDs of any other form are matched exactly. */
public final class ProbeIds {
  private static final int CG_ID_LENGTH = 10;
  private static final Pattern OTHER_PROBE_ID =
      Pattern.compile("cg\\d+|ch\\.\\w+\\.\\d+\\w*|rs\\d+(_\\w+)?|nv-\\S+");
  private static final Pattern DESIGN_SUFFIX = Pattern.compile("_[TB][CO][12]\\d+$");

  private ProbeIds() {}

  /** Returns whether {@code id} has the syntax of an Illumina probe ID. */
  public static boolean isProbeId(String id) {
    return isCgId(id) || OTHER_PROBE_ID.matcher(id).matches();
  }

  /**
   * Returns {@code id} without the design suffix of EPIC v2 and MSA ({@code cg00000029_TC21}) or
   * the suffix that R appends to a duplicate ({@code cg00000029.1}).
   */
  public static String toBaseId(String id) {
    if (isCgId(id)) {
      return id.startsWith("cg")
          ? id.substring(0, CG_ID_LENGTH)
          : "cg" + id.substring(2, CG_ID_LENGTH);
    }
    return id.indexOf('_') > 0 && isProbeId(id) ? DESIGN_SUFFIX.matcher(id).replaceFirst("") : id;
  }

  /** Returns the first index in {@code availableIds} of each of {@code requestedIds}, or −1. */
  public static int[] matchIds(List<String> requestedIds, List<String> availableIds) {
    IdIndex index = buildIndex(availableIds);
    int[] matches = new int[requestedIds.size()];
    for (int i = 0; i < matches.length; i++) {
      matches[i] = index.get(requestedIds.get(i));
    }
    return matches;
  }

  /** Returns a constant-time test of whether {@code ids} contains an ID. */
  public static Predicate<String> createMembershipTest(List<String> ids) {
    IdIndex index = buildIndex(ids);
    return id -> index.get(id) >= 0;
  }

  /** Maps each ID to the index of its first occurrence in {@code ids}. */
  private static IdIndex buildIndex(List<String> ids) {
    IdIndex index = new IdIndex(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      index.putIfAbsent(ids.get(i), i);
    }
    return index;
  }

  /**
   * Returns the indices that sort the distinct {@code ids}: {@code cg} probes by number, then all
   * others lexicographically.
   */
  public static int[] sortIndices(List<String> ids) {
    long[] keys = new long[ids.size()];
    Arrays.setAll(keys, i -> (long) parseCgNumber(ids.get(i)) << Integer.SIZE | i);
    Arrays.sort(keys);
    IntStream nonCgIndices =
        Arrays.stream(keys)
            .takeWhile(key -> key < 0)
            .mapToObj(key -> (int) key)
            .sorted(Comparator.comparing(ids::get))
            .mapToInt(i -> i);
    return IntStream.concat(
            Arrays.stream(keys).filter(key -> key >= 0).mapToInt(key -> (int) key), nonCgIndices)
        .toArray();
  }

  /** Returns the number in {@code id} if it is exactly {@code cg} plus eight digits, or else −1. */
  static int parseCgNumber(String id) {
    boolean canonical = id.length() == CG_ID_LENGTH && id.charAt(0) == 'c' && id.charAt(1) == 'g';
    return canonical ? parseDigits(id) : -1;
  }

  private static int parseDigits(String id) {
    int number = 0;
    for (int i = 2; i < CG_ID_LENGTH; i++) {
      int digit = id.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  /** Accepts {@code cg} in either case, eight digits and an optional suffix. */
  private static boolean isCgId(String id) {
    if (id.length() < CG_ID_LENGTH || (id.charAt(0) | ' ') != 'c' || (id.charAt(1) | ' ') != 'g') {
      return false;
    }
    if (parseDigits(id) < 0) {
      return false;
    }
    return id.length() == CG_ID_LENGTH
        || id.charAt(CG_ID_LENGTH) == '_'
        || id.charAt(CG_ID_LENGTH) == '.';
  }
}
