package org.cpgscore.methods;

import java.util.List;

/**
 * The output of a {@link ScoringMethod}.
 *
 * @param candidates the models among which a trait may select
 * @param untunedCandidate the model to use without a trait
 */
public record MethodResult(
    MethodDescriptor descriptor,
    List<CandidateModel> candidates,
    CandidateModel untunedCandidate,
    MethodDescription description,
    Diagnostics diagnostics) {

  /** Method-specific output other than weights. Per-probe values follow the arrays of the EWAS. */
  public interface Diagnostics {
    Diagnostics NONE = new Diagnostics() {};
  }

  public MethodName getMethodName() {
    return descriptor.name();
  }

  /** Returns {@code candidate} with this method's name in front of its label. */
  public CandidateModel prefixLabel(CandidateModel candidate) {
    return candidate.withLabel(getMethodName().id() + " " + candidate.label());
  }

  /** Returns this result with the weight of probe i moved to index {@code probeIndices[i]}. */
  public MethodResult mapProbeIndices(int[] probeIndices) {
    return new MethodResult(
        descriptor,
        candidates.stream().map(candidate -> candidate.mapProbeIndices(probeIndices)).toList(),
        untunedCandidate.mapProbeIndices(probeIndices),
        description,
        diagnostics);
  }
}
