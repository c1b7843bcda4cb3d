package org.cpgscore.methods.factor;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.CohortProjection;
import org.cpgscore.cohort.Folds;
import org.cpgscore.linalg.FloatMatrix;
import org.cpgscore.linalg.MatrixMultiplier;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.IndexRange;
import org.cpgscore.runtime.MemoryBudget;
import org.cpgscore.runtime.PassKernel;
import org.cpgscore.stats.Indices;

/**
 * Computes the two products with the methylation matrix that each fold needs: its loadings, and the
 * scores of its held-out samples. The caller invokes {@link #readLoadings} and then {@link
 * #submitWeights} for each fold in order. One pass over the matrix scores the pending batch of
 * folds and computes the loadings of the next. If the matrix is not in memory, all folds form one
 * batch and the pending data are spilled to a scratch file.
 */
final class FoldProjector {
  /** Each pending fold occupies about 600 bytes per probe. */
  private static final int IN_MEMORY_BATCH_SIZE = 2;

  /** A range of probes with their weights in each pending fold. */
  private record Task(IndexRange probes, List<FloatMatrix> weights) implements Serializable {}

  /** The loadings of a task's probes in the next batch, and their terms of the pending scores. */
  private record TaskResult(FloatMatrix loadings, List<FloatMatrix> partialScores)
      implements Serializable {}

  private record PendingFold(int[] heldOutIndices, TiledRowStore weights) {}

  private final Cohort cohort;
  private final Folds folds;
  private final List<double[][]> vectorsByFold;
  private final ExecutionContext context;
  private final List<IndexRange> partitions;
  private final boolean inMemory;
  private final int batchSize;
  private final List<PendingFold> pendingFolds = new ArrayList<>();
  private final TiledRowStore loadingStore;
  private final List<TiledRowStore> weightStores;

  /** The out-of-fold scores, with a row per weight set and a column per sample. */
  private double[][] scores = {};

  /**
   * Creates a projector.
   *
   * @param vectorsByFold the same number of vectors for each fold, each with a value per sample
   */
  FoldProjector(
      Cohort cohort, Folds folds, List<double[][]> vectorsByFold, ExecutionContext context) {
    this.cohort = cohort;
    this.folds = folds;
    this.vectorsByFold = vectorsByFold;
    this.context = context;
    partitions = CohortProjection.partitionProbes(cohort);
    inMemory =
        context.fitsInMemory((long) cohort.getProbeCount() * cohort.getSampleCount() * Float.BYTES);
    batchSize = inMemory ? IN_MEMORY_BATCH_SIZE : folds.count();
    loadingStore = createStore();
    weightStores = Stream.generate(this::createStore).limit(batchSize).toList();
  }

  /**
   * Sets each row of {@code destination} to the dot products of one of the vectors of {@code fold}
   * with the standardised probes.
   */
  void readLoadings(int fold, FloatMatrix destination) {
    if (fold % batchSize == 0) {
      runPass(vectorsByFold.subList(fold, Math.min(folds.count(), fold + batchSize)));
    }
    int firstRow = fold % batchSize * destination.getRowCount();
    forEachPartition(probes ->
        loadingStore.readTile(
            probes, firstRow, destination.sliceColumns(probes.from(), probes.to())));
  }

  /** Queues the weights of standardised probes that score the held-out samples of {@code fold}. */
  void submitWeights(int fold, List<float[]> weightSets) {
    if (fold == 0) {
      scores = new double[weightSets.size()][cohort.getSampleCount()];
    }
    TiledRowStore store = weightStores.get(fold % batchSize);
    forEachPartition(
        probes -> store.writeTile(probes, CohortProjection.sliceWeights(weightSets, probes)));
    pendingFolds.add(new PendingFold(folds.getHeldOutIndices(fold), store));
  }

  /**
   * Returns every sample's out-of-fold score for each weight set, and releases the stores. Must be
   * called once, after the last fold.
   */
  List<double[]> computeOutOfFoldScores() {
    runPass(List.of());
    loadingStore.close();
    weightStores.forEach(TiledRowStore::close);
    return List.of(scores);
  }

  private void forEachPartition(Consumer<IndexRange> action) {
    context.executor().forEach(partitions.size(), p -> action.accept(partitions.get(p)));
  }

