package org.cpgscore.pca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.data.Scale;
import org.cpgscore.linalg.EigenDecomposition;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Indices;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockKrylovSolverTest {
  @ParameterizedTest
  @ValueSource(ints = {9, 900})
  void matchesExactComponentsOfEachSubset(int probeCount) {
    SyntheticStudy study =
        new SyntheticStudy(
            ProbeLayout.generate(probeCount, 1), new SyntheticStudy.Architecture.Causal(1, 0.5), 1);
    try (ExecutionContext context = ExecutionContext.create()) {
      Cohort cohort =
          Cohort.computeMoments(
              study.simulateCohort("S", 300).betas(), Scale.BETA, context.executor());
      List<int[]> subsets = List.of(Indices.range(300), Indices.filter(300, i -> i % 4 > 0));
      PrincipalComponents.Options options = PrincipalComponents.Options.of(8, true);
      List<PrincipalComponents> expected =
          PrincipalComponents.computeComponents(cohort, subsets, options, context);
      List<EigenDecomposition> actual =
          BlockKrylovSolver.computeEigenpairs(
              new SampleGramOperator(cohort, true, context), subsets, options);
      for (int s = 0; s < 2; s++) {
        for (int k = 0; k < 8; k++) {
          assertThat(actual.get(s).values()[k] / (subsets.get(s).length - 1))
              .isCloseTo(expected.get(s).variances()[k], withinPercentage(0.01));
          assertThat(
                  Math.abs(
                      VectorKernels.dot(actual.get(s).vectors()[k], expected.get(s).vectors()[k])))
              .isCloseTo(1, within(1e-5));
        }
      }
    }
  }
}
