package org.cpgscore.outcome;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.cpgscore.cohort.Levels;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;

/** The levels of a trait that denote cases and controls. Samples with other levels are excluded. */
record CaseDefinition(List<String> caseLevels, List<String> controlLevels) {
  private static final int MAX_LISTED_LEVELS = 10;
  private static final Set<String> CASE_LABELS =
      Set.of("case", "cases", "yes", "y", "true", "t", "+", "pos", "positive");
  private static final Set<String> CONTROL_LABELS =
      Set.of("control", "controls", "ctrl", "no", "n", "false", "healthy", "normal", "never");

  /** Resolves the levels that {@code columns} names, or else infers them from {@code levels}. */
  static CaseDefinition resolveDefinition(OutcomeColumns columns, List<String> levels) {
    String trait = columns.trait();
    List<String> cases =
        columns
            .caseLevel()
            .map(argument -> Levels.resolveLevels(argument, levels, trait, Parameter.CASE))
            .orElseGet(() -> List.of(inferCaseLevel(trait, levels)));
    if (columns.controlLevel().isEmpty()) {
      List<String> others = levels.stream().filter(level -> !cases.contains(level)).toList();
      rejectDoubtfulControls(trait, cases, others);
      return new CaseDefinition(cases, others);
    }
    List<String> controls =
        Levels.resolveLevels(columns.controlLevel().get(), levels, trait, Parameter.CONTROL);
    for (String control : controls) {
      if (cases.contains(control)) {
        throw InputException.of(
            "Level %s is in both %s and %s. Remove it from one.",
            Messages.quote(control), Parameter.CASE, Parameter.CONTROL);
      }
    }
    return new CaseDefinition(cases, controls);
  }

  boolean includesLevel(String level) {
    return caseLevels.contains(level) || controlLevels.contains(level);
  }

  private static String inferCaseLevel(String trait, List<String> levels) {
    if (levels.size() == 2
        && levels.stream().allMatch(level -> level.matches("-?\\d+(\\.\\d+)?"))) {
      return levels.get(
          Double.parseDouble(levels.get(0)) > Double.parseDouble(levels.get(1)) ? 0 : 1);
    }
    for (int i = 0; i < 2 && levels.size() == 2; i++) {
      if (CASE_LABELS.contains(levels.get(i).toLowerCase(Locale.ROOT))
          || CONTROL_LABELS.contains(levels.get(1 - i).toLowerCase(Locale.ROOT))) {
        return levels.get(i);
      }
    }
    throw InputException.of(
        "Trait %s has the levels %s. Set %s to the levels that identify cases or, if the values are"
            + " measurements, add the column to %s.",
        Messages.quote(trait),
        Messages.formatList(levels, MAX_LISTED_LEVELS),
        Parameter.CASE,
        Parameter.NUMERIC);
  }

  /** Rejects an implied control level that resembles a case level, or lies beside Yes and No. */
  private static void rejectDoubtfulControls(
      String trait, List<String> cases, List<String> others) {
    for (String caseLevel : others.size() < 2 ? List.<String>of() : cases) {
      boolean hasOpposite =
          others.stream().anyMatch(level -> Levels.areOpposites(caseLevel, level));
      for (String level : others) {
        if (Levels.areSimilar(caseLevel, level)
            || (hasOpposite && !Levels.areOpposites(caseLevel, level))) {
          throw InputException.of(
              "Trait %s has the level %s, which may not denote controls. Add it to %s or %s, or"
                  + " list the control levels in %s.",
              Messages.quote(trait),
              Messages.quote(level),
              Parameter.CASE,
              Parameter.NA_VALUES,
              Parameter.CONTROL);
        }
      }
    }
  }
}
