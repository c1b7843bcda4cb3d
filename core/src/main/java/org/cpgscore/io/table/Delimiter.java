package org.cpgscore.io.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cpgscore.io.InputLimits;

/** The cell separator of a text table. Declaration order breaks ties in detection. */
public enum Delimiter {
  TAB('\t'),
  SEMICOLON(';'),
  COMMA(','),
  BAR('|'),
  SPACE(' ');

  private final char character;

  Delimiter(char character) {
    this.character = character;
  }

  public char getCharacter() {
    return character;
  }

  /**
   * Returns the delimiter that splits the largest number of {@code lines} into the same number of
   * cells, or {@link #TAB} if none occurs. Comment lines are ignored.
   */
  public static Delimiter detectDelimiter(List<String> lines) {
    Delimiter bestDelimiter = TAB;
    int maxLineCount = 0;
    for (Delimiter delimiter : values()) {
      int lineCount = delimiter.countConsistentLines(lines);
      if (lineCount > maxLineCount) {
        bestDelimiter = delimiter;
        maxLineCount = lineCount;
      }
    }
    return bestDelimiter;
  }

  /**
   * Returns the size of the largest group of {@code lines} with the same positive separator count.
   */
  private int countConsistentLines(List<String> lines) {
    Map<Integer, Integer> lineCountsBySeparatorCount = new HashMap<>();
    int maxLineCount = 0;
    for (String line : lines) {
      int separatorCount =
          line.startsWith("#") ? 0 : countSeparators(this == SPACE ? line.strip() : line);
      if (separatorCount > 0) {
        maxLineCount =
            Math.max(
                maxLineCount, lineCountsBySeparatorCount.merge(separatorCount, 1, Integer::sum));
      }
    }
    return maxLineCount;
  }

  private int countSeparators(String line) {
    int count = 0;
    boolean inQuotes = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '"') {
        inQuotes = !inQuotes;
      } else if (c == '\t' && this == SPACE) {
        return 0;
      } else if (c == character && !inQuotes && (this != SPACE || line.charAt(i - 1) != ' ')) {
        count++;
      }
    }
    return count;
  }

  /**
   * Returns a CSV reader of {@code text} that accepts ragged rows; {@link TableReader} checks them.
   */
  public CsvReader<CsvRecord> createReader(Reader text) {
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(InputLimits.MAX_COLUMNS)
            .maxRecordSize(InputLimits.MAX_LINE_BYTES)
            .build();
    return CsvReader.builder()
        .fieldSeparator(character)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowExtraCharsAfterClosingQuote(true)
        .build(handler, text);
  }

  /** Returns the cleaned cells of {@code record}. Consecutive spaces count as one separator. */
  public List<String> extractCells(CsvRecord record) {
    List<String> cells = new ArrayList<>(record.getFieldCount());
    for (int i = 0; i < record.getFieldCount(); i++) {
      String cell = CellText.cleanCell(record.getField(i));
      if (this != SPACE || !cell.isEmpty()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  /** Returns the cleaned cells of {@code line}, or the line as one cell if it is not valid CSV. */
  public List<String> splitLine(String line) {
    try {
      return createReader(new StringReader(line)).stream()
          .findFirst()
          .map(this::extractCells)
          .orElse(List.of());
    } catch (CsvParseException e) {
      return List.of(line);
    }
  }
}
