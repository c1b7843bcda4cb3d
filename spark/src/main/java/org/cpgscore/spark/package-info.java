/** Runs the passes over a matrix as Spark jobs, on files of any Hadoop file system. */
@NullMarked
package org.cpgscore.spark;

import org.jspecify.annotations.NullMarked;
