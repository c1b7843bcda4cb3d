package org.cpgscore.workflow.input;

import java.util.List;
import java.util.Optional;
import org.cpgscore.data.Scale;
import org.cpgscore.io.InputSource;

/**
 * The files of a methylation matrix; see {@link CohortLoader}.
 *
 * @param scale the scale of the values; empty to detect it
 */
public record MatrixOptions(List<InputSource> files, Optional<Scale> scale) {}
