package org.cpgscore.runtime;

import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The syntax in which an interface's messages name a {@link Parameter}. */
public enum ParameterStyle {
  /** {@code --min-coverage 0.5} */
  COMMAND_LINE,
  /** {@code `min_coverage = 0.5`} */
  R,
  /** {@code minCoverage(0.5)} */
  JAVA;

  private static final ScopedValue<ParameterStyle> CURRENT = ScopedValue.newInstance();
  private static final Pattern WORD_BOUNDARY = Pattern.compile("-(.)");
  private static final Pattern NUMBER = Pattern.compile("-?[\\d.]+(?:[eE]-?\\d+)?");

  /** Returns the style bound by {@link #callInScope}, or else {@link #JAVA}. */
  public static ParameterStyle getCurrent() {
    return CURRENT.orElse(JAVA);
  }

  /** Calls {@code task} with this style. {@link ParallelExecutor} passes it on to its threads. */
  public <T extends @Nullable Object> T callInScope(Supplier<T> task) {
    return ScopedValue.where(CURRENT, this).call(task::get);
  }

  void runInScope(Runnable task) {
    ScopedValue.where(CURRENT, this).run(task);
  }

  String formatName(Parameter parameter) {
    return switch (this) {
      case COMMAND_LINE -> "--" + parameter.getId();
      case R -> "`" + toRName(parameter) + "`";
      case JAVA -> toJavaName(parameter) + "()";
    };
  }

  String formatAssignment(Parameter parameter, String value) {
    String literal = NUMBER.matcher(value).matches() ? value : '"' + value + '"';
    return switch (this) {
      case COMMAND_LINE -> formatName(parameter) + " " + value;
      case R -> "`" + toRName(parameter) + " = " + literal + "`";
      case JAVA -> toJavaName(parameter) + "(" + literal + ")";
    };
  }

  private static String toRName(Parameter parameter) {
    return parameter.getId().replace('-', '_');
  }

  private static String toJavaName(Parameter parameter) {
    return switch (parameter) {
      case N -> "sampleSize";
      case CASE -> "caseLevel";
      default ->
          WORD_BOUNDARY
              .matcher(parameter.getId())
              .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    };
  }
}
