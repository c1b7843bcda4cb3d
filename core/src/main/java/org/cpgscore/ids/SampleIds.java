package org.cpgscore.ids;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches sample IDs as strings, allowing for the changes that R and spreadsheets make to them. */
public final class SampleIds {
  private static final Pattern INVALID_R_CHARACTER = Pattern.compile("[^\\p{L}\\p{N}._]");
  private static final Pattern VALID_R_PREFIX = Pattern.compile("\\p{L}|\\.(?!\\d)");
  private static final Pattern INTEGER_ID =
      Pattern.compile("X?(\\d{1,30}(?:\\.0+)?|\\d(?:\\.\\d{1,30})?[eE]\\+\\d\\d?)");
  private static final Pattern ZERO_PADDED_ID = Pattern.compile("X?0\\d+");
  private static final int AMBIGUOUS = -1;

  /**
   * The result of {@link #matchIds}.
   *
   * @param indices the index of each requested ID among the available IDs, or −1
   * @param renamedCount the number of IDs that matched only after R's {@code make.names}
   * @param reformattedCount the number of IDs that matched only as numbers
   */
  public record Match(int[] indices, int renamedCount, int reformattedCount) {
    public int getMatchCount() {
      return (int) Arrays.stream(indices).filter(i -> i >= 0).count();
    }
  }

  private SampleIds() {}

  /**
   * Matches {@code requestedIds} to {@code availableIds} exactly. Two of the remaining IDs match if
   * one is the {@linkplain #toRName R name} of the other and no other remaining ID has that R name.
   * Two IDs that still remain match if they, and no others, are the same integer, such as {@code
   * 007} and {@code 7}, or {@code 100000} and {@code 1e+05}.
   */
  public static Match matchIds(List<String> requestedIds, List<String> availableIds) {
    int[] indices = ProbeIds.matchIds(requestedIds, availableIds);
    boolean[] matched = new boolean[availableIds.size()];
    Arrays.stream(indices).filter(i -> i >= 0).forEach(i -> matched[i] = true);
    Map<String, Integer> requestedByRName =
        indexByRName(requestedIds, IntStream.range(0, indices.length).filter(i -> indices[i] < 0));
    Map<String, Integer> availableByRName =
        indexByRName(availableIds, IntStream.range(0, matched.length).filter(i -> !matched[i]));
    int renamedCount = 0;
    for (Map.Entry<String, Integer> entry : requestedByRName.entrySet()) {
      String name = entry.getKey();
      int requestedIndex = entry.getValue();
      int availableIndex = availableByRName.getOrDefault(name, AMBIGUOUS);
      if (requestedIndex >= 0
          && availableIndex >= 0
          && (name.equals(requestedIds.get(requestedIndex))
              || name.equals(availableIds.get(availableIndex)))) {
        indices[requestedIndex] = availableIndex;
        matched[availableIndex] = true;
        renamedCount++;
      }
    }
    return new Match(
        indices, renamedCount, matchIntegers(requestedIds, availableIds, indices, matched));
  }

  /** Adds the matches of integer IDs to {@code indices}, and returns their number. */
  private static int matchIntegers(
      List<String> requestedIds, List<String> availableIds, int[] indices, boolean[] matched) {
    Map<String, Integer> requested = indexByInteger(requestedIds, i -> indices[i] < 0);
    if (requested.isEmpty()) {
      return 0;
    }
    Map<String, Integer> available = indexByInteger(availableIds, i -> !matched[i]);
    // If both lists have leading zeros and agree on them, then 007 and 7 are different samples.
    boolean zerosAreSignificant =
        IntStream.range(0, indices.length)
            .anyMatch(i -> indices[i] >= 0 && isZeroPadded(requestedIds.get(i)));
    int matchCount = 0;
    for (Map.Entry<String, Integer> entry : requested.entrySet()) {
      int requestedIndex = entry.getValue();
      int availableIndex = available.getOrDefault(entry.getKey(), AMBIGUOUS);
      if (requestedIndex >= 0
          && availableIndex >= 0
          && !(zerosAreSignificant
              && (isZeroPadded(requestedIds.get(requestedIndex))
                  || isZeroPadded(availableIds.get(availableIndex))))) {
        indices[requestedIndex] = availableIndex;
        matchCount++;
      }
    }
    return matchCount;
  }

  private static boolean isZeroPadded(String id) {
    return ZERO_PADDED_ID.matcher(id).matches();
  }

  private static Map<String, Integer> indexByInteger(List<String> ids, IntPredicate isIncluded) {
    Map<String, Integer> indexByValue = new HashMap<>();
    IntStream.range(0, ids.size())
        .filter(isIncluded)
        .forEach(i -> {
          Matcher matcher = INTEGER_ID.matcher(ids.get(i));
          if (matcher.matches()) {
            String value = new BigDecimal(matcher.group(1)).stripTrailingZeros().toPlainString();
            indexByValue.merge(value, i, (_, _) -> AMBIGUOUS);
          }
        });
    return indexByValue;
  }

  /** Returns {@code id} as R's {@code make.names} rewrites it for a data frame's header. */
  public static String toRName(String id) {
    String prefixed = VALID_R_PREFIX.matcher(id).lookingAt() ? id : "X" + id;
    return INVALID_R_CHARACTER.matcher(prefixed).replaceAll(".");
  }

  private static Map<String, Integer> indexByRName(List<String> ids, IntStream indices) {
    Map<String, Integer> indexByName = new HashMap<>();
    indices.forEach(i -> indexByName.merge(toRName(ids.get(i)), i, (_, _) -> AMBIGUOUS));
    return indexByName;
  }
}
