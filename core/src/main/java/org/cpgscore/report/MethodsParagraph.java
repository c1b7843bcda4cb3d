package org.cpgscore.report;

import java.util.ArrayList;
import java.util.List;
import org.cpgscore.methods.MethodDescription.Citation;
import org.cpgscore.runtime.Messages;

/** The methods paragraph of a report, with references numbered in order of first citation. */
public final class MethodsParagraph {

  private final List<String> sentences = new ArrayList<>();
  private final List<Citation> citations = new ArrayList<>();

  /**
   * Appends a sentence, formatted by {@link Messages#format}. A {@link Citation} among {@code
   * arguments} is rendered as its citation number in brackets.
   */
  public void addSentence(String format, Object... arguments) {
    Object[] renderedArguments = arguments.clone();
    for (int i = 0; i < renderedArguments.length; i++) {
      if (renderedArguments[i] instanceof Citation citation) {
        if (!citations.contains(citation)) {
          citations.add(citation);
        }
        renderedArguments[i] = "[" + (citations.indexOf(citation) + 1) + "]";
      }
    }
    sentences.add(Messages.format(format, renderedArguments));
  }

  public String getText() {
    return String.join(" ", sentences);
  }

  /** Returns the bibliographic entries of the cited references, in order of citation number. */
  public List<String> getBibliography() {
    return citations.stream().map(Citation::text).toList();
  }
}
