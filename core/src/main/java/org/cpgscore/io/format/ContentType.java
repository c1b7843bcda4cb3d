package org.cpgscore.io.format;

import org.cpgscore.runtime.Parameter;

/** The type of data in an input file. */
public enum ContentType {
  METHYLATION(Parameter.METHYLATION),
  SUMSTATS(Parameter.SUMSTATS),
  WEIGHTS(Parameter.WEIGHTS),
  PHENO(Parameter.PHENO),
  MANIFEST(Parameter.MANIFEST),
  REGIONS(Parameter.REGIONS),
  GENOME(Parameter.GENOME);

  private final Parameter parameter;

  ContentType(Parameter parameter) {
    this.parameter = parameter;
  }

  /** Returns the parameter that accepts this type of file, as the calling interface spells it. */
  public String getOptionName() {
    return parameter.toString();
  }
}
