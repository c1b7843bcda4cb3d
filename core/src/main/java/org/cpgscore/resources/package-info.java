/** Catalogues, downloads and caches the public files that can be specified by name. */
@NullMarked
package org.cpgscore.resources;

import org.jspecify.annotations.NullMarked;
