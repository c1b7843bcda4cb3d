package org.cpgscore.io.format.rdata;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.format.rdata.RObject.Items;
import org.cpgscore.runtime.Messages;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matrices and data frames in an R object, including those in lists and Bioconductor
 * classes.
 */
final class RObjectExtractor {
  /** Internal slots that wrap the named elements. They add no level to a member's name. */
  private static final List<String> WRAPPER_SLOTS =
      List.of("assays", "assayData", "data", "listData", ".xData");

  private static final List<String> SAMPLE_SLOTS = List.of("colData", "phenoData");
  private static final int MAX_DEPTH = 12;

  /** The maximum cell count of a sparse matrix, most of whose cells are not stored. */
  private static final long MAX_SPARSE_CELLS = 200_000_000;

  /** The maximum row count of a data frame in which no vector has one element per row. */
  private static final int MAX_IMPLICIT_ROWS = 1 << 20;

  enum Kind {
    TABLE,
    MATRIX,
    /** A matrix of a Bioconductor object. */
    ASSAY
  }

  /**
   * A matrix or a data frame.
   *
   * @param name the path from the root object, with {@code $} between levels
   * @param hasSkippedValues whether a numeric vector was skipped because of its length
   * @param unreadableReason if not null, a predicate with a remedy; {@code frame} is then unusable
   */
  record Member(
      String name,
      ColumnarFrame frame,
      Kind kind,
      boolean hasSkippedValues,
      @Nullable String unreadableReason) {
    boolean isAssay() {
      return kind == Kind.ASSAY;
    }

    /** Returns the last level of the name. */
    String getSimpleName() {
      return name.substring(name.lastIndexOf('$') + 1);
    }

    /** Returns whether this member is an assay and has the same parent as {@code other}. */
    boolean isAssayOfSameObject(Member other) {
      return isAssay() && getParentName().equals(other.getParentName());
    }

    private String getParentName() {
      return name.substring(0, name.lastIndexOf('$') + 1);
    }
  }

  /** The row and column names that a Bioconductor object stores separately from its assays. */
  private record DimNames(RObject rowNames, RObject columnNames) {}

  private final List<Member> members = new ArrayList<>();
  private final IdentityHashMap<RObject, Boolean> visited = new IdentityHashMap<>();

  private RObjectExtractor() {}

  static List<Member> extractMembers(RObject root) {
    RObjectExtractor extractor = new RObjectExtractor();
    extractor.visitObject("", root, null, Map.of(), 0);
    return extractor.members;
  }

  /**
   * Adds the members in {@code object}.
   *
   * @param scalars the scalars in the list that contains {@code object}
   */
  private void visitObject(
      String name,
      RObject object,
      @Nullable DimNames dimNames,
      Map<String, String> scalars,
      int depth) {
    if (depth > MAX_DEPTH || visited.put(object, true) != null) {
      return;
    }
    if (object.hasClass("data.frame")) {
      RObject rowNames = object.getAttribute("row.names");
      boolean isAutomatic =
          rowNames.getLength() == 2
              && rowNames.getStrings().isEmpty()
              && Double.isNaN(rowNames.getNumber(0));
      long rowCount =
          isAutomatic
              ? (long) Math.abs(rowNames.getNumber(1))
              : rowNames.getLength() > 0 ? rowNames.getLength() : object.getItem(0).getLength();
      addDataFrame(name, rowNames, object, rowCount, scalars);
    } else if (object.isS4DataFrame()) {
      addDataFrame(
          name,
          object.getAttribute("rownames"),
          object.getAttribute("listData"),
          (long) object.getAttribute("nrows").getNumber(0),
          scalars);
    } else if (object.hasClass("glmnet") || object.hasClass("cv.glmnet")) {
      addUnreadableMember(
          name,
          Kind.TABLE,
          "is a glmnet fit, which has one model per lambda. Save coef(fit, s = LAMBDA) instead.");
    } else if (isDelayedArray(object)
        || object.hasAttribute("Dim")
        || (object.getAttribute("dim").getLength() == 2
            && !(object.getValues() instanceof Items))) {
      addMatrix(name, object, dimNames, scalars);
    } else if (isRegionList(object)) {
      addRegionList(name, object);
    } else if (object.getValues() instanceof Items) {
      visitChildren(name, object, dimNames, depth + 1);
    } else if (object.getAttribute("names").getLength() == object.getLength()
        && object.getLength() > 0) {
      RColumns columns = new RColumns((int) object.getLength());
      columns.addRowNames(object.getAttribute("names"));
      columns.addMatrixColumns(List.of(name.isEmpty() ? "value" : name), object);
      addMember(name, Kind.TABLE, columns, scalars);
    }
  }

