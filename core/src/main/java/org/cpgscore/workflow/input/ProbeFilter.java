package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.io.InputSource;

/**
 * The probes to drop from a matrix; see {@link CohortLoader#applyProbeFilter}.
 *
 * @param probeLists files that list probe IDs
 * @param sexChromosomeManifest a manifest whose probes on chromosomes X and Y are dropped
 */
public record ProbeFilter(
    List<InputSource> probeLists, Optional<InputSource> sexChromosomeManifest) {
  public boolean isEmpty() {
    return probeLists.isEmpty() && sexChromosomeManifest.isEmpty();
  }

  public List<InputSource> listInputs() {
    return Stream.concat(probeLists.stream(), sexChromosomeManifest.stream()).toList();
  }
}
