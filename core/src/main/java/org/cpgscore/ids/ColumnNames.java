package org.cpgscore.ids;

import java.util.Locale;
import java.util.regex.Pattern;

/** Classifies the columns of a table of samples by the words in their names. */
public final class ColumnNames {
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  private static final Pattern ID_WORD =
      Pattern.compile(
          "[ie]?ids?|barcode|basename|sentrix|accession|gsm"
              + "|(sample|subject|participant|patient|individual|person|donor)s?(id|name|no)?"
              + "|(study|array|lab)id");

  /** Matches the words that make a name such as {@code mother_id} refer to something else. */
  private static final Pattern OTHER_ENTITY_WORD =
      Pattern.compile("fam|family|mother|father|twin|cotwin|pair|plate|batch|group|well|row|age");

  private static final Pattern COUNTER_NAME =
      Pattern.compile(
          "(?i)[\\W_\\d]*(x|v|unnamed|row.*|line|index|idx|obs|n|no|nr|order)?[\\W_\\d]*");

  private ColumnNames() {}

  /** Returns whether a word of {@code columnName}, in lower case, matches {@code word}. */
  public static boolean containsWord(String columnName, Pattern word) {
    return WORD_BOUNDARY
        .splitAsStream(columnName)
        .anyMatch(part -> word.matcher(part.toLowerCase(Locale.ROOT)).matches());
  }

  /** Returns whether {@code columnName} denotes an ID of the sample or the participant. */
  public static boolean isIdName(String columnName) {
    return containsWord(columnName, ID_WORD) && !containsWord(columnName, OTHER_ENTITY_WORD);
  }

  /** Returns whether {@code columnName} is empty or one that programs give to row numbers. */
  public static boolean isCounterName(String columnName) {
    return COUNTER_NAME.matcher(columnName).matches();
  }

  /** Returns whether {@code values} are the consecutive integers from 0 or from 1. */
  public static boolean isRowSequence(double[] values) {
    for (int row = 1; row < values.length; row++) {
      if (values[row] != values[0] + row) {
        return false;
      }
    }
    return values.length > 0 && (values[0] == 0 || values[0] == 1);
  }
}