  private void visitChildren(
      String name, RObject object, @Nullable DimNames parentDimNames, int depth) {
    DimNames dimNames =
        object.hasAttribute("assays") || object.hasAttribute("assayData")
            ? extractDimNames(object)
            : parentDimNames;
    for (String slot : WRAPPER_SLOTS) {
      visitObject(name, object.getAttribute(slot), dimNames, Map.of(), depth);
    }
    for (String slot : SAMPLE_SLOTS) {
      visitObject(qualifyName(name, slot), object.getAttribute(slot), null, Map.of(), depth);
    }
    Map<String, String> scalars = extractScalars(object);
    List<String> keys = object.getItemNames();
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      // Older Bioconductor releases store the assays in a field of a reference class.
      if (dimNames != null && key.matches("(\\.->)?data")) {
        visitObject(name, object.getItem(i), dimNames, scalars, depth);
      } else if (!key.startsWith(".")) {
        visitObject(qualifyName(name, key), object.getItem(i), dimNames, scalars, depth);
      }
    }
  }

  private static boolean isDelayedArray(RObject object) {
    return object.hasAttribute("seed")
        && object.getValues() instanceof Items
        && object.getLength() == 0;
  }

  /** Returns the elements of length 1, under names that are valid metadata keys. */
  private static Map<String, String> extractScalars(RObject list) {
    Map<String, String> scalars = new LinkedHashMap<>();
    list.getItemsByName()
        .forEach((key, item) -> {
          if (item.getLength() == 1 && item.isInMemory() && !key.startsWith(".")) {
            scalars.put(key.replaceAll("^\\W+|\\W$", "").replaceAll("\\W", "_"), item.getText(0));
          }
        });
    return scalars;
  }

  /**
   * Returns whether {@code object} is a list of probe ID vectors, possibly nested by chromosome.
   */
  private static boolean isRegionList(RObject object) {
    return isList(object)
        && !object.getItems().isEmpty()
        && flattenVectors(object).findAny().isPresent()
        && flattenVectors(object)
            .allMatch(vector ->
                !vector.hasAttribute("dim")
                    && !vector.getStrings().isEmpty()
                    && ProbeIds.isProbeId(vector.getStrings().getFirst()));
  }

  private static boolean isList(RObject object) {
    return object.getValues() instanceof Items items && items.tags().isEmpty();
  }

  private static Stream<RObject> flattenVectors(RObject object) {
    return isList(object)
        ? object.getItems().stream().flatMap(RObjectExtractor::flattenVectors)
        : Stream.of(object).filter(vector -> vector.getLength() > 0);
  }

  private void addRegionList(String name, RObject regionList) {
    List<String> probeIds = new ArrayList<>();
    List<String> regionIds = new ArrayList<>();
    flattenVectors(regionList)
        .forEach(vector -> {
          regionIds.addAll(
              Collections.nCopies(vector.getStrings().size(), Integer.toString(probeIds.size())));
          probeIds.addAll(vector.getStrings());
        });
    ColumnarFrame frame =
        new ColumnarFrame(
            List.of("probe", "region"), List.of(probeIds::get, regionIds::get), probeIds.size());
    members.add(new Member(name, frame, Kind.TABLE, false, null));
  }

  private static String qualifyName(String parentName, String name) {
    return parentName.isEmpty() ? name : parentName + "$" + name;
  }

  private static DimNames extractDimNames(RObject experiment) {
    RObject ranges = experiment.getAttribute("rowRanges");
    RObject rowMetadata =
        experiment.hasAttribute("rowRanges")
            ? ranges.getAttribute(ranges.hasAttribute("partitioning") ? "partitioning" : "ranges")
            : experiment;
    return new DimNames(
        rowMetadata.getAttribute("NAMES"),
        experiment.getAttribute("colData").getAttribute("rownames"));
  }

  /** Adds a base matrix, a matrix of the Matrix package, or a DelayedArray. */
  private void addMatrix(
      String name, RObject object, @Nullable DimNames dimNames, Map<String, String> scalars) {
    // A DelayedArray without delayed operations wraps its values as the seed.
    RObject matrix = isDelayedArray(object) ? object.getAttribute("seed") : object;
    Kind kind = dimNames == null ? Kind.MATRIX : Kind.ASSAY;
    boolean isS4 = matrix.hasAttribute("Dim");
    boolean isSparse = matrix.hasClass("dgCMatrix");
    RObject dim = matrix.getAttribute(isS4 ? "Dim" : "dim");
    RObject values = matrix.hasClass("dgeMatrix") ? matrix.getAttribute("x") : matrix;
    int rowCount = (int) dim.getNumber(0);
    int columnCount = (int) dim.getNumber(1);
    long cellCount = (long) rowCount * columnCount;
    if (dim.getLength() == 2 && (rowCount < 1 || columnCount < 1)) {
      return;
    }
    RObject rowNames = matrix.getAttribute(isS4 ? "Dimnames" : "dimnames").getItem(0);
    RObject columnNames = matrix.getAttribute(isS4 ? "Dimnames" : "dimnames").getItem(1);
    if (dimNames != null) {
      rowNames = dimNames.rowNames.isNameVector(rowCount) ? dimNames.rowNames : rowNames;
      columnNames =
          dimNames.columnNames.isNameVector(columnCount) ? dimNames.columnNames : columnNames;
    }
    boolean isReadable =
        isSparse
            ? cellCount <= MAX_SPARSE_CELLS
                && (rowNames.isNameVector(rowCount) || rowCount <= MAX_IMPLICIT_ROWS)
                && matrix.getAttribute("p").getLength() == columnCount + 1L
            : cellCount == values.getLength() && !(values.getValues() instanceof Items);
    if (dim.getLength() != 2 || !isReadable) {
      addUnreadableMember(
          name,
          kind,
          "is a "
              + object.describeType()
              + " whose values are not stored as a plain matrix. Convert it with as.matrix()"
              + " before saving.");
    } else if (columnCount > InputLimits.MAX_COLUMNS) {
      addUnreadableMember(
          name,
          kind,
          Messages.format(
              "has more than the limit of %,d columns. Save it with probes in rows.",
              InputLimits.MAX_COLUMNS));
    } else {
      List<String> header =
          columnNames.isNameVector(columnCount)
              ? columnNames.getStrings()
              : Collections.nCopies(columnCount, "");
      RColumns columns = new RColumns(rowCount);
      columns.addRowNames(rowNames);
      if (isSparse) {
        columns.addSparseColumns(header, matrix);
      } else {
        columns.addMatrixColumns(header, values);
      }
      addMember(name, kind, columns, scalars);
    }
  }

  private void addDataFrame(
      String name, RObject rowNames, RObject list, long rowCount, Map<String, String> scalars) {
    if (rowCount < 1 || list.getItems().isEmpty()) {
      return;
    }
    if (rowCount > InputLimits.MAX_IDS
        || (rowCount > MAX_IMPLICIT_ROWS
            && list.getItems().stream().allMatch(item -> item.getLength() < rowCount))) {
      addUnreadableMember(
          name,
          Kind.TABLE,
          Messages.format("declares %,d rows, more than it stores. Save it again.", rowCount));
      return;
    }
    RColumns columns = new RColumns((int) rowCount);
    columns.addRowNames(rowNames);
    columns.addVariables(list);
    addMember(name, Kind.TABLE, columns, scalars);
  }

  private void addMember(String name, Kind kind, RColumns columns, Map<String, String> scalars) {
    members.add(
        new Member(
            name,
            columns.toFrame().withMetadata(scalars),
            kind,
            columns.hasSkippedValues(),
            columns.getUnreadableReason()));
  }

  private void addUnreadableMember(String name, Kind kind, String reason) {
    members.add(new Member(name, new ColumnarFrame(List.of(), List.of(), 0), kind, false, reason));
  }
}
