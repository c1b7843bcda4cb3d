package org.cpgscore.genome;

import java.util.List;

/**
 * A precomputed assignment of probe IDs to regions.
 *
 * @param regionLabels each probe's region, numbered from 0
 */
public record RegionList(String source, List<String> probeIds, int[] regionLabels)
    implements RegionDefinition {}
