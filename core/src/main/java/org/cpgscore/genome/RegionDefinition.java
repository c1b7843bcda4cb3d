package org.cpgscore.genome;

/** The contents of a file that assigns probes to regions, by position or by ID. */
public sealed interface RegionDefinition permits GenomicIntervals, RegionList {
  /** Returns the name of the file, for messages. */
  String source();
}
