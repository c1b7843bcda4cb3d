/** R's serialisation formats. */
@NullMarked
package org.cpgscore.io.format.rdata;

import org.jspecify.annotations.NullMarked;
