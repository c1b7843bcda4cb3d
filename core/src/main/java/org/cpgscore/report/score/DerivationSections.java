package org.cpgscore.report.score;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.ewas.EwasAnalysis;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics.Chain;
import org.cpgscore.methods.ldpred2.LdpredDiagnostics.Sampling;
import org.cpgscore.qc.OverlapResult;
import org.cpgscore.report.ReportFormatter;
import org.cpgscore.report.html.HtmlPage;
import org.cpgscore.report.html.HtmlTable;
import org.cpgscore.report.plot.BasicPlots;
import org.cpgscore.report.plot.Chart;
import org.cpgscore.report.plot.ChartLayer;
import org.cpgscore.report.plot.EwasPlots;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.stats.Statistics;

/** The report's sections on the EWAS, the probe clusters and the LDpred2 chains. */
final class DerivationSections {
  private static final int MAX_PLOTTED_SWEEPS = 100;
  private static final int MAX_PLOTTED_CHAINS = 40;
  private static final String RETAINED_LABEL = "retained";
  private static final String DISCARDED_LABEL = "discarded";

  private static final List<String> CLUSTER_HEADER =
      List.of(
          "Type",
          "Clusters",
          "Singleton probes",
          "Probes in clusters",
          "Minimum",
          "Q₁",
          "Median",
          "Mean",
          "Q₃",
          "Maximum");

  private DerivationSections() {}

  static void addTo(HtmlPage page, ScoreDerivation derivation) {
    addEwasSection(page, derivation);
    List<LdpredDiagnostics> ldpredDiagnostics =
        derivation.methodResults().stream()
            .map(MethodResult::diagnostics)
            .filter(LdpredDiagnostics.class::isInstance)
            .map(LdpredDiagnostics.class::cast)
            .toList();
    HtmlTable table = new HtmlTable(1, CLUSTER_HEADER);
    int probeCount = derivation.inputs().study().getProbeCount();
    derivation
        .inputs()
        .regions()
        .map(MethodInputs.ProbeGrouping::regions)
        .ifPresent(regions ->
            table.addRow(
                formatClusterRow(
                    "Co-methylated regions", regions.getMultiProbeSizes(), probeCount)));
    if (!ldpredDiagnostics.isEmpty()) {
      int[] blockSizes = ldpredDiagnostics.getFirst().setup().blockSizes();
      table.addRow(formatClusterRow("LDpred2 blocks", blockSizes, probeCount));
    }
    if (!table.isEmpty()) {
      page.addSection(
          ldpredDiagnostics.isEmpty() ? "Co-methylated regions" : "LDpred2 diagnostics");
      page.addTable("Number and size distribution of clusters of two or more probes.", table);
    }
    for (LdpredDiagnostics diagnostics : ldpredDiagnostics) {
      diagnostics
          .sampling()
          .ifPresent(sampling -> addChainDiagnostics(page, diagnostics.setup(), sampling));
    }
  }

  private static void addEwasSection(HtmlPage page, ScoreDerivation derivation) {
    SummaryStatistics allStatistics = derivation.ewas();
    AlignedEwas alignedEwas = derivation.inputs().getEwas();
    page.addSection("Discovery EWAS");
    page.addParagraph(
        Messages.format(
            "%s contains summary statistics for %s%s%s; %,d probes were used. %s",
            allStatistics.source(),
            Messages.formatCount(allStatistics.getProbeCount(), "probe"),
            alignedEwas.topHitsOnly() ? " (top hits only)" : "",
            !alignedEwas.sampleSizeEstimated()
                ? Messages.format(" from %,.0f participants", alignedEwas.getMedianSampleSize())
                : "",
            alignedEwas.stats().getProbeCount(),
            derivation
                .overlap()
                .map(OverlapResult::describeFinding)
                .orElse(
                    "Sample overlap with the target cohort cannot be assessed without a trait.")));
    derivation
        .inputs()
        .study()
        .positions()
        .filter(positions -> positions.countPositionedProbes() > 0)
        .ifPresentOrElse(
            positions ->
                page.addFigure(
                    Messages.format(
                        "Manhattan plot of the probes used. The dashed line is the Bonferroni"
                            + " threshold (%s divided by the number of probes).",
                        EwasPlots.FAMILY_WISE_ERROR_RATE),
                    EwasPlots.createManhattanPlot(alignedEwas.stats(), positions)),
            () ->
                page.addParagraph(
                    Messages.format(
                        "A Manhattan plot requires probe positions; set %s to provide them.",
                        Parameter.MANIFEST)));
    page.addFigure(
        alignedEwas.topHitsOnly()
            ? "Quantile-quantile plot of the listed probes. They were selected by p-value, so"
                + " test-statistic inflation cannot be assessed."
            : Messages.format(
                "Quantile-quantile plot of all probes in the EWAS (inflation factor λ = %.2f).",
                EwasAnalysis.computeInflationFactor(allStatistics)),
        EwasPlots.createQqPlot(allStatistics));
  }

