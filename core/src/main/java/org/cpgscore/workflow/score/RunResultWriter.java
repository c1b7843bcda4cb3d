package org.cpgscore.workflow.score;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.evaluation.Predictor;
import org.cpgscore.evaluation.ThresholdCurve;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.qc.SampleQc;
import org.cpgscore.report.MethodsParagraph;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.qc.QcSection;
import org.cpgscore.report.qc.QcTableWriter;
import org.cpgscore.report.score.ScoreDerivation;
import org.cpgscore.report.score.ScoreReport;
import org.cpgscore.report.tables.LdpredTables;
import org.cpgscore.report.tables.ThresholdTables;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Version;
import org.cpgscore.stats.Indices;

/** Writes the output files of the {@code run} command. */
final class RunResultWriter {

  private RunResultWriter() {}

  static void writeResults(RunResult result, Path directory, ExecutionContext context) {
    ScoreDerivation derivation =
        new ScoreDerivation(
            result.ewas(),
            result.inputs(),
            result.methodResults(),
            result.skipped(),
            result.overlap());
    ScoreReport report =
        new ScoreReport(
            result.scoreResults(), Optional.of(derivation), createMethodsParagraph(result));
    List<ThresholdCurve> curves = result.scoreResults().curves();
    List<Runnable> tableWriters =
        List.of(
            () -> ThresholdTables.writeCurves(curves, directory),
            () -> writeThresholdScores(curves, result.sampleQc(), directory),
            () ->
                QcTableWriter.writeTable(
                    result.sampleQc(),
                    createMembershipColumns(result),
                    directory.resolve(QcTableWriter.FILE_NAME)),
            () ->
                LdpredTables.writeTables(
                    result.methodResults(),
                    result.inputs().getEwas().stats().probeIds(),
                    directory));
    ScoreResultWriter.writeResults(
        result.sampleQc(), result.getScores(), report, tableWriters, directory, context);
  }

  private static void writeThresholdScores(
      List<ThresholdCurve> curves, SampleQc qc, Path directory) {
    List<ThresholdCurve> expandedCurves =
        curves.stream()
            .map(curve ->
                new ThresholdCurve(
                    curve.method(),
                    curve.thresholds(),
                    curve.scores().stream().map(qc::expandValues).toList(),
                    curve.lines()))
            .toList();
    ThresholdTables.writeScores(expandedCurves, qc.sampleIds(), directory);
  }

  private static List<NumericVariable> createMembershipColumns(RunResult result) {
    double[] values = new double[result.getSampleIds().size()];
    Arrays.fill(values, Double.NaN);
    result
        .overlap()
        .filter(overlap -> overlap.classify() != OverlapResult.Finding.NOT_CHECKED)
        .ifPresent(overlap ->
            Indices.scatter(
                overlap.membershipZ(), result.outcome().orElseThrow().getSampleIndices(), values));
    return List.of(new NumericVariable("membership_z", values));
  }

  /** Joins the descriptions that the methods and the selection supplied. */
  private static MethodsParagraph createMethodsParagraph(RunResult result) {
    AlignedStudy study = result.inputs().study();
    AlignedEwas ewas = study.getPrimaryEwas();
    MethodsParagraph paragraph = new MethodsParagraph();
    paragraph.addSentence(
        "Methylation scores were built with cpgscore %s (seed %d) from the summary statistics of an"
            + " EWAS%s, using the %s shared with the %s of %s.",
        Version.getCurrent(),
        result.inputs().seed(),
        !ewas.sampleSizeEstimated()
            ? Messages.format(" of %,.0f participants", ewas.getMedianSampleSize())
            : "",
        Messages.formatCount(study.getProbeCount(), "variable probe"),
        study.target().scale().plural(),
        Messages.formatCount(study.target().getSampleCount(), "sample"));
    study
        .reference()
        .ifPresent(reference ->
            paragraph.addSentence(
                "Correlations between probes were estimated in a reference cohort of %s.",
                Messages.formatCount(reference.getSampleCount(), "sample")));
    QcSection.describeMethods(paragraph, result.sampleQc());
    // Methods of one family repeat its introductory sentence.
    Stream.concat(
            result.methodResults().stream().map(MethodResult::description),
            Stream.of(result.selection().description()))
        .flatMap(description -> description.sentences().stream())
        .distinct()
        .forEach(
            sentence -> paragraph.addSentence(sentence.format(), sentence.arguments().toArray()));
    List<String> comparatorNames =
        result.scoreResults().predictors().stream()
            .skip(result.getScores().size())
            .map(Predictor::name)
            .toList();
    if (!comparatorNames.isEmpty()) {
      paragraph.addSentence(
          "For comparison, the weights of %s were applied unchanged.",
          ReportFormatter.joinWithAnd(comparatorNames));
    }
    return paragraph;
  }

  /** Returns the entries of {@code run.json} that describe {@code result}. */
  static Map<String, Object> createRunMetadata(RunResult result) {
    AlignedEwas ewas = result.inputs().getEwas();
    Map<String, Object> checks = new LinkedHashMap<>();
    checks.put("methylation_scale", result.inputs().study().target().scale().id());
    if (!Double.isNaN(ewas.scaleSlope())) {
      checks.put("scale_slope", ewas.scaleSlope());
    }
    checks.put("effects_used", ewas.effectsUsable());
    checks.put("sample_size_estimated", ewas.sampleSizeEstimated());
    checks.put("top_hits_only", ewas.topHitsOnly());
    result.overlap().ifPresent(overlap -> checks.put("overlap", describeOverlap(overlap)));
    Map<String, String> models = new LinkedHashMap<>();
    result.getScores().forEach(score -> models.put(score.name(), score.modelLabel()));
    Map<String, String> skipped = new LinkedHashMap<>();
    result.skipped().forEach((method, reason) -> skipped.put(method.id(), reason));
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("checks", checks);
    metadata.put("models", models);
    metadata.put("skipped", skipped);
    return metadata;
  }

  private static Map<String, Object> describeOverlap(OverlapResult overlap) {
    Map<String, Object> entries = new LinkedHashMap<>();
    entries.put("finding", overlap.classify().name().toLowerCase(Locale.ROOT));
    if (overlap.classify() == OverlapResult.Finding.NOT_CHECKED) {
      entries.put("reason", overlap.reason());
    } else {
      entries.put("probes", overlap.probeCount());
      entries.put("agreement", overlap.agreement());
      entries.put("se", overlap.se());
      entries.put("allowance", overlap.allowance());
    }
    return entries;
  }
}
