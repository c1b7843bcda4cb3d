package org.cpgscore.io.weights;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.io.table.RowReader.Row;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;

/** The free text around a weight table: titles, footnotes and remarks in spare cells. */
final class TableNotes {
  private static final Pattern METADATA_LINE = Pattern.compile("#\\s*\\w+\\s*=.*");

  /** The word "intercept" with a number in the same sentence, or "constant" with a value. */
  private static final Pattern INTERCEPT_MENTION =
      Pattern.compile(
          "(?i)(?<!no |without |without an )\\bintercept\\b[^.;\\d]*\\.?\\d|"
              + "\\bconstant( term)?\\s*[:=]|\\d\\W+(as |is )?(the )?intercept\\b");

  private static final Pattern INTERCEPT_STATEMENT =
      Pattern.compile(
          "(?i)\\b(?:intercept|constant)\\)?(?: term| value)?(?: (?:of|for) (?:the|this) \\p{L}+)?"
              + "\\s*(?:is|was|of|[=:])?\\s*([-+−]?(?>\\d*[.,]\\d+|\\d+)(?:e[-+−]?\\d+)?+)"
              + "(?![.,]\\d|\\s*[×x*·]\\s*10|\\w)");

  private static final Pattern M_VALUE_MENTION = Pattern.compile("(?i)\\bM[- ]?values?\\b");

  /** One line of text, with its location for messages. */
  record Note(String location, String text) {}

  private final TableReader table;
  private final List<Note> notes = new ArrayList<>();

  TableNotes(TableReader table) {
    this.table = table;
    table.getPreamble().stream()
        .filter(row -> !METADATA_LINE.matcher(String.join(" ", row.cells()).strip()).matches())
        .forEach(this::addRow);
    table.getHeader().stream()
        .filter(name -> INTERCEPT_STATEMENT.matcher(name).find())
        .forEach(name -> notes.add(new Note("the header", name)));
  }

  /** Adds a row that is not a term of the model. */
  void addRow(Row row) {
    addText(row, String.join(" ", row.cells()));
  }

  /** Adds an intercept that is stated in the unnamed columns to the right of the table. */
  void addMargin(Row row, WeightColumns columns) {
    int start = table.getHeader().size();
    while (start > Math.max(columns.probe(), columns.weight()) + 1
        && table.getHeader().get(start - 1).isEmpty()) {
      start--;
    }
    if (start < table.getHeader().size()) {
      String text = String.join(" ", row.cells().subList(start, row.cells().size()));
      if (mentionsIntercept(text)) {
        addText(row, text);
      }
    }
  }

  private void addText(Row row, String text) {
    if (!text.isBlank()) {
      notes.add(new Note("line " + row.line(), text.strip()));
    }
  }

  static boolean mentionsIntercept(String text) {
    return INTERCEPT_MENTION.matcher(text).find();
  }

  List<Note> getNotes() {
    return notes;
  }

  /**
   * Sets {@code intercept} from the notes that state one.
   *
   * @param isSingleScore whether the table holds one score, to which the notes must refer
   */
  void readIntercept(ModelField<Double> intercept, boolean isSingleScore) {
    for (Note note : notes) {
      if (!mentionsIntercept(note.text)) {
        continue;
      }
      Matcher matcher = INTERCEPT_STATEMENT.matcher(note.text);
      Optional<Double> value =
          isSingleScore && matcher.find()
              ? ModelParser.parseFiniteNumber(table, matcher.group(1))
              : Optional.empty();
      if (value.isEmpty()) {
        throw InputException.of(
            "%s, %s: %s appears to state an intercept, but its value or its score is ambiguous. Add"
                + " it as a row named (Intercept).",
            table.getName(), note.location, Messages.quote(note.text));
      }
      intercept.setValue(value.get(), note.location);
      while (matcher.find()) {
        ModelParser.parseFiniteNumber(table, matcher.group(1))
            .ifPresent(other -> intercept.setValue(other, note.location));
      }
    }
  }

  /** Rejects the default scale, betas, if a note mentions M-values. */
  void requireNoMValues() {
    for (Note note : notes) {
      if (M_VALUE_MENTION.matcher(note.text).find()) {
        throw InputException.of(
            "%s, %s mentions M-values, so the scale of the weights is ambiguous. Add a column"
                + " \"scale\" with the value m or beta.",
            table.getName(), note.location);
      }
    }
  }
}