  /** Summarises the clusters of two or more probes, as in table 2 of Sandås et al. 2025. */
  private static List<String> formatClusterRow(String label, int[] clusterSizes, int probeCount) {
    double[] sizes =
        Arrays.stream(clusterSizes).filter(size -> size > 1).asDoubleStream().toArray();
    long clusteredProbeCount = (long) Arrays.stream(sizes).sum();
    return List.of(
        label,
        ReportFormatter.formatInteger(sizes.length),
        ReportFormatter.formatInteger(probeCount - clusteredProbeCount),
        ReportFormatter.formatFixed(100.0 * clusteredProbeCount / probeCount, 1) + "%",
        ReportFormatter.formatFixed(Statistics.quantile(sizes, 0), 0),
        ReportFormatter.formatFixed(Statistics.quantile(sizes, 0.25), 0),
        ReportFormatter.formatFixed(Statistics.median(sizes), 0),
        ReportFormatter.formatFixed(Statistics.mean(sizes), 1),
        ReportFormatter.formatFixed(Statistics.quantile(sizes, 0.75), 0),
        ReportFormatter.formatFixed(Statistics.quantile(sizes, 1), 0));
  }

  private static void addChainDiagnostics(
      HtmlPage page, LdpredDiagnostics.Setup setup, Sampling sampling) {
    List<Chain> chains = sampling.chains();
    page.addParagraph(
        Messages.format(
            "For ldpred2-auto, effects were averaged over %d of %s; %d diverged. The initial h² was"
                + " %s and correlations were shrunk by a factor of %.2f. Here h² is a model"
                + " parameter, not an estimate of heritability.",
            chains.stream().filter(Chain::retained).count(),
            Messages.formatCount(chains.size(), "chain"),
            chains.stream().filter(Chain::diverged).count(),
            ReportFormatter.formatSignificant(setup.startingH2()),
            sampling.shrinkage()));
    ChartLayer traces =
        new ChartLayer("path", ChartLayer.PANEL, "x", "y", "group", "color")
            .setOption("size", 0.35)
            .setOption("alpha", 0.6);
    addTraces(
        traces, "log₁₀ p", chains, chain -> Arrays.stream(chain.p()).map(Math::log10).toArray());
    addTraces(traces, "h²", chains, Chain::h2);
    addTraces(traces, "α", chains, Chain::alpha);
    page.addFigure(
        "Trace plots of the LDpred2 chains for p (the proportion of probes with a non-zero effect),"
            + " h² and α (the dependence of effect size on probe variance). The dashed line marks"
            + " the end of burn-in, after which retained chains should overlap and show no trend.",
        new Chart("Sweep", "Value")
            .addLayer(traces)
            .addLayer(
                ChartLayer.createReferenceLine("vline").setOption("xintercept", sampling.burnIn()))
            .setColourScale("color", "Chain", List.of(RETAINED_LABEL, DISCARDED_LABEL))
            .renderPanels("chains", "free_y", 250));
  }

  private static void addTraces(
      ChartLayer layer,
      String panel,
      List<Chain> chains,
      Function<Chain, double[]> traceExtractor) {
    for (int chainIndex :
        BasicPlots.subsampleIndices(chains.size(), MAX_PLOTTED_CHAINS).toArray()) {
      Chain chain = chains.get(chainIndex);
      double[] trace = traceExtractor.apply(chain);
      String status = chain.retained() ? RETAINED_LABEL : DISCARDED_LABEL;
      BasicPlots.subsampleIndices(trace.length, MAX_PLOTTED_SWEEPS)
          .forEach(
              sweep -> layer.addRow(panel, sweep + 1, trace[sweep], "chain " + chainIndex, status));
    }
  }
}
