/** Genome builds, probe positions, manifests and region definitions. */
@NullMarked
package org.cpgscore.genome;

import org.jspecify.annotations.NullMarked;
