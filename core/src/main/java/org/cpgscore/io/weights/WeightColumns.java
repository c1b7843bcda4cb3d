package org.cpgscore.io.weights;

import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;

/**
 * The column indices of a weight table; −1 for an absent column.
 *
 * @param isRatio whether the weight column holds odds or hazard ratios
 * @param isTentative whether neither the user nor a standard name identified the weight column
 */
record WeightColumns(
    int probe, int weight, int mean, int sd, boolean isRatio, boolean isTentative) {
  private static final Pattern RATIO_NAME =
      Pattern.compile(
          "(a|adj|adjusted)?(or|hr|rr|(odds|hazards?|risk)ratios?|relativerisk)|exp(coef|beta|b)");

  /** Normalised names of statistics and annotations that have no {@link ColumnRole}. */
  private static final Pattern OTHER_NAME =
      Pattern.compile(
          ".*(pval|qval|fdr|bonferroni|holm|position|mapinfo).*|(adj|adjusted)p|padj.*|q|rank|index"
              + "|order|row|end|sd|var|variance|median|count|freq|frequency|f|fstat.*|chisq.*|r2"
              + "|(pos|start|bp)(hg|grch|b)\\d+|.*(entrez|geneid).*");

  private static final int MIN_CHECKED_VALUES = 5;
  private static final double MIN_POSITION = 1000;
  private static final double MIN_P_VALUE_RANGE = 1e4;

  static WeightColumns resolveColumns(TableReader table, Map<ColumnRole, String> specifiedNames) {
    ColumnResolver resolver = new ColumnResolver(table, specifiedNames);
    int probe = resolver.findProbeColumn();
    boolean isImplicit = table.getHeader().size() == 2 && !resolver.hasColumn(ColumnRole.WEIGHT);
    int weight = isImplicit ? 1 - probe : resolver.findRequiredColumn(ColumnRole.WEIGHT);
    String name = table.getHeader().get(weight);
    boolean isRatio = RATIO_NAME.matcher(CellText.normaliseName(name)).matches();
    if (isImplicit && !isRatio && namesOtherQuantity(name)) {
      throw resolver.createMissingColumnError("weight column", ColumnRole.WEIGHT);
    }
    int mean = resolver.findOptionalColumn(ColumnRole.MEAN);
    // Without means beside it, "sd" may be the uncertainty of the weight.
    int sd = mean < 0 ? -1 : resolver.findColumnByPattern("sd");
    boolean isTentative =
        !isRatio
            && !resolver.isUserSpecified(ColumnRole.WEIGHT)
            && !ColumnRole.WEIGHT.matchesName(name);
    return new WeightColumns(probe, weight, mean == weight ? -1 : mean, sd, isRatio, isTentative);
  }

  private static boolean namesOtherQuantity(String name) {
    return OTHER_NAME.matcher(CellText.normaliseName(name)).matches()
        || Stream.of(ColumnRole.values())
            .filter(role -> role != ColumnRole.EFFECT && role != ColumnRole.WEIGHT)
            .anyMatch(role -> role.matchesName(name) || role.matchesAmbiguousName(name));
  }

  /** Rejects a tentative weight column whose {@code values} are typical of another quantity. */
  void requirePlausibleWeights(TableReader table, double[] values) {
    if (!isTentative || values.length < MIN_CHECKED_VALUES) {
      return;
    }
    double[] sorted = Arrays.stream(values).sorted().toArray();
    double min = sorted[0];
    double median = sorted[sorted.length / 2];
    double max = sorted[sorted.length - 1];
    boolean areIntegers = Arrays.stream(values).allMatch(value -> value == Math.rint(value));
    String quantity;
    if (min < 0) {
      return;
    } else if (areIntegers && median >= MIN_POSITION) {
      quantity = "positions";
    } else if (IntStream.range(0, sorted.length).allMatch(i -> sorted[i] == min + i)) {
      quantity = "row numbers";
    } else if (min > 0 && max <= 1 && max / min >= MIN_P_VALUE_RANGE) {
      quantity = "p-values";
    } else if (min > 0 && min < 1 && max > 1 && Math.abs(Math.log(median)) < Math.log(1.5)) {
      quantity = "odds or hazard ratios";
    } else {
      return;
    }
    String name = table.getHeader().get(weight);
    throw InputException.of(
        "%s, column %s: the values range from %s to %s, like %s, and not like weights. If they are"
            + " weights, name the column \"weight\" or set %s. Ratios need the name \"OR\" or"
            + " \"HR\".",
        table.getName(),
        name.isEmpty() ? weight + 1 : Messages.quote(name),
        CellText.formatNumber(min),
        CellText.formatNumber(max),
        quantity,
        ColumnRole.WEIGHT.formatAssignment());
  }
}
