package org.cpgscore.report.qc;

import java.util.List;
import org.cpgscore.qc.ArrayQuality;
import org.cpgscore.qc.Repeats;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.runtime.Messages;

/** The report's section on sample quality control. It shows counts, and nothing of one sample. */
public final class QcSection {
  private QcSection() {}

  public static void addTo(HtmlPage page, SampleQc qc) {
    HtmlTable table = new HtmlTable(1, List.of("Result", "Samples"));
    for (ArrayQuality.Status status : ArrayQuality.Status.values()) {
      long count = qc.arrays().stream().filter(array -> array.status() == status).count();
      table.addRow(List.of(status.getDescription(), ReportFormatter.formatInteger(count)));
    }
    page.addSection("Sample quality control");
    page.addTable(
        "Numbers of arrays that passed and failed. Failed arrays are excluded from every estimate,"
            + " and their scores are NA. qc.tsv has a row for each sample.",
        table);
    qc.repeats().ifPresent(repeats -> page.addParagraph(describeRepeats(repeats)));
  }

  /** Adds the exclusions and the inferred families to {@code paragraph}, if there are any. */
  public static void describeMethods(MethodsParagraph paragraph, SampleQc qc) {
    if (qc.countExcludedSamples() > 0) {
      paragraph.addSentence(
          "Quality control against the cohort's median profile excluded %s.",
          Messages.formatCount(qc.countExcludedSamples(), "failed array"));
    }
    qc.repeats()
        .filter(repeats -> !repeats.clusters().isEmpty())
        .ifPresent(repeats -> paragraph.addSentence("%s", describeRepeats(repeats)));
  }

  private static String describeRepeats(Repeats repeats) {
    if (!repeats.isChecked()) {
      return "The matrix has too few probes or samples to detect repeated samples and twins.";
    }
    String criterion =
        Messages.format(
            "a correlation above %.2f at variable probes, after removal of the leading principal"
                + " components",
            repeats.threshold());
    return repeats.clusters().isEmpty()
        ? "No repeated samples or twins were found: no set of samples has " + criterion + "."
        : Messages.format(
            "Repeated samples and twins (%s in %s) were identified by %s, and each set was treated"
                + " as a family.",
            Messages.formatCount(repeats.countSamples(), "sample"),
            Messages.formatCount(repeats.clusters().size(), "set"),
            criterion);
  }
}
