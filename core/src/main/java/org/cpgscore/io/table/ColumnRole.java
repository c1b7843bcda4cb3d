package org.cpgscore.io.table;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.runtime.Parameter;

/**
 * The meaning of a column, with the {@linkplain CellText#normaliseName normalised} names that
 * identify it.
 */
public enum ColumnRole {
  PROBE(
      "probe probeid probes probename cpg cpgid cpgs cpgsite cpgname cpgmarker markername marker"
          + " ilmnid illuminaid targetid idref name id predvar site term rsnumber"
          + " compositeelementref",
      ""),
  EFFECT(
      "beta betas effect coef coeff coefs coefficient estimate est logfc log2fc logfoldchange"
          + " log2foldchange effectsize effsize effectestimate betacoef betacoefficient"
          + " betaestimate regressioncoefficient regressioncoef logor loghr lnor logoddsratio"
          + " slope",
      "weight b deltabeta betadifference betadiff meandifference meandiff methylationdifference"
          + " methdiff difference diff"),
  RATIO("or oddsratio hr hazardratio rr riskratio", ""),
  SE("se stderr stderror sterr standarderror sebeta betase coefficientse coefse secoef", ""),
  Z(
      "z zscore zvalue zval zstat zstatistic t tstat tstatistic tvalue tval tscore statistic"
          + " teststatistic",
      ""),
  P(
      "p pvalue pval pvals pvalues prt prz rawp rawpvalue nominalp nominalpvalue",
      "log10p log10pvalue log10pval neglog10p neglog10pvalue mlog10p nlog10p minuslog10p logp"
          + " logpvalue logpval neglogp mlogp minuslogp lnp lnpvalue"),
  N(
      "neff neffective effectiven n samplesize nsamples ntotal totaln totalsamplesize nforprobe"
          + " nobs nmiss",
      ""),
  DIRECTION("direction directions sign signs effectdirection directionofeffect", ""),
  CHR("chr chrom chromosome seqnames cpgchrm chrm", ""),
  POS("pos position mapinfo bp coordinate coordinates genomiccoordinate", "location"),
  START("start chromstart cpgbeg", ""),
  REGION("region regionid cluster clusterid block blockid cmr cmrid comethylcluster tad tadid", ""),
  WEIGHT(
      "weight weights coef coefs coeff coefficient coefficients coefficienttraining",
      "beta betas effect effectsize estimate s0 s1 value"),
  MEAN("mean means meanbeta meanbetavalue goldstandard2", "medianbycpg"),
  SAMPLE("sample sampleid samplename samples id iid basename geoaccession", "");

  /** The column name that specifies that no column has a role. */
  static final String NO_COLUMN = "none";

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<String> standardNames;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> ambiguousNames;

  ColumnRole(String standardNames, String ambiguousNames) {
    this.standardNames = splitNames(standardNames);
    this.ambiguousNames = splitNames(ambiguousNames);
  }

  private static Set<String> splitNames(String names) {
    return names.isEmpty() ? Set.of() : Set.of(names.split(" "));
  }

  /** Returns the role with {@code id}, ignoring case. */
  public static Optional<ColumnRole> fromId(String id) {
    return Arrays.stream(values()).filter(role -> role.getId().equalsIgnoreCase(id)).findFirst();
  }

  /** Returns the role IDs that {@link Parameter#COLUMNS} accepts. */
  public static List<String> listIds() {
    return Arrays.stream(values()).map(ColumnRole::getId).toList();
  }

  public String getId() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the argument that specifies this role's column, with a placeholder for its name. */
  public String formatAssignment() {
    return Parameter.COLUMNS.withValue(getId() + "=NAME");
  }

  /** Returns the argument that specifies that no column has this role. */
  public String formatExclusion() {
    return Parameter.COLUMNS.withValue(getId() + "=" + NO_COLUMN);
  }

  /** Returns whether the model term {@code term} is the intercept. */
  public static boolean isIntercept(String term) {
    return !ProbeIds.isProbeId(term)
        && CellText.normaliseName(term).matches("x?intercept|constant");
  }

  /** Returns whether {@code columnName} is a standard name of this role. */
  public boolean matchesName(String columnName) {
    return standardNames.contains(CellText.normaliseName(columnName));
  }

  /** Returns whether {@code columnName} identifies this role if no column has a standard name. */
  public boolean matchesAmbiguousName(String columnName) {
    return ambiguousNames.contains(CellText.normaliseName(columnName));
  }
}
