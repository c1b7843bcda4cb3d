/**
 * LDpred2 (Privé, Arbel and Vilhjálmsson 2020; Privé et al. 2023) on blocks of probes, as adapted
 * by Sandås et al. 2025.
 */
@NullMarked
package org.cpgscore.methods.ldpred2;

import org.jspecify.annotations.NullMarked;
