package org.cpgscore.io.format.rdata;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.matrix.FloatColumn;
import org.cpgscore.io.table.CellText;
import org.jspecify.annotations.Nullable;

/**
 * A value from an R file. It represents data only: functions and calls are parsed as {@link #NULL}.
 */
final class RObject {
  static final RObject NULL = new RObject(new Items(List.of(), List.of()));

  /** R's encoding of a missing integer or logical. */
  static final int NA_INTEGER = Integer.MIN_VALUE;

  /** The content of an object, without its attributes. */
  sealed interface Values {}

  /** A character vector, with {@code "NA"} for missing elements. A symbol has one element. */
  record Strings(List<String> values) implements Values {}

  record Ints(int[] values, boolean logical) implements Values {}

  record Reals(double[] values) implements Values {}

  /** A vector of class integer64, in which {@link Long#MIN_VALUE} is missing. */
  record Longs(long[] values) implements Values {}

  /** A vector whose elements were not decoded. */
  record Unsupported(String typeName) implements Values {}

  /**
   * A numeric vector that is too long for the heap.
   *
   * @param columnFactory returns the column that starts at an element index; null if the values
   *     were skipped
   */
  record Spooled(@Nullable LongFunction<FloatColumn> columnFactory, long length)
      implements Values {}

  /**
   * The elements of a list, a pairlist or an environment.
   *
   * @param tags the element names; empty for a list, whose names are an attribute
   */
  record Items(List<RObject> values, List<String> tags) implements Values {}

  private final Values values;
  private final Map<String, RObject> attributes;

  RObject(Values values) {
    this(values, Map.of());
  }

  private RObject(Values values, Map<String, RObject> attributes) {
    this.values = values;
    this.attributes = attributes;
  }

  /** Returns an object with these values and the elements of {@code pairlist} as attributes. */
  RObject withAttributes(RObject pairlist) {
    RObject stored = new RObject(values, pairlist.getItemsByName());
    return new RObject(stored.decodeValues(), stored.attributes);
  }

  /** Returns the values as the attributes define them. */
  private Values decodeValues() {
    if (values instanceof Reals reals && hasClass("integer64")) {
      return new Longs(
          Arrays.stream(reals.values).mapToLong(Double::doubleToRawLongBits).toArray());
    }
    if (!hasUserMissingValues()) {
      return values;
    }
    RObject codes = getAttribute("na_values");
    if (values instanceof Strings strings) {
      Set<String> missing = Set.copyOf(codes.getStrings());
      return new Strings(
          strings.values.stream().map(text -> missing.contains(text) ? "NA" : text).toList());
    }
    double[] sortedCodes =
        LongStream.range(0, codes.isInMemory() ? codes.getLength() : 0)
            .mapToDouble(codes::getNumber)
            .sorted()
            .toArray();
    double min = getAttribute("na_range").getNumber(0);
    double max = getAttribute("na_range").getNumber(1);
    return isInMemory()
        ? new Reals(
            LongStream.range(0, getLength())
                .mapToDouble(this::getNumber)
                .map(value ->
                    (value >= min && value <= max) || Arrays.binarySearch(sortedCodes, value) >= 0
                        ? Double.NaN
                        : value)
                .toArray())
        : values;
  }

  /** Returns whether this vector declares missing-value codes, as haven does for SPSS files. */
  boolean hasUserMissingValues() {
    return hasAttribute("na_values") || hasAttribute("na_range");
  }

  /** Returns whether this is an atomic vector whose elements are on the heap. */
  boolean isInMemory() {
    return !(values instanceof Items || values instanceof Spooled || values instanceof Unsupported);
  }

  /** Returns whether this is a numeric vector that was skipped because of its length. */
  boolean isSkipped() {
    return values instanceof Spooled spooled && spooled.columnFactory == null;
  }

  /** Returns whether this is a DataFrame of Bioconductor. */
  boolean isS4DataFrame() {
    return hasAttribute("listData") && hasAttribute("nrows");
  }

  /**
   * Returns whether this is {@code length} strings. A NULL slot is a symbol that starts with byte
   * 1.
   */
  boolean isNameVector(int length) {
    return length > 0 && getStrings().size() == length && !getStrings().getFirst().startsWith("\1");
  }

