/** SVG figures. The only package that uses Lets-Plot. */
@NullMarked
package org.cpgscore.report.plot;

import org.jspecify.annotations.NullMarked;
