package org.cpgscore.io.format.binary;

import io.jhdf.filter.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Verifies the Fletcher-32 checksum at the end of an HDF5 chunk, which jHDF's own filter discards.
 */
final class Fletcher32Filter implements Filter {
  private static final int FILTER_ID = 3;
  private static final int MODULUS = 0xffff;

  @Override
  public int getId() {
    return FILTER_ID;
  }

  @Override
  public String getName() {
    return "fletcher32";
  }

  @Override
  public byte[] decode(byte[] encoded, int[] filterData) {
    int length = encoded.length - Integer.BYTES;
    long sum = 0;
    long sumOfSums = 0;
    for (int i = 0; i < length; i += 2) {
      sum += (encoded[i] & 0xff) << Byte.SIZE | (i + 1 < length ? encoded[i + 1] & 0xff : 0);
      sumOfSums += sum % MODULUS;
    }
    int expected = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN).getInt(length);
    if ((sum - (expected & MODULUS)) % MODULUS != 0
        || (sumOfSums - (expected >>> Short.SIZE)) % MODULUS != 0) {
      throw new UncheckedIOException(new IOException("a chunk fails its Fletcher-32 checksum"));
    }
    return Arrays.copyOf(encoded, length);
  }
}
