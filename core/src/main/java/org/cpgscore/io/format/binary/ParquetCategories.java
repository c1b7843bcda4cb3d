package org.cpgscore.io.format.binary;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds the categorical columns of a Parquet file in the metadata of Arrow and pandas. Dictionary
 * encoding of the pages is no evidence: writers apply it to all columns.
 */
final class ParquetCategories {
  // Indices of fields in the FlatBuffers tables of Arrow's IPC format.
  private static final int MESSAGE_HEADER = 2;
  private static final int SCHEMA_FIELDS = 1;
  private static final int FIELD_NAME = 0;
  private static final int FIELD_DICTIONARY = 4;

  private ParquetCategories() {}

  /**
   * Returns the names of the columns that the file's key-value {@code metadata} declares
   * categorical.
   */
  static Set<String> findCategoricalColumns(Map<String, String> metadata) {
    Set<String> names = new HashSet<>();
    String arrowSchema = metadata.get("ARROW:schema");
    String pandasSchema = metadata.get("pandas");
    if (arrowSchema != null) {
      addDictionaryFields(Base64.getMimeDecoder().decode(arrowSchema), names);
    } else if (pandasSchema != null) {
      for (JsonElement element :
          JsonParser.parseString(pandasSchema).getAsJsonObject().getAsJsonArray("columns")) {
        JsonObject column = element.getAsJsonObject();
        if (new JsonPrimitive("categorical").equals(column.get("pandas_type"))
            && column.get("name") instanceof JsonPrimitive name) {
          names.add(name.getAsString());
        }
      }
    }
    return names;
  }

  private static void addDictionaryFields(byte[] message, Set<String> names) {
    ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    // The root offset follows the message length and, since Arrow 0.15, a continuation marker.
    int root = followOffset(bytes, bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
    int fields = findField(bytes, findField(bytes, root, MESSAGE_HEADER), SCHEMA_FIELDS);
    for (int i = 1; i <= bytes.getInt(fields); i++) {
      int field = followOffset(bytes, fields + i * Integer.BYTES);
      int name = findField(bytes, field, FIELD_NAME);
      if (name >= 0 && findField(bytes, field, FIELD_DICTIONARY) >= 0) {
        names.add(
            new String(message, name + Integer.BYTES, bytes.getInt(name), StandardCharsets.UTF_8));
      }
    }
  }

  /** Returns the position of the table, vector or string in a field of {@code table}, or −1. */
  private static int findField(ByteBuffer bytes, int table, int fieldIndex) {
    int vtable = table - bytes.getInt(table);
    int entry = (2 + fieldIndex) * Short.BYTES;
    int offset = entry < bytes.getChar(vtable) ? bytes.getChar(vtable + entry) : 0;
    return offset == 0 ? -1 : followOffset(bytes, table + offset);
  }

  private static int followOffset(ByteBuffer bytes, int position) {
    return position + bytes.getInt(position);
  }
}
