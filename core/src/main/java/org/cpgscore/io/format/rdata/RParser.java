package org.cpgscore.io.format.rdata;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cpgscore.io.InputLimits;
import org.cpgscore.io.format.rdata.RObject.Ints;
import org.cpgscore.io.format.rdata.RObject.Items;
import org.cpgscore.io.format.rdata.RObject.Reals;
import org.cpgscore.io.format.rdata.RObject.Spooled;
import org.cpgscore.io.format.rdata.RObject.Strings;
import org.cpgscore.io.format.rdata.RObject.Values;
import org.jspecify.annotations.Nullable;

/** Parses versions 2 and 3 of R's serialisation format. Code is skipped, never evaluated. */
final class RParser {
  private static final int SYMBOL = 1;
  private static final int PAIRLIST = 2;
  private static final int CLOSURE = 3;
  private static final int ENVIRONMENT = 4;
  private static final int PROMISE = 5;
  private static final int CALL = 6;
  private static final int SPECIAL = 7;
  private static final int BUILTIN = 8;
  private static final int STRING = 9;
  private static final int LOGICALS = 10;
  private static final int INTEGERS = 13;
  private static final int REALS = 14;
  private static final int COMPLEX = 15;
  private static final int STRINGS = 16;
  private static final int DOTS = 17;
  private static final int LIST = 19;
  private static final int EXPRESSIONS = 20;
  private static final int BYTECODE = 21;
  private static final int POINTER = 22;
  private static final int WEAK_REFERENCE = 23;
  private static final int RAW = 24;
  private static final int S4 = 25;
  private static final int ALTREP = 238;
  private static final int PAIRLIST_WITH_ATTRIBUTES = 239;
  private static final int CALL_WITH_ATTRIBUTES = 240;
  private static final int BASE_ENVIRONMENT = 241;
  private static final int EMPTY_ENVIRONMENT = 242;
  private static final int BYTECODE_REFERENCE = 243;
  private static final int BYTECODE_DEFINITION = 244;
  private static final int PERSISTENT = 247;
  private static final int PACKAGE = 248;
  private static final int NAMESPACE = 249;
  private static final int BASE_NAMESPACE = 250;
  private static final int MISSING_ARGUMENT = 251;
  private static final int UNBOUND = 252;
  private static final int GLOBAL_ENVIRONMENT = 253;
  private static final int NIL = 254;
  private static final int REFERENCE = 255;

  private static final int TYPE_MASK = 0xff;
  private static final int HAS_ATTRIBUTES = 1 << 9;
  private static final int HAS_TAG = 1 << 10;
  private static final int LATIN1 = 1 << 14;

  /** The approximate heap size of one object. */
  private static final int OBJECT_BYTES = 160;

  /** With a spool, the maximum count of numbers on the heap: sufficient for a column of IDs. */
  private static final long MAX_HEAP_NUMBERS_WITH_SPOOL = 1 << 20;

  private static final int MAX_SHORT_VECTOR_LENGTH = 16;
  private static final int MAX_SAMPLE_SHEET_ROWS = 1 << 16;

  private final RInput in;
  private final @Nullable VectorSpool spool;
  private final List<RObject> references = new ArrayList<>();

  private long heapNumberCount;
  private int depth;

  private RParser(RInput in, @Nullable VectorSpool spool) {
    this.in = in;
    this.spool = spool;
  }

