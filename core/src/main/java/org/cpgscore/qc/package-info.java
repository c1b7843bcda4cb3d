/** Quality control of samples, including overlap between an EWAS and a target cohort. */
@NullMarked
package org.cpgscore.qc;

import org.jspecify.annotations.NullMarked;
