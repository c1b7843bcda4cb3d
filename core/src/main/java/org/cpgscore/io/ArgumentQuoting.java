package org.cpgscore.io;

import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.ParameterStyle;

/** Quotes values that a message suggests as arguments, in the syntax of the calling interface. */
public final class ArgumentQuoting {
  private ArgumentQuoting() {}

  /**
   * Returns {@code value}, untruncated, as one shell word on the command line and in double quotes
   * in other interfaces.
   */
  public static String quoteArgument(String value) {
    if (ParameterStyle.getCurrent() != ParameterStyle.COMMAND_LINE) {
      return '"' + value + '"';
    }
    return value.matches("[\\w.:=/-]+") ? value : "'" + value.replace("'", "'\\''") + "'";
  }

  /** Returns {@link Parameter#withValue} for a {@code value} that may contain shell syntax. */
  public static String formatAssignment(Parameter parameter, String value) {
    boolean isCommandLine = ParameterStyle.getCurrent() == ParameterStyle.COMMAND_LINE;
    return parameter.withValue(isCommandLine ? quoteArgument(value) : value);
  }
}
