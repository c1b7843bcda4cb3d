package org.cpgscore.methods.ldpred2;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cpgscore.linalg.VectorKernels;
import org.cpgscore.methods.CandidateModel;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodInputs;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.MethodResult;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/** LDpred2-inf, in which every probe has an effect: solves (R + m / (N h²) I) β = r. */
public final class LdpredInfMethod implements ScoringMethod {

  private static final MethodDescriptor DESCRIPTOR =
      LdpredProblem.createDescriptor(MethodName.LDPRED2_INF, 6);

  private static final double RELATIVE_TOLERANCE = 1e-10;
  private static final int MAX_ITERATIONS = 2000;

  private final LdpredOptions options;

  public LdpredInfMethod(LdpredOptions options) {
    this.options = options;
  }

  @Override
  public MethodDescriptor getDescriptor() {
    return DESCRIPTOR;
  }

  @Override
  public MethodResult fitCandidates(MethodInputs inputs, ExecutionContext context) {
    LdpredProblem problem = LdpredProblem.prepareProblem(inputs, options, context);
    double h2 = problem.setup().startingH2();
    double[] estimates = new double[problem.r().length];
    context
        .executor()
        .forEach(
            problem.bands().size(),
            bandIndex -> {
              CorrelationBand band = problem.bands().get(bandIndex);
              double[] ridge = Indices.gather(problem.sampleSizes(), band.probeIndices);
              Arrays.setAll(ridge, row -> problem.probeCount() / (ridge[row] * h2));
              double[] solution =
                  solveRidgeSystem(band, ridge, Indices.gather(problem.r(), band.probeIndices));
              Indices.scatter(solution, band.probeIndices, estimates);
            });
    List<CandidateModel> candidates =
        CandidateModel.fromDenseWeights(
            List.of(Messages.format("h2 = %.3g", h2)),
            List.of(problem.convertToWeights(estimates)),
            inputs.study().target(),
            context.executor());
    return new MethodResult(
        DESCRIPTOR,
        candidates,
        candidates.getFirst(),
        LdpredProblem.describeBlocks(inputs)
            .withSentence("Its infinitesimal model was solved block by block, with h² = %.3g.", h2),
        new LdpredDiagnostics(problem.setup(), Optional.empty()));
  }

  /**
   * Solves (R + diag({@code ridge})) x = {@code rightHandSide} by conjugate gradients, which need
   * no copy of R.
   */
  private static double[] solveRidgeSystem(
      CorrelationBand band, double[] ridge, double[] rightHandSide) {
    double[] x = new double[rightHandSide.length];
    double[] residual = rightHandSide.clone();
    double[] direction = rightHandSide.clone();
    double squaredNorm = VectorKernels.dot(residual, residual);
    double squaredTolerance = RELATIVE_TOLERANCE * RELATIVE_TOLERANCE * squaredNorm;
    for (int iteration = 0;
        iteration < MAX_ITERATIONS && squaredNorm > squaredTolerance;
        iteration++) {
      double[] product = band.multiply(direction);
      for (int row = 0; row < x.length; row++) {
        product[row] += ridge[row] * direction[row];
      }
      double stepSize = squaredNorm / VectorKernels.dot(direction, product);
      VectorKernels.addScaled(stepSize, direction, x);
      VectorKernels.addScaled(-stepSize, product, residual);
      double previousSquaredNorm = squaredNorm;
      squaredNorm = VectorKernels.dot(residual, residual);
      VectorKernels.scale(direction, squaredNorm / previousSquaredNorm);
      VectorKernels.addScaled(1, residual, direction);
    }
    return x;
  }
}
