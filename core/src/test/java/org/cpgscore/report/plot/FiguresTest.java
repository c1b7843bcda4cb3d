package org.cpgscore.report.plot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.genome.ProbePositions;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class FiguresTest {
  private static final String MARKUP = "</svg><script>x&y\"";

  private static Element parseSvg(Figure figure) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(figure.svg())))
        .getDocumentElement();
  }

  private static NumericVariable createVariable(String name, int size) {
    return new NumericVariable(name, new SplittableRandom(name.length()).doubles(size).toArray());
  }

  @Test
  void ewasPlotSizeIsBoundedForFullArray() throws Exception {
    int probeCount = 900_000;
    SplittableRandom random = new SplittableRandom(1);
    double[] logP =
        IntStream.range(0, probeCount)
            .mapToDouble(i -> -random.nextExponential() * (i % 2000 == 0 ? 9 : 1))
            .toArray();
    SummaryStatistics statistics =
        new SummaryStatistics(
            "",
            Collections.nCopies(probeCount, ""),
            logP,
            logP,
            logP,
            logP,
            logP,
            Optional.empty(),
            Map.of());
    ProbePositions positions =
        new ProbePositions(
            "",
            GenomeBuild.UNKNOWN,
            IntStream.rangeClosed(1, 22).mapToObj(Integer::toString).toList(),
            random.ints(probeCount, -1, 22).toArray(),
            random.ints(probeCount, 1, 100_000_000).toArray());
    for (Figure figure :
        List.of(
            EwasPlots.createQqPlot(statistics),
            EwasPlots.createManhattanPlot(statistics, positions))) {
      assertThat(figure.svg()).hasSizeLessThan(500_000);
      assertThat(parseSvg(figure).getTextContent()).contains("−log₁₀ p");
      assertThat(parseSvg(figure).getElementsByTagName("circle").getLength()).isGreaterThan(100);
    }
  }

  @Test
  void escapesMarkupInLabels() throws Exception {
    CategoricalVariable group =
        new CategoricalVariable(MARKUP, List.of(MARKUP, "b\u0001"), new int[] {0, 1, -1, 0});
    NumericVariable x = createVariable(MARKUP, 4);
    List<BasicPlots.Box> boxes =
        List.of(
            new BasicPlots.Box(MARKUP, MARKUP, MARKUP, x.values()),
            new BasicPlots.Box("p", "c", "s", new double[] {1, Double.NaN}));
    for (Figure figure :
        List.of(
            BasicPlots.createScatterPlot("a", x, createVariable("y", 4), group),
            BasicPlots.createScatterPlot("b", createVariable("y", 4), createVariable("yy", 4), x),
            BasicPlots.createBoxPlot("c", "x", "y", "", boxes))) {
      assertThat(parseSvg(figure).getElementsByTagName("script").getLength()).isZero();
      assertThat(parseSvg(figure).getTextContent()).contains(MARKUP);
    }
  }

  @Test
  void preservesPanelOrder() throws Exception {
    List<BasicPlots.Box> boxes =
        Stream.of("Zulu", "Afar", "Maori")
            .map(panel -> new BasicPlots.Box(panel, "", "", new double[] {1, 2}))
            .toList();
    assertThat(parseSvg(BasicPlots.createBoxPlot("a", "x", "y", "", boxes)).getTextContent())
        .containsSubsequence("Zulu", "Afar", "Maori")
        .doesNotContain("\ue000");
  }

  @Test
  void histogramSizeIsIndependentOfSampleCount() throws Exception {
    Figure small = BasicPlots.createHistogram("a", createVariable("x", 1000), "Count");
    Figure large = BasicPlots.createHistogram("a", createVariable("x", 50_000), "Count");
    int rectangleCount = parseSvg(small).getElementsByTagName("rect").getLength();
    assertThat(rectangleCount).isGreaterThanOrEqualTo(30);
    assertThat(parseSvg(large).getElementsByTagName("rect").getLength()).isEqualTo(rectangleCount);
  }

  @Test
  void histogramAcceptsConstantAndMissingValues() throws Exception {
    for (double[] values : List.of(new double[] {2}, new double[] {2, 2, Double.NaN})) {
      Figure figure = BasicPlots.createHistogram("a", new NumericVariable("x", values), "Count");
      assertThat(parseSvg(figure).getTextContent()).contains("Count");
    }
  }

  @Test
  void boxPlotLimitsOutlierCount() throws Exception {
    double[] values = IntStream.range(0, 1000).mapToDouble(i -> i < 900 ? i : 100 * i).toArray();
    Figure figure =
        BasicPlots.createBoxPlot(
            "a", "x", "y", "", List.of(new BasicPlots.Box("", "", "", values)));
    assertThat(parseSvg(figure).getElementsByTagName("circle").getLength()).isEqualTo(30);
  }

  @Test
  void scatterPlotDependsOnNeitherSampleOrderNorExactValues() {
    double[] values = IntStream.range(0, 50).mapToDouble(i -> i * i).toArray();
    NumericVariable x = new NumericVariable("x", values);
    NumericVariable reversed =
        new NumericVariable(
            "x", IntStream.range(0, 50).mapToDouble(i -> values[49 - i] - 0.3).toArray());
    assertThat(BasicPlots.createScatterPlot("a", reversed, reversed))
        .isEqualTo(BasicPlots.createScatterPlot("a", x, x));
  }

  @Test
  void microaggregationReplacesValuesWithMeansOfFiveOrMore() {
    assertThat(
            Microaggregation.aggregateValues(
                new double[] {65, 1, 2, Double.NaN, 3, 4, 5, 6, 7, 8, 9, 13}))
        .containsExactly(3, 3, 3, 3, 3, 18, 18, 18, 18, 18, 18);
    assertThat(Microaggregation.aggregateValues(new double[] {1, 2, 3, 4})).isEmpty();
  }

  @Test
  void rendersIdenticalSvgForIdenticalData() {
    NumericVariable x = createVariable("x", 50);
    assertThat(BasicPlots.createScatterPlot("a", x, x))
        .isEqualTo(BasicPlots.createScatterPlot("a", x, x));
  }
}
