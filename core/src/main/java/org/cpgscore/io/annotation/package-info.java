/** Readers of manifests, genomes and region definitions, and the manifest writer. */
@NullMarked
package org.cpgscore.io.annotation;

import org.jspecify.annotations.NullMarked;
