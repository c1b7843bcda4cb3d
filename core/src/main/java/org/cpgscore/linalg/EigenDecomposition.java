package org.cpgscore.linalg;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas_nolapack;

/** Eigenvalues in descending order, and their unit eigenvectors. */
public record EigenDecomposition(double[] values, double[][] vectors) {
  private static final int COLUMN_MAJOR = 102;

  /**
   * Returns the {@code count} largest eigenpairs of the symmetric {@code matrix}. Only the lower
   * triangle is read.
   */
  public static EigenDecomposition computeLeading(double[][] matrix, int count) {
    int n = matrix.length;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment nativeMatrix = arena.allocate(JAVA_DOUBLE, (long) n * n);
      for (int i = 0; i < n; i++) {
        MemorySegment.copy(
            matrix[i], 0, nativeMatrix, JAVA_DOUBLE, (long) i * n * Double.BYTES, i + 1);
      }
      MemorySegment values = arena.allocate(JAVA_DOUBLE, n);
      MemorySegment vectors = arena.allocate(JAVA_DOUBLE, (long) n * count);
      MemorySegment eigenvalueCount = arena.allocate(JAVA_INT);
      MemorySegment support = arena.allocate(JAVA_INT, 2L * n);
      // The lower triangle in row-major order is the upper triangle in column-major order.
      Object status =
          invokeFunction(
              Lapack.DSYEVR,
              COLUMN_MAJOR,
              (byte) 'V',
              (byte) 'I',
              (byte) 'U',
              n,
              nativeMatrix,
              n,
              0.0,
              0.0,
              n - count + 1,
              n,
              0.0,
              eigenvalueCount,
              values,
              vectors,
              n,
              support);
      if (!status.equals(0)) {
        throw new ArithmeticException(
            "LAPACK dsyevr returned status " + status + " for a matrix of order " + n + ".");
      }
      EigenDecomposition eigen = new EigenDecomposition(new double[count], new double[count][]);
      long vectorBytes = (long) n * Double.BYTES;
      Arrays.setAll(eigen.values, k -> values.getAtIndex(JAVA_DOUBLE, count - 1L - k));
      Arrays.setAll(
          eigen.vectors,
          k -> vectors.asSlice((count - 1 - k) * vectorBytes, vectorBytes).toArray(JAVA_DOUBLE));
      return eigen;
    }
  }

  private static Object invokeFunction(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call the native OpenBLAS library.", e);
    }
  }

  /** Loads OpenBLAS on first use, in single-threaded mode so that results are reproducible. */
  private static final class Lapack {
    static final MethodHandle DSYEVR;

    static {
      Loader.load(openblas_nolapack.class);
      invokeFunction(
          linkFunction("openblas_set_num_threads", FunctionDescriptor.ofVoid(JAVA_INT)), 1);
      DSYEVR =
          linkFunction(
              "LAPACKE_dsyevr",
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_BYTE, JAVA_BYTE, JAVA_BYTE, JAVA_INT)
                  .appendArgumentLayouts(ADDRESS, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT)
                  .appendArgumentLayouts(JAVA_INT, JAVA_DOUBLE, ADDRESS, ADDRESS, ADDRESS)
                  .appendArgumentLayouts(JAVA_INT, ADDRESS));
    }

    private static MethodHandle linkFunction(String name, FunctionDescriptor signature) {
      return Linker.nativeLinker()
          .downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), signature);
    }
  }
}
