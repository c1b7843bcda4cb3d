package org.cpgscore.cli.support;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalDouble;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.methods.MethodName;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;

/** Parses and validates option values. */
public final class OptionConverters {

  private OptionConverters() {}

  public static void registerConverters(CommandLine commandLine) {

    commandLine.registerConverter(Path.class, InputSource::expandHomeDirectory);
    commandLine.registerConverter(
        ColumnRole.class,
        id ->
            ColumnRole.fromId(id)
                .orElseThrow(
                    () -> createUnknownValueError("column", id, ColumnRole.listIds().toArray())));
    commandLine.registerConverter(
        MethodName.class,
        id ->
            MethodName.named(id.strip())
                .orElseThrow(() ->
                    createUnknownValueError(
                        "method",
                        id,
                        Arrays.stream(MethodName.values()).map(MethodName::id).toArray())));
  }

  private static InputException createUnknownValueError(
      String kind, String id, Object[] validValues) {
    return InputException.of(
        "%s is not a %s. Valid values are %s.",
        Messages.quote(id), kind, Arrays.toString(validValues).replaceAll("[\\[\\]]", ""));
  }

  /** Returns {@code option}, such as {@code --min-r}, as the calling interface spells it. */
  public static String formatOptionName(String option) {
    return Arrays.stream(Parameter.values())
        .filter(parameter -> option.equals("--" + parameter.getId()))
        .findFirst()
        .map(Parameter::toString)
        .orElse(option);
  }

  /** Returns {@code value}, or throws an {@link InputException} if it is outside [min, max]. */
  public static double requireInRange(String option, double value, double min, double max) {
    if (!(value >= min && value <= max)) {
      throw InputException.of(
          "%s must be from %s to %s, not %s.",
          formatOptionName(option), formatNumber(min), formatNumber(max), formatNumber(value));
    }
    return value;
  }

  public static int requireInRange(String option, int value, double min, double max) {
    return (int) requireInRange(option, (double) value, min, max);
  }

  /** Like {@code requireInRange}, but returns empty if {@code value} is null. */
  public static OptionalDouble requireInRangeIfPresent(
      String option, @Nullable Double value, double min, double max) {
    return value == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(requireInRange(option, value, min, max));
  }

  /** Returns {@code value}, or throws an {@link InputException} if it is below {@code min}. */
  public static int requireAtLeast(String option, int value, int min) {
    if (value < min) {
      throw InputException.of(
          "%s must be at least %d, not %d.", formatOptionName(option), min, value);
    }
    return value;
  }

  private static String formatNumber(double value) {
    return value == (long) value ? Long.toString((long) value) : Double.toString(value);
  }

  private static CommandLine.TypeConversionException createSizeError(String text, String examples) {
    return new CommandLine.TypeConversionException(
        Messages.quote(text) + " is not a size such as " + examples);
  }

  /** Parses {@code 4g} or {@code 500m} as bytes. */
  static final class ByteCount implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return SizeParser.parseBytes(text).orElseThrow(() -> createSizeError(text, "4g or 500m"));
    }
  }

  /** Parses {@code 2000}, {@code 20kb} or {@code 1Mb} as base pairs. */
  public static final class BasePairs implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return SizeParser.parseBasePairs(text)
          .orElseThrow(() -> createSizeError(text, "2000, 20kb or 1Mb"));
    }
  }
}
