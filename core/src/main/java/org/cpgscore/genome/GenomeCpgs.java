package org.cpgscore.genome;

import java.nio.IntBuffer;
import java.util.Map;

/**
 * All CpG sites of a reference genome.
 *
 * @param cpgs the ascending 1-based positions of the cytosines, by chromosome; the buffers are
 *     shared between threads, so use only absolute reads
 */
public record GenomeCpgs(String source, Map<String, IntBuffer> cpgs) {}
