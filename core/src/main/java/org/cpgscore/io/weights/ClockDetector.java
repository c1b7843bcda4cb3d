package org.cpgscore.io.weights;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.data.Weights.Transform;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/**
 * Detects published clocks whose weighted sum is a transformed age. Their files rarely declare it.
 */
final class ClockDetector {
  private record ClockSignature(double intercept, int probeCount) {}

  /** Horvath 2013, its shrunken form, and the skin and blood clock of Horvath 2018. */
  private static final List<ClockSignature> TRANSFORMED_CLOCKS =
      List.of(
          new ClockSignature(0.695507258, 353),
          new ClockSignature(0.886919795, 110),
          new ClockSignature(-0.447119319, 391));

  private static final Pattern NEGATED_TRANSFORM =
      Pattern.compile(
          "(?i)\\b(un-?|non[- ]?|(not|no|without) ([\\w'’]+["
              + " -]){0,3})(transform\\w*|anti\\.?trafo)");

  /** The wording of Horvath's own supplement, the name of his R function, or his name. */
  private static final Pattern HORVATH_TRANSFORM =
      Pattern.compile(
          "(?i)\\b(a|the) transformed version of age|anti\\.?trafo"
              + "|horvath(['’]s)?[ -](age )?transform");

  private static final Pattern OTHER_TRANSFORM =
      Pattern.compile(
          "(?i)[\\w-]*transform\\w* (version )?(of )?(chronological )?age\\b"
              + "|\\bage (was |is )?[\\w-]* ?transform\\w*"
              + "|\\b(log\\w*|ln|sqrt|square root)( of |[ (-]+)(chronological )?age\\b\\)?");

  private ClockDetector() {}

  /**
   * Returns Horvath's transform if the weights match a known clock or {@code notes} name it.
   *
   * @param probeCount the number of non-zero weights
   * @throws InputException if a note mentions a transform of age that may be another one
   */
  static Transform detectTransform(
      String tableName, List<TableNotes.Note> notes, double intercept, int probeCount) {
    // A copy may omit some probes or round the intercept, but is unlikely to do both.
    boolean isKnownClock =
        TRANSFORMED_CLOCKS.stream()
            .anyMatch(clock ->
                Math.abs(clock.intercept - intercept)
                    < (clock.probeCount == probeCount ? 1e-2 : 1e-6));
    if (isKnownClock
        || notes.stream().anyMatch(note -> findAffirmed(HORVATH_TRANSFORM, note).hasMatch())) {
      return Transform.HORVATH;
    }
    for (TableNotes.Note note : notes) {
      Matcher matcher = findAffirmed(OTHER_TRANSFORM, note);
      if (matcher.hasMatch()) {
        throw InputException.of(
            "%s, %s mentions %s, so the weighted sum is not an age in years. Set %s for the sum"
                + " itself, or %s for Horvath's age transform; or add a column \"transform\" with"
                + " that value.",
            tableName,
            note.location(),
            Messages.quote(matcher.group()),
            Parameter.TRANSFORM.withValue(Transform.NONE.id()),
            Parameter.TRANSFORM.withValue(Transform.HORVATH.id()));
      }
    }
    return Transform.NONE;
  }

  /** Searches {@code note} for {@code pattern}, ignoring phrases such as "untransformed". */
  private static Matcher findAffirmed(Pattern pattern, TableNotes.Note note) {
    Matcher matcher = pattern.matcher(NEGATED_TRANSFORM.matcher(note.text()).replaceAll(";"));
    return matcher.find() ? matcher : matcher.reset();
  }
}
