package org.cpgscore.methods;

import org.cpgscore.runtime.Messages;

/** Signals that one method can derive no weights from a study, although other methods may. */
public final class MethodNotApplicableException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  /** Creates an exception whose formatted message is a clause that states the reason. */
  public MethodNotApplicableException(String format, Object... arguments) {
    super(Messages.format(format, arguments));
  }

  /** Creates an exception for a requirement that the inputs do not satisfy. */
  public MethodNotApplicableException(Requirement unmet) {
    super(unmet.describeRemedy());
  }

  public String getReason() {
    return String.valueOf(getMessage());
  }
}