  /** Returns the class or storage type, for messages. */
  String describeType() {
    List<String> classNames = getAttribute("class").getStrings();
    return switch (values) {
      case Unsupported unsupported -> unsupported.typeName;
      case Values _ when !classNames.isEmpty() -> classNames.getFirst();
      case Items _ -> "list";
      default -> "vector of length " + getLength();
    };
  }

  Values getValues() {
    return values;
  }

  /** Returns the attribute or S4 slot {@code name}, or {@link #NULL} if there is none. */
  RObject getAttribute(String name) {
    return attributes.getOrDefault(name, NULL);
  }

  boolean hasAttribute(String name) {
    return attributes.containsKey(name);
  }

  boolean hasClass(String className) {
    return getAttribute("class").getStrings().contains(className);
  }

  long getLength() {
    return switch (values) {
      case Strings strings -> strings.values.size();
      case Ints ints -> ints.values.length;
      case Reals reals -> reals.values.length;
      case Longs longs -> longs.values.length;
      case Unsupported _ -> 0;
      case Spooled spooled -> spooled.length;
      case Items items -> items.values.size();
    };
  }

  /** Returns the elements of a character vector, or an empty list for any other object. */
  List<String> getStrings() {
    return values instanceof Strings strings ? strings.values : List.of();
  }

  List<RObject> getItems() {
    return values instanceof Items items ? items.values : List.of();
  }

  /** Returns the list element at {@code index}, or {@link #NULL} if there is none. */
  RObject getItem(int index) {
    return index < getItems().size() ? getItems().get(index) : NULL;
  }

  /** Returns the name of each list element, or its 1-based index if it is unnamed. */
  List<String> getItemNames() {
    List<String> names =
        values instanceof Items items && !items.tags.isEmpty()
            ? items.tags
            : getAttribute("names").getStrings();
    return IntStream.range(0, getItems().size())
        .mapToObj(i -> i < names.size() && !names.get(i).isEmpty() ? names.get(i) : "" + (i + 1))
        .toList();
  }

  Map<String, RObject> getItemsByName() {
    Map<String, RObject> itemsByName = new LinkedHashMap<>();
    List<String> names = getItemNames();
    for (int i = 0; i < names.size(); i++) {
      itemsByName.putIfAbsent(names.get(i), getItem(i));
    }
    return itemsByName;
  }

  /** Returns the element at {@code index}, or NaN if it is missing, out of range or not numeric. */
  double getNumber(long index) {
    if (index >= getLength()) {
      return Double.NaN;
    }
    return switch (values) {
      case Ints ints ->
          ints.values[(int) index] == NA_INTEGER ? Double.NaN : ints.values[(int) index];
      case Reals reals -> reals.values[(int) index];
      case Longs longs ->
          longs.values[(int) index] == Long.MIN_VALUE
              ? Double.NaN
              : (double) longs.values[(int) index];
      case Spooled(LongFunction<FloatColumn> columnFactory, _) when columnFactory != null ->
          new ColumnarFrame.NumericColumn(columnFactory.apply(index)).getFloat(0);
      default -> Double.NaN;
    };
  }

  /**
   * Returns the element at {@code index} as text: the label of a factor, or a number at full
   * precision.
   */
  String getText(long index) {
    if (values instanceof Strings strings) {
      return CellText.cleanCell(strings.values.get((int) index));
    }
    double number = getNumber(index);
    if (Double.isNaN(number)) {
      return "NA";
    }
    if (values instanceof Longs longs) {
      return Long.toString(longs.values[(int) index]);
    }
    if (attributes.isEmpty()) {
      return formatNumber(number);
    }
    List<String> levels = getAttribute("levels").getStrings();
    if (!levels.isEmpty()) {
      return number >= 1 && number <= levels.size()
          ? CellText.cleanCell(levels.get((int) number - 1))
          : "NA";
    }
    return hasClass("Date") && Math.abs(number) < 1e6
        ? LocalDate.ofEpochDay((long) number).toString()
        : formatNumber(number);
  }

  private String formatNumber(double number) {
    if (values instanceof Ints ints && ints.logical) {
      return number == 0 ? "FALSE" : "TRUE";
    }
    return CellText.formatNumber(number);
  }
}