  /**
   * Returns the object of an .rds file, or the pairlist of the objects of an .RData file.
   *
   * @param spool stores long numeric vectors; if null, those that exceed the heap limit are skipped
   */
  static RObject parseFile(RInput in, @Nullable VectorSpool spool) throws IOException {
    String encoding = in.readString(2, StandardCharsets.US_ASCII);
    if (encoding.equals("RD")) {
      in.skipBytes(3);
      encoding = in.readString(2, StandardCharsets.US_ASCII);
    }
    in.setByteOrder(encoding.equals("B\n") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    int version = in.readInt();
    if (version != 2 && version != 3) {
      throw new IOException(
          "R serialisation version " + version + " is not supported; expected 2 or 3");
    }
    in.skipBytes(2 * Integer.BYTES);
    if (version == 3) {
      in.readString(in.readInt(), StandardCharsets.US_ASCII);
    }
    RObject object = new RParser(in, spool).readObject();
    in.consumeRemainder();
    return object;
  }

  private RObject readObject() throws IOException {
    return readObject(in.readInt());
  }

  private RObject readObject(int flags) throws IOException {
    enterNestingLevel();
    RObject object =
        switch (flags & TYPE_MASK) {
          case NIL,
              GLOBAL_ENVIRONMENT,
              UNBOUND,
              MISSING_ARGUMENT,
              BASE_NAMESPACE,
              EMPTY_ENVIRONMENT,
              BASE_ENVIRONMENT ->
              RObject.NULL;
          case REFERENCE -> resolveReference(flags >>> Byte.SIZE);
          case SYMBOL -> registerReference(readObject());
          case PERSISTENT, PACKAGE, NAMESPACE -> {
            in.readInt();
            readStrings(in.readLength());
            yield registerReference(RObject.NULL);
          }
          case ENVIRONMENT -> readEnvironment();
          case PAIRLIST -> readPairlist(flags);
          case CLOSURE, PROMISE, CALL, DOTS -> {
            readPairlist(flags);
            yield RObject.NULL;
          }
          case ALTREP ->
              expandAltrep(readObject().getItem(0).getStrings(), readObject())
                  .withAttributes(readObject());
          default -> {
            RObject unattributed = new RObject(readValues(flags));
            yield (flags & HAS_ATTRIBUTES) == 0
                ? unattributed
                : unattributed.withAttributes(readObject());
          }
        };
    depth--;
    return object;
  }

  private void enterNestingLevel() throws IOException {
    in.reserveHeap(OBJECT_BYTES);
    if (++depth > InputLimits.MAX_NESTING_DEPTH) {
      throw new IOException(
          "its objects are nested deeper than the limit of "
              + InputLimits.MAX_NESTING_DEPTH
              + " levels");
    }
  }

  private Values readValues(int flags) throws IOException {
    int type = flags & TYPE_MASK;
    return switch (type) {
      case STRING -> new Strings(List.of(readString(flags)));
      case STRINGS -> readStrings(in.readLength());
      case LOGICALS, INTEGERS, REALS -> readNumbers(type, in.readLength());
      case LIST, EXPRESSIONS -> {
        List<RObject> items = new ArrayList<>();
        for (long remaining = in.readLength(); remaining > 0; remaining--) {
          items.add(readObject());
        }
        yield new Items(items, List.of());
      }
      default -> {
        skipValue(type);
        yield type == RAW || type == COMPLEX
            ? new RObject.Unsupported(type == RAW ? "raw" : "complex")
            : RObject.NULL.getValues();
      }
    };
  }

  private void skipValue(int type) throws IOException {
    switch (type) {
      case S4 -> {}
      case RAW, SPECIAL, BUILTIN -> in.skipBytes(in.readLength());
      case COMPLEX -> in.skipBytes(2 * Double.BYTES * in.readLength());
      case WEAK_REFERENCE -> registerReference(RObject.NULL);
      case POINTER -> {
        registerReference(RObject.NULL);
        readObject();
        readObject();
      }
      case BYTECODE -> {
        in.readInt();
        skipBytecode();
      }
      default -> throw new IOException("unknown R object type " + type);
    }
  }

  private void skipBytecode() throws IOException {
    enterNestingLevel();
    readObject();
    for (int constantCount = in.readInt(); constantCount > 0; constantCount--) {
      int type = in.readInt();
      if (type == BYTECODE) {
        skipBytecode();
      } else {
        skipConstant(type);
      }
    }
    depth--;
  }

  /** Skips a bytecode constant: a pairlist that may have back references, or any other object. */
  private void skipConstant(int firstType) throws IOException {
    enterNestingLevel();
    int type = firstType;
    while (type == CALL
        || type == PAIRLIST
        || type == BYTECODE_DEFINITION
        || type == CALL_WITH_ATTRIBUTES
        || type == PAIRLIST_WITH_ATTRIBUTES) {
      if (type == BYTECODE_DEFINITION) {
        in.readInt();
        type = in.readInt();
      }
      if (type == CALL_WITH_ATTRIBUTES || type == PAIRLIST_WITH_ATTRIBUTES) {
        readObject();
      }
      readObject();
      skipConstant(in.readInt());
      type = in.readInt();
    }
    if (type == BYTECODE_REFERENCE) {
      in.readInt();
    } else {
      readObject();
    }
    depth--;
  }

  private RObject registerReference(RObject object) {
    references.add(object);
    return object;
  }

  private RObject resolveReference(int inlineIndex) throws IOException {
    int index = inlineIndex == 0 ? in.readInt() : inlineIndex;
    if (index < 1 || index > references.size()) {
      throw new IOException("invalid object reference " + index);
    }
    return references.get(index - 1);
  }

  private RObject readPairlist(int firstFlags) throws IOException {
    Items items = new Items(new ArrayList<>(), new ArrayList<>());
    int flags = firstFlags;
    do {
      if ((flags & HAS_ATTRIBUTES) != 0) {
        readObject();
      }
      List<String> tag = (flags & HAS_TAG) == 0 ? List.of() : readObject().getStrings();
      items.tags().add(tag.isEmpty() ? "" : tag.getFirst());
      items.values().add(readObject());
      flags = in.readInt();
    } while ((flags & TYPE_MASK) == PAIRLIST);
    readObject(flags);
    return new RObject(items);
  }

  private RObject readEnvironment() throws IOException {
    Items variables = new Items(new ArrayList<>(), new ArrayList<>());
    RObject environment = registerReference(new RObject(variables));
    in.readInt();
    readObject();
    List<RObject> buckets = new ArrayList<>(List.of(readObject()));
    buckets.addAll(readObject().getItems());
    for (RObject bucket : buckets) {
      in.reserveHeap(OBJECT_BYTES * (long) bucket.getItems().size());
      variables.tags().addAll(bucket.getItemNames());
      variables.values().addAll(List.copyOf(bucket.getItems()));
    }
    readObject();
    return environment;
  }

  /** Returns the standard vector that an ALTREP object represents. */
  private RObject expandAltrep(List<String> classNames, RObject state) throws IOException {
    String name = classNames.isEmpty() ? "" : classNames.getFirst();
    if (name.startsWith("wrap_")) {
      return state.getItem(0);
    }
    if (name.startsWith("arrow::")) {
      return state;
    }
    if (name.equals("deferred_string")) {
      RObject numbers = new RObject(state.getItem(0).getValues());
      in.reserveHeap(64 * numbers.getLength());
      return new RObject(
          new Strings(
              IntStream.range(0, (int) numbers.getLength()).mapToObj(numbers::getText).toList()));
    }
    if (name.equals("compact_intseq") || name.equals("compact_realseq")) {
      int length = Math.max(0, (int) state.getNumber(0));
      in.reserveHeap((long) length * Double.BYTES);
      double[] sequence = new double[length];
      Arrays.setAll(sequence, i -> state.getNumber(1) + i * state.getNumber(2));
      return new RObject(new Reals(sequence));
    }
    return new RObject(new RObject.Unsupported("ALTREP class " + name));
  }

  private String readString(int flags) throws IOException {
    int length = in.readInt();
    return length == -1
        ? "NA"
        : in.readString(
            length, (flags & LATIN1) == 0 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
  }

  private Strings readStrings(long length) throws IOException {
    List<String> strings = new ArrayList<>();
    for (long remaining = length; remaining > 0; remaining--) {
      int flags = in.readInt();
      if ((flags & TYPE_MASK) != STRING) {
        throw new IOException("a character vector contains a non-string element");
      }
      in.reserveHeap(Long.BYTES);
      strings.add(readString(flags));
    }
    return new Strings(strings);
  }

  private Values readNumbers(int type, long length) throws IOException {
    int elementBytes = type == REALS ? Double.BYTES : Integer.BYTES;
    boolean onHeap =
        spool != null
            ? length <= MAX_SHORT_VECTOR_LENGTH
                || heapNumberCount + length <= MAX_HEAP_NUMBERS_WITH_SPOOL
            : length <= InputLimits.MAX_IDS
                && in.canReserveHeap(
                    length * elementBytes, length <= MAX_SAMPLE_SHEET_ROWS ? 0.75 : 0.5);
    if (!onHeap) {
      return spoolNumbers(elementBytes, length);
    }
    heapNumberCount += length;
    in.reserveHeap(length * elementBytes);
    if (type == REALS) {
      double[] values = new double[(int) length];
      for (int i = 0; i < values.length; i++) {
        values[i] = in.requireBytes(elementBytes).getDouble();
      }
      return new Reals(values);
    }
    int[] values = new int[(int) length];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readInt();
    }
    return new Ints(values, type == LOGICALS);
  }

  private Spooled spoolNumbers(int elementBytes, long length) throws IOException {
    if (spool == null) {
      in.skipBytes(length * elementBytes);
      return new Spooled(null, length);
    }
    return new Spooled(spool.spoolVector(in, elementBytes, length), length);
  }
}
