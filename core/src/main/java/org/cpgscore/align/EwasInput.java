package org.cpgscore.align;

import org.cpgscore.data.SummaryStatistics;

/**
 * The summary statistics of one EWAS, with what the user specified about them.
 *
 * @param stats every probe of the file
 */
public record EwasInput(SummaryStatistics stats, AlignedEwas.Options options) {}
