package org.cpgscore.cohort;

import java.util.List;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * The user's declarations of how phenotype columns are coded.
 *
 * @param naValues values that are missing in every column, in addition to the detected ones
 * @param categorical columns that are categorical even if their values are numbers
 * @param numeric columns that are numeric even if they look like codes or are R factors
 */
public record ColumnCoding(List<String> naValues, List<String> categorical, List<String> numeric) {
  public static final ColumnCoding NONE = new ColumnCoding(List.of(), List.of(), List.of());

  public ColumnCoding {
    for (String column : categorical) {
      if (numeric.contains(column)) {
        throw InputException.of(
            "Column %s is in both %s and %s. Remove it from one.",
            Messages.quote(column), Parameter.CATEGORICAL, Parameter.NUMERIC);
      }
    }
  }
}