  private TiledRowStore createStore() {
    MemoryBudget memory = context.memory();
    int width = partitions.getFirst().getLength();
    return new TiledRowStore(
        inMemory ? memory.createRowStore(width) : memory.createScratchRowStore(width));
  }

  /** Scores the pending folds and stores the loadings of the vectors of {@code nextBatch}. */
  private void runPass(List<double[][]> nextBatch) {
    double[][] vectors = nextBatch.stream().flatMap(Arrays::stream).toArray(double[][]::new);
    List<int[]> heldOutByFold = pendingFolds.stream().map(PendingFold::heldOutIndices).toList();
    List<double[][]> sums =
        heldOutByFold.stream().map(heldOut -> new double[scores.length][heldOut.length]).toList();
    context
        .executor()
        .runPass(
            IndexRange.mapLazily(partitions, this::createTask),
            createKernel(
                cohort,
                FloatMatrix.copyOf(vectors, cohort.getSampleCount()).toColumnMajor(),
                heldOutByFold),
            (task, result) -> {
              if (vectors.length > 0) {
                loadingStore.writeTile(task.probes, result.loadings);
              }
              for (int f = 0; f < sums.size(); f++) {
                result.partialScores.get(f).addTo(sums.get(f));
              }
            });
    for (int f = 0; f < sums.size(); f++) {
      for (int set = 0; set < scores.length; set++) {
        Indices.scatter(sums.get(f)[set], heldOutByFold.get(f), scores[set]);
      }
    }
    pendingFolds.clear();
  }

  private Task createTask(IndexRange probes) {
    List<FloatMatrix> weightsByFold = new ArrayList<>();
    for (PendingFold fold : pendingFolds) {
      weightsByFold.add(FloatMatrix.zeros(scores.length, probes.getLength()));
      fold.weights.readTile(probes, 0, weightsByFold.getLast());
    }
    return new Task(probes, weightsByFold);
  }

  private static PassKernel<Task, TaskResult> createKernel(
      Cohort cohort, FloatMatrix vectors, List<int[]> heldOutByFold) {
    int blockRowCount = CohortProjection.computeBlockRowCount(cohort.getSampleCount());
    return () -> {
      float[] blockBuffer = new float[blockRowCount * cohort.getSampleCount()];
      float[] heldOutBuffer = new float[blockBuffer.length];
      return task -> {
        FloatMatrix products = FloatMatrix.zeros(task.probes.getLength(), vectors.getRowCount());
        List<FloatMatrix> partialScores =
            IntStream.range(0, heldOutByFold.size())
                .mapToObj(f ->
                    FloatMatrix.zeros(
                        task.weights.get(f).getRowCount(), heldOutByFold.get(f).length))
                .toList();
        int firstProbe = task.probes.from();
        for (IndexRange block : IndexRange.partition(task.probes.getLength(), blockRowCount)) {
          FloatMatrix values =
              cohort.readStandardisedBlock(
                  firstProbe + block.from(), firstProbe + block.to(), blockBuffer);
          MatrixMultiplier.multiplyAdd(
              values, vectors.transpose(), products.sliceRows(block.from(), block.to()));
          for (int f = 0; f < partialScores.size(); f++) {
            MatrixMultiplier.multiplyAdd(
                task.weights.get(f).sliceColumns(block.from(), block.to()),
                gatherColumns(values, heldOutByFold.get(f), heldOutBuffer),
                partialScores.get(f));
          }
        }
        return new TaskResult(products.transpose().toRowMajor(), partialScores);
      };
    };
  }

  /** Returns the specified columns of the row-major {@code matrix}, backed by {@code buffer}. */
  private static FloatMatrix gatherColumns(
      FloatMatrix matrix, int[] columnIndices, float[] buffer) {
    float[] source = matrix.getArray();
    for (int row = 0; row < matrix.getRowCount(); row++) {
      int rowOffset = matrix.getOffset(row, 0);
      for (int i = 0; i < columnIndices.length; i++) {
        buffer[row * columnIndices.length + i] = source[rowOffset + columnIndices[i]];
      }
    }
    return FloatMatrix.wrap(buffer, matrix.getRowCount(), columnIndices.length);
  }
}
