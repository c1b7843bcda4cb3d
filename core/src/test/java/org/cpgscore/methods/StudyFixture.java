package org.cpgscore.methods;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.cpgscore.align.AlignedEwas;
import org.cpgscore.align.AlignedStudy;
import org.cpgscore.align.EwasInput;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.Families;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.data.SummaryStatistics;
import org.cpgscore.data.Weights;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.scoring.Scorer;
import org.cpgscore.simulation.synthetic.ProbeLayout;
import org.cpgscore.simulation.synthetic.SyntheticStudy;
import org.cpgscore.stats.Statistics;

/** A synthetic target cohort and an independent EWAS of the same population. */
public final class StudyFixture {

  public static final ExecutionContext CONTEXT = ExecutionContext.create();

  public final SyntheticStudy population;
  public final SyntheticStudy.SimulatedCohort target;
  public final SummaryStatistics ewas;

  public StudyFixture(int probeCount, int sampleCount, long seed) {
    population =
        new SyntheticStudy(
            ProbeLayout.generate(probeCount, seed),
            new SyntheticStudy.Architecture.Causal(40, 0.6),
            seed);
    target = population.simulateCohort("S", sampleCount);
    ewas =
        SyntheticStudy.runEwas(population.simulateCohort("D", 3 * sampleCount), CONTEXT.executor());
  }

  public MethodInputs createInputs() {
    return createInputs(List.of(ewas), Optional.empty());
  }

  public MethodInputs createInputs(
      List<SummaryStatistics> ewasList, Optional<MethylationMatrix> reference) {
    AlignedStudy study =
        AlignedStudy.align(
            ewasList.stream()
                .map(stats -> new EwasInput(stats, AlignedEwas.Options.DEFAULT))
                .toList(),
            materialise(target.betas()),
            reference.map(StudyFixture::materialise),
            Optional.empty(),
            CONTEXT.log());
    return new MethodInputs(
        study,
        Families.createSingletons(target.betas().sampleIds()),
        Optional.empty(),
        Optional.empty(),
        1);
  }

  /** Returns the R² of {@code weights} in 1,500 new samples; 0 if the correlation is negative. */
  public double computeValidationR2(Weights weights) {
    SyntheticStudy.SimulatedCohort validation = population.simulateCohort("N", 1500);
    return Math.pow(
        Math.max(
            0,
            Statistics.correlation(applyWeights(weights, validation.betas()), validation.trait())),
        2);
  }

  public static double[] applyWeights(Weights weights, MethylationMatrix matrix) {
    return Scorer.computeScores(
            weights,
            matrix,
            new Scorer.Options(Optional.of(Scale.BETA), Map.of(), Scorer.Fill.MEAN, 1),
            CONTEXT)
        .scores();
  }

  private static Cohort materialise(MethylationMatrix matrix) {
    float[][] rows =
        IntStream.range(0, matrix.getProbeCount())
            .mapToObj(matrix::copyRow)
            .toArray(float[][]::new);
    return Cohort.computeMoments(
        MethylationMatrix.of("betas", matrix.probeIds(), matrix.sampleIds(), rows),
        Scale.BETA,
        CONTEXT.executor());
  }
}
