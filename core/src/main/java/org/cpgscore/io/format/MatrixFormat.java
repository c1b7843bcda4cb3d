package org.cpgscore.io.format;

import java.util.function.Predicate;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.ExecutionContext;

/** A file format that can be read as a methylation matrix. */
public interface MatrixFormat extends FileFormat {
  /**
   * Reads {@code source} with the probe IDs as the file spells them.
   *
   * @param isRequested selects probes by base ID; the result may also contain other probes
   */
  MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context);
}
