package org.cpgscore.io.format;

import java.util.function.Function;
import java.util.function.Supplier;
import org.cpgscore.runtime.IndexRange;

/**
 * A matrix in an output format: {@code header}, the rows in order, and {@code trailer}.
 *
 * @param rowEncoderFactory creates, for each thread, a function that encodes a range of probes
 */
public record EncodedMatrix(
    byte[] header, Supplier<Function<IndexRange, byte[]>> rowEncoderFactory, byte[] trailer) {}
