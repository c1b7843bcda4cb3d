/** Groups probes by CoMeBack, windows, genomic intervals, region lists or random assignment. */
@NullMarked
package org.cpgscore.regions;

import org.jspecify.annotations.NullMarked;
