package org.cpgscore.cohort;

/** A named design-matrix column: a numeric covariate, or the indicator of one categorical level. */
public record NumericVariable(String name, double[] values, String sourceName) {
  /** Creates a variable whose source, the phenotype column, has the same name. */
  public NumericVariable(String name, double[] values) {
    this(name, values, name);
  }
}
