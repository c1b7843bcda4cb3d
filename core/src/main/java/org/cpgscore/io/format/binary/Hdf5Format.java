package org.cpgscore.io.format.binary;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.api.dataset.ChunkedDataset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.matrix.MatrixBuilder;
import org.cpgscore.io.table.CellText;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;

/**
 * HDF5 files with a two-dimensional dataset of values and two datasets of IDs, as written by h5py,
 * rhdf5, HDF5Array, AnnData and pandas' fixed format.
 */
public final class Hdf5Format implements MatrixFormat {
  private static final int BLOCK_CELLS = 1 << 20;

  /** The number of leading IDs that are tested for being probe IDs. */
  private static final int MAX_TESTED_IDS = 200;

  private static final Pattern SAMPLE_ID_PATH =
      Pattern.compile("(?i).*/(_?index|sample.?(id|name)?s?|ids?|(col|row).?names|[12])(/values)?");

  /** The groups of an AnnData file whose matrices are not probes by samples. */
  private static final Pattern ANNDATA_ANNOTATION = Pattern.compile("(obs[mp]|var[mp]|uns)/");

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return InputStreams.startsWith(prefix, "\u0089HDF\r\n");
  }

  @Override
  public String describeFormat(InputSource source) {
    return "HDF5";
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    InputStreams.requireUncompressed(source);
    try (HdfFile file = Hdf5BlockReader.readOrThrow(source, () -> new HdfFile(source.path()))) {
      List<Dataset> datasets = Hdf5BlockReader.readOrThrow(source, () -> listDatasets(file, 0));
      Dataset values = Hdf5BlockReader.readOrThrow(source, () -> selectValues(source, datasets));
      InputLimits.requireDecompressedSizeWithinLimit(source, values.getSizeInBytes());
      int[] shape = values.getDimensions();
      if (shape[0] == shape[1]) {
        throw InputException.of(
            "%s has as many probes as samples (%,d), so its orientation is ambiguous. Save it in"
                + " another format.",
            source.getName(), shape[0]);
      }
      List<List<String>> idsByAxis =
          List.of(
              readAxisIds(source, datasets, values, 0), readAxisIds(source, datasets, values, 1));
      return readValues(source, values, idsByAxis, isRequested, context);
    }
  }

  private static Dataset selectValues(InputSource source, List<Dataset> datasets) {
    List<Dataset> matrices =
        datasets.stream().filter(dataset -> isNumericMatrix(dataset) || isSparse(dataset)).toList();
    List<Dataset> requested =
        MemberSelector.excludeDetectionPValues(
            source,
            Indices.gather(
                matrices,
                MemberSelector.findRequestedMembers(source, "dataset", listNames(matrices))),
            Hdf5Format::getMatrixName);
    List<String> names = listNames(requested);
    Dataset values =
        requested.get(
            MemberSelector.selectSingleMember(
                source,
                "dataset",
                names,
                i -> !ANNDATA_ANNOTATION.matcher(names.get(i)).lookingAt()));
    if (isSparse(values)) {
      throw Hdf5BlockReader.createUnsupportedError(
          source, Messages.quote(getMatrixName(values)) + " is a sparse matrix");
    }
    return values;
  }

  private static List<String> listNames(List<Dataset> matrices) {
    return matrices.stream().map(Hdf5Format::getMatrixName).toList();
  }

  private static String getMatrixName(Dataset dataset) {
    return dataset.getPath().replaceAll("^/|/indptr$", "");
  }

  /** Returns whether {@code dataset} is the offsets of a compressed sparse row or column matrix. */
  private static boolean isSparse(Dataset dataset) {
    return dataset.getName().equals("indptr");
  }

  /**
   * Returns whether {@code dataset} is the index of an AnnData data frame, which names it in the
   * attribute {@code _index}. A nullable index is a group with the datasets mask and values.
   */
  private static boolean isDataFrameIndex(Dataset dataset) {
    Node column = dataset.getName().equals("values") ? dataset.getParent() : dataset;
    if (column instanceof HdfFile || !column.getPath().matches("/(obs|var)/[^/]+/?")) {
      return false;
    }
    Attribute indexName = column.getParent().getAttribute("_index");
    return indexName != null && column.getName().equals(indexName.getData());
  }

  private static boolean isNumericMatrix(Dataset dataset) {
    return dataset.getDimensions().length == 2
        && dataset.getSize() > 0
        && dataset.getJavaType().isPrimitive();
  }

  /**
   * Returns the datasets under {@code group}. Links are not followed, as they may refer to other
   * files.
   */
  private static List<Dataset> listDatasets(Group group, int depth) throws IOException {
    if (depth > InputLimits.MAX_NESTING_DEPTH) {
      throw new IOException(
          "its groups are nested deeper than the limit of "
              + InputLimits.MAX_NESTING_DEPTH
              + " levels");
    }
    List<Dataset> datasets = new ArrayList<>();
    for (Node node : group) {
      if (!node.isLink() && node instanceof Group subgroup) {
        datasets.addAll(listDatasets(subgroup, depth + 1));
      } else if (!node.isLink() && node instanceof Dataset dataset) {
        datasets.add(dataset);
      }
    }
    return datasets;
  }

  /**
   * Reads the IDs along {@code axis}: the string dataset of that length that best matches {@code
   * values}.
   */
  private static List<String> readAxisIds(
      InputSource source, List<Dataset> datasets, Dataset values, int axis) {
    int length = values.getDimensions()[axis];
    List<Dataset> candidates =
        datasets.stream()
            .filter(dataset ->
                Arrays.equals(dataset.getDimensions(), new int[] {length})
                    && dataset.getJavaType() == String.class)
            .toList();
    String groupPath = values.getPath().substring(0, values.getPath().lastIndexOf('/') + 1);
    candidates = narrowCandidates(candidates, dataset -> dataset.getPath().startsWith(groupPath));
    candidates =
        narrowCandidates(
            candidates, dataset -> dataset.getPath().contains(values.getName() + "_dimnames/"));
    candidates =
        narrowCandidates(
            candidates, dataset -> computeProbeIdFraction(readStrings(source, dataset)) > 0);
    candidates =
        narrowCandidates(
            candidates,
            dataset -> Hdf5BlockReader.readOrThrow(source, () -> isDataFrameIndex(dataset)));
    candidates =
        narrowCandidates(
            candidates, dataset -> SAMPLE_ID_PATH.matcher(dataset.getPath()).matches());
    List<List<String>> idLists =
        candidates.stream().map(dataset -> readStrings(source, dataset)).distinct().toList();
    if (idLists.size() != 1) {
      throw InputException.of(
          "%s needs one dataset of %,d strings with the probe or sample IDs of %s; it has %s.",
          source.getName(),
          length,
          Messages.quote(values.getPath()),
          idLists.isEmpty()
              ? "none"
              : Messages.formatList(candidates.stream().map(Node::getPath).toList(), 20));
    }
    return idLists.getFirst();
  }

  /** Returns the {@code candidates} that {@code isPreferred} accepts, or all if it accepts none. */
  private static List<Dataset> narrowCandidates(
      List<Dataset> candidates, Predicate<Dataset> isPreferred) {
    List<Dataset> preferred =
        candidates.size() < 2 ? candidates : candidates.stream().filter(isPreferred).toList();
    return preferred.isEmpty() ? candidates : preferred;
  }

  private static List<String> readStrings(InputSource source, Dataset dataset) {
    return Hdf5BlockReader.readOrThrow(
        source,
        () -> Arrays.stream((String[]) dataset.getData()).map(CellText::cleanCell).toList());
  }

  /** Reads blocks of complete HDF5 chunks, along the axis that yields the smaller blocks. */
  private static MethylationMatrix readValues(
      InputSource source,
      Dataset values,
      List<List<String>> idsByAxis,
      Predicate<String> isRequested,
      ExecutionContext context) {
    int[] shape = values.getDimensions();
    int[] chunkShape =
        values instanceof ChunkedDataset chunked
            ? chunked.getChunkDimensions()
            : new int[] {1, shape[1]};
    int axis = (long) chunkShape[0] * shape[1] <= (long) chunkShape[1] * shape[0] ? 0 : 1;
    int width = shape[1 - axis];
    int blockRows =
        chunkShape[axis] * (int) Math.max(1, BLOCK_CELLS / ((long) chunkShape[axis] * width));
    List<String> rowIds = idsByAxis.get(axis);
    List<String> columnIds = idsByAxis.get(1 - axis);
    int comparison =
        Double.compare(computeProbeIdFraction(rowIds), computeProbeIdFraction(columnIds));
    boolean rowsAreProbes = comparison > 0 || (comparison == 0 && shape[axis] > width);
    Hdf5BlockReader blockReader = new Hdf5BlockReader(source, values);
    MatrixBuilder builder =
        new MatrixBuilder(source.getName(), columnIds, rowsAreProbes, isRequested, context);
    try (RunLog.Step step = context.log().startStep("Reading " + source.getName(), shape[axis])) {
      context
          .executor()
          .forEachBlock(
              shape[axis],
              blockRows,
              () ->
                  (from, to) -> {
                    long[] blockOffset = new long[2];
                    int[] blockShape = shape.clone();
                    blockOffset[axis] = from;
                    blockShape[axis] = to - from;
                    builder.addRequestedRows(
                        from / blockRows,
                        rowIds.subList(from, to),
                        blockReader.readBlock(blockOffset, blockShape, axis));
                    step.advance(to - from);
                  });
      return builder.build();
    }
  }

  private static double computeProbeIdFraction(List<String> ids) {
    return ids.stream()
        .limit(MAX_TESTED_IDS)
        .mapToInt(id -> ProbeIds.isProbeId(id) ? 1 : 0)
        .average()
        .orElse(0);
  }
}
