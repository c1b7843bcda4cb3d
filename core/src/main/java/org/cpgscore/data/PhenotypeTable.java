package org.cpgscore.data;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table with one row per sample. Its ID column is determined when it is joined to the samples.
 */
public record PhenotypeTable(String source, List<Column> columns) {

  /**
   * A named column.
   *
   * @param declaredCategorical whether the file declares it categorical, as R does for a factor
   */
  public record Column(String name, List<Cell> cells, boolean declaredCategorical) {
    public List<String> getTexts() {
      return cells.stream().map(Cell::text).toList();
    }
  }

  /**
   * A cell's original text and its numeric value.
   *
   * @param missing whether the text is empty or a recognised missing-value token
   * @param number NaN if the cell is missing or is not a number
   * @param parseError the reason that {@code text} is not numeric, as a predicate such as "is not a
   *     number"; null if it is numeric
   */
  public record Cell(
      String text, boolean missing, double number, @Nullable String parseError, long line) {

    private static final Pattern ZERO_DECIMALS = Pattern.compile("-?\\d+[.,]0+");

    /** The cell of a sample that has no row in the table. */
    public static final Cell ABSENT = new Cell("", true, Double.NaN, null, 0);

    /** Returns the text as the label of a level, in which 1.0 and 1 are the same. */
    public String getLabel() {
      return number == (long) number && ZERO_DECIMALS.matcher(text).matches()
          ? Long.toString((long) number)
          : text;
    }
  }
}
