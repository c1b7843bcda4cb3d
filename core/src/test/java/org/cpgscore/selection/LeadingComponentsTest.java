package org.cpgscore.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.cpgscore.methods.StudyFixture.CONTEXT;

import java.util.List;
import java.util.Optional;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.methods.StudyFixture;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Statistics;
import org.junit.jupiter.api.Test;

class LeadingComponentsTest {

  @Test
  void impliedCorrelationsEqualObservedOnesIfEwasIsOfTheTarget() {
    StudyFixture fixture = new StudyFixture(500, 150, 1);
    SummaryStatistics ewas = SyntheticStudy.runEwas(fixture.target, CONTEXT.executor());
    LeadingComponents components =
        LeadingComponents.computeForStudy(
            fixture.createInputs(List.of(ewas), Optional.empty()).study(), CONTEXT);
    assertThat(components.scores()).hasSize(10);
    assertThat(components.impliedCorrelations())
        .containsExactly(
            components.scores().stream()
                .mapToDouble(scores -> Statistics.correlation(scores, fixture.target.trait()))
                .toArray(),
            within(0.01));
  }
}
