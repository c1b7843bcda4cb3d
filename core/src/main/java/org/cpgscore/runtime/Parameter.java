package org.cpgscore.runtime;

import java.util.Locale;

/**
 * A user-facing parameter. Messages pass a constant as a format argument instead of spelling an
 * option, and {@link #toString} renders it in the {@link ParameterStyle} of the calling interface.
 */
public enum Parameter {
  ALPHA,
  ANALYSIS,
  ANCESTRY,
  ANCESTRY_EFFECTS,
  ANCESTRY_VARIANCE,
  BATCH,
  BATCHES,
  BLOCKS,
  BLOCKS_BY,
  BURN_IN,
  BY,
  CASE,
  CASES,
  CATEGORICAL,
  CAUSAL,
  CELLS,
  CELL_REFERENCE,
  CHAINS,
  COLUMNS,
  COMPARE,
  CONTROL,
  CONTROLS,
  CORRELATION,
  COVARIATES,
  DROP,
  DROP_SEX,
  DROP_SINGLETONS,
  EFFECTS,
  FAMILY,
  FILL,
  FOLDS,
  FORCE,
  FORMAT,
  GENOME,
  GROUP,
  H2,
  ID_COLUMN,
  IN_REGIONS,
  KEEP,
  KEEP_MEANS,
  KEEP_SEX_CHROMOSOMES,
  KINDS,
  LAMBDA,
  MANIFEST,
  MAX_CPG_GAP,
  MAX_DISTANCE,
  MAX_EFFECT,
  MEANS,
  MEMORY,
  METHOD,
  METHODS,
  METHYLATION,
  MIN_COVERAGE,
  MIN_R,
  MIN_R_DENSE,
  MIN_STUDIES,
  MISSING,
  MODEL,
  M_VALUES,
  N,
  NA_VALUES,
  NO_ALPHA,

  NO_STACK,
  NUMERIC,
  ONE_SE,
  ONLY,
  OUT,
  PAPER,
  PCS,
  PEOPLE,
  PERMUTATIONS,
  PHENO,
  PROBES,
  PRUNE_DISTANCE,
  PRUNE_R2,
  QUIET,
  RANDOM_SETS,
  REFERENCE,
  REFIT,
  REGIONS,
  REPLICATES,
  RESIDUAL_PCS,
  ROBUST,
  SCALE,
  SCORES,
  SEED,
  SHRINKAGE,
  SIGNS,
  STACK,
  STANDARDISE,
  SUBSET,
  SUMSTATS,
  SWEEPS,
  TEST,
  THREADS,
  THRESHOLDS,
  TMP,
  TO,
  TRAIN,
  TRAIN_GROUP,
  TRAIT,
  TRANSFORM,
  VARIANCE,
  WEIGHT,
  WEIGHTS,
  WINDOW,
  WINDOWS;

  /** Returns the interface-independent name, such as {@code min-coverage}. */
  public String getId() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns this parameter set to {@code value}, such as {@code --model z} on the command line. */
  public String withValue(Object value) {
    return ParameterStyle.getCurrent().formatAssignment(this, value.toString());
  }

  @Override
  public String toString() {
    return ParameterStyle.getCurrent().formatName(this);
  }
}
