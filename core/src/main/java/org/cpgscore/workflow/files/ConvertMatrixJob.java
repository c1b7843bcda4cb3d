package org.cpgscore.workflow.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cpgscore.data.MatrixScales;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.data.Scale;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.dataset.MatrixReader;
import org.cpgscore.io.dataset.MatrixWriter;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.workflow.FileJob;
import org.cpgscore.workflow.input.MatrixOptions;

/**
 * The {@code convert} command for a matrix: writes it in the format of the output's extension.
 *
 * @param outputScale the scale to convert the values to; empty to keep them unchanged
 */
public record ConvertMatrixJob(MatrixOptions methylation, Optional<Scale> outputScale)
    implements FileJob<MethylationMatrix> {
  @Override
  public List<InputSource> listInputs() {
    return methylation.files();
  }

  @Override
  public void requireSupportedExtension(Path outputFile) {
    MatrixWriter.requireSupportedExtension(outputFile);
  }

  @Override
  public MethylationMatrix computeResult(ExecutionContext context) {
    MethylationMatrix matrix = MatrixReader.readMatrix(methylation.files(), _ -> true, context);
    if (outputScale.isEmpty()) {
      return matrix;
    }
    Scale inputScale = methylation.scale().orElseGet(() -> MatrixScales.detectScale(matrix));
    return MatrixScales.convertScale(matrix, inputScale, outputScale.get());
  }

  @Override
  public void writeResult(MethylationMatrix matrix, Path stagingFile, ExecutionContext context) {
    MatrixWriter.writeMatrix(matrix, stagingFile, context);
  }
}
