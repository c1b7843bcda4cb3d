package org.cpgscore.runtime;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Signals invalid input data or parameters. The message states the cause and the remedy. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Returns an exception whose message is {@code format} formatted in {@link Locale#ROOT}. */
  public static InputException of(String format, @Nullable Object... arguments) {
    return new InputException(String.format(Locale.ROOT, format, arguments));
  }
}
