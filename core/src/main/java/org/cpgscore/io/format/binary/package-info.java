/** The .cpgm, Excel, HDF5 and Parquet formats. */
@NullMarked
package org.cpgscore.io.format.binary;

import org.jspecify.annotations.NullMarked;
