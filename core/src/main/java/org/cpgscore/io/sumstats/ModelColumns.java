package org.cpgscore.io.sumstats;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cpgscore.io.ArgumentQuoting;
import org.cpgscore.io.matrix.SignalColumns;
import org.cpgscore.io.table.CellText;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/**
 * Locates the statistic columns of an EWAS table, which may contain several models in wide format.
 * A column name is the name of a statistic, optionally preceded or followed by a model label:
 * {@code coef.fe}, {@code P (week)}.
 */
public final class ModelColumns {
  /** The analysis name of the model whose columns have no label. */
  private static final String UNLABELLED_MODEL_NAME = "unlabelled";

  private static final List<ColumnRole> STATISTIC_ROLES =
      List.of(
          ColumnRole.EFFECT,
          ColumnRole.RATIO,
          ColumnRole.SE,
          ColumnRole.Z,
          ColumnRole.P,
          ColumnRole.N);
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final int MAX_STATISTIC_NAME_WORDS = 4;
  private static final int MAX_LISTED_MODELS = 20;

  /**
   * Matches labels that denote another measure, such as an FDR or confidence limit, not a model.
   */
  private static final Pattern NON_MODEL_LABEL =
      Pattern.compile(
          "(?i)(^|[^a-z0-9])(het\\w*|q|q?fdr|holm|bonf\\w*|bh|corrected|ci|lower|upper|[lu]?95[lu]?|mean"
              + "|average|avg|median|sd|abs|studies|cohorts|direction|allele|or|hr)($|[^a-z0-9])");

  private static final Pattern POOLED_LABEL =
      Pattern.compile("(fe|fixed(effects?)?|meta(analysis)?|pooled|combined)(n\\d+)?");
  private static final Pattern SAMPLE_SIZE_IN_LABEL =
      Pattern.compile("(?i)\\bn\\s*=\\s*(\\d[\\d,]*)");

  /** The candidate columns of one model, by role. */
  private record Model(String label, Map<ColumnRole, List<Integer>> columns) {
    boolean hasColumn(ColumnRole role) {
      return columns.containsKey(role);
    }

    List<Integer> getColumns(ColumnRole role) {
      return columns.getOrDefault(role, List.of());
    }

    boolean hasDirection() {
      return hasColumn(ColumnRole.EFFECT) || hasColumn(ColumnRole.RATIO) || hasColumn(ColumnRole.Z);
    }

    /** Returns whether the model has both a direction and a measure of significance. */
    boolean isComplete() {
      return hasDirection()
          && (hasColumn(ColumnRole.Z) || hasColumn(ColumnRole.SE) || hasColumn(ColumnRole.P));
    }

    boolean isUnlabelled() {
      return label.isEmpty();
    }

    boolean isPooled() {
      return POOLED_LABEL.matcher(CellText.normaliseName(label)).matches();
    }

    String getName() {
      return isUnlabelled() ? UNLABELLED_MODEL_NAME : label;
    }
  }

  /** A column name, split into its statistic and its model label. */
  private record ParsedName(ColumnRole role, String label) {}

  private final TableReader table;
  private final ColumnResolver resolver;
  private final Map<String, Model> modelsByLabel = new LinkedHashMap<>();
  private final Model unlabelledModel = new Model("", new EnumMap<>(ColumnRole.class));
  private Model selectedModel = unlabelledModel;

  private ModelColumns(TableReader table, ColumnResolver resolver) {
    this.table = table;
    this.resolver = resolver;
    modelsByLabel.put("", unlabelledModel);
    // Standard names are assigned first, because they take precedence over ambiguous ones.
    for (boolean isAmbiguousPass : new boolean[] {false, true}) {
      IntStream.range(0, table.getHeader().size())
          .forEach(column -> assignColumn(column, isAmbiguousPass));
    }
  }

  /**
   * Selects the requested model, else the only one, else the pooled model of a meta-analysis.
   *
   * @param analysisNames the values of {@link Parameter#ANALYSIS}; the one that names the selected
   *     model is removed
   */
  static ModelColumns selectModel(
      TableReader table, ColumnResolver resolver, List<String> analysisNames, RunLog log) {
    ModelColumns modelColumns = new ModelColumns(table, resolver);
    modelColumns.selectedModel = modelColumns.resolveModel(analysisNames, log);
    return modelColumns;
  }

  /** Returns whether {@code table} has probe IDs, a direction and a measure of significance. */
  public static boolean hasStatisticColumns(TableReader table) {
    if (table.findProbeColumn() < 0 || SignalColumns.isSignalReport(table.getHeader())) {
      return false;
    }
    ColumnResolver resolver = new ColumnResolver(table, Map.of());
    List<Model> models = new ModelColumns(table, resolver).listUsableModels();
    return models.stream().anyMatch(Model::isComplete)
        || (table.getHeader().stream().anyMatch(ColumnRole.P::matchesName)
            && (!models.isEmpty() || DirectionColumn.findColumn(table, resolver) >= 0));
  }

  /**
   * Splits {@code columnName} at the longest prefix or suffix of words that names a statistic.
   *
   * @param useAmbiguousNames whether to match the roles' ambiguous names instead of the standard
   *     ones
   */
  private static Optional<ParsedName> parseColumnName(
      String columnName, boolean useAmbiguousNames) {
    List<MatchResult> words = WORD.matcher(columnName).results().toList();
    for (int wordCount = Math.min(MAX_STATISTIC_NAME_WORDS, words.size());
        wordCount > 0;
        wordCount--) {
      int prefixEnd = words.get(wordCount - 1).end();
      int suffixStart = words.get(words.size() - wordCount).start();
      for (ColumnRole role : STATISTIC_ROLES) {
        Predicate<String> matchesRole =
            useAmbiguousNames ? role::matchesAmbiguousName : role::matchesName;
        if (matchesRole.test(columnName.substring(0, prefixEnd))) {
          return Optional.of(new ParsedName(role, trimLabel(columnName.substring(prefixEnd))));
        }
        if (matchesRole.test(columnName.substring(suffixStart))) {
          return Optional.of(new ParsedName(role, trimLabel(columnName.substring(0, suffixStart))));
        }
      }
    }
    return Optional.empty();
  }

  private static String trimLabel(String rawLabel) {
    String label = rawLabel.replaceAll("^[^\\p{L}\\p{N}]+|[^\\p{L}\\p{N})]+$", "");
    return label.contains("(") ? label : label.replace(")", "");
  }

  private void assignColumn(int column, boolean isAmbiguousPass) {
    String columnName = table.getHeader().get(column);
    Optional<ParsedName> standardMatch = parseColumnName(columnName, false);
    Optional<ParsedName> ambiguousMatch = parseColumnName(columnName, true);
    // "log10 p" and "delta beta" end in a standard name, but the longer, ambiguous match applies.
    boolean isAmbiguous =
        ambiguousMatch.isPresent()
            && (standardMatch.isEmpty()
                || ambiguousMatch.get().label.length() < standardMatch.get().label.length());
    if (isAmbiguous != isAmbiguousPass || (standardMatch.isEmpty() && ambiguousMatch.isEmpty())) {
      return;
    }
    ParsedName parsedName = (isAmbiguous ? ambiguousMatch : standardMatch).orElseThrow();
    if (NON_MODEL_LABEL.matcher(parsedName.label).find() || !isNumericColumn(column)) {
      return;
    }
    Model model =
        modelsByLabel.computeIfAbsent(
            CellText.normaliseName(parsedName.label),
            _ -> new Model(parsedName.label, new EnumMap<>(ColumnRole.class)));
    String normalisedName = CellText.normaliseName(columnName);
    // METAL's Weight column, which accompanies a z-score, is the sample size.
    ColumnRole role =
        normalisedName.equals("weight")
                && model.hasColumn(ColumnRole.Z)
                && isSampleSizeColumn(column)
            ? ColumnRole.N
            : parsedName.role;
    boolean isRedundant =
        model.hasColumn(role) || (role == ColumnRole.EFFECT && model.hasColumn(ColumnRole.RATIO));
    // limma's B column, which has no standard error, is the log-odds and not an effect.
    boolean isLogOdds = normalisedName.equals("b") && !model.hasColumn(ColumnRole.SE);
    if (!(isAmbiguous && isRedundant) && !isLogOdds) {
      model.columns.computeIfAbsent(role, _ -> new ArrayList<>()).add(column);
    }
  }

  /** Returns false for a column of words or signs, such as "Effect" with "hyper" and "hypo". */
  private boolean isNumericColumn(int column) {
    List<String> cells = table.getPreviewValues(column);
    return cells.isEmpty()
        || cells.stream().anyMatch(cell -> cell.chars().anyMatch(Character::isDigit));
  }

  /** Returns whether the values are positive integers, or effective sizes of at least 10. */
  private boolean isSampleSizeColumn(int column) {
    return table.getPreviewValues(column).stream()
        .allMatch(
            cell -> cell.matches("[1-9]([.,]0+)?|[1-9]\\d[\\d.,]*|[1-9](,\\d{3})+(\\.\\d+)?"));
  }

  private List<Model> listUsableModels() {
    List<Model> completeModels =
        modelsByLabel.values().stream()
            .filter(
                model -> model.isComplete() && (model.isUnlabelled() || model.columns.size() > 1))
            .toList();
    if (!completeModels.isEmpty() || unlabelledModel.hasDirection()) {
      return completeModels;
    }
    // Labelled effects may have a common p-value, as in "beta (men), beta (women), p".
    return modelsByLabel.values().stream().filter(Model::hasDirection).toList();
  }

  private Model resolveModel(List<String> analysisNames, RunLog log) {
    List<Model> models = listUsableModels();
    return findModelByName(models, analysisNames)
        .or(() -> findModelBySpecifiedColumn(models))
        .orElseGet(() -> selectDefaultModel(models, analysisNames, log));
  }

  /**
   * Returns the first model that one of {@code analysisNames} identifies, and removes that name.
   */
  private static Optional<Model> findModelByName(List<Model> models, List<String> analysisNames) {
    for (String analysisName : List.copyOf(analysisNames)) {
      String key = CellText.normaliseName(analysisName);
      List<Model> exactMatches =
          models.stream()
              .filter(model -> CellText.normaliseName(model.getName()).equals(key))
              .toList();
      List<Model> matches =
          exactMatches.isEmpty()
              ? models.stream()
                  .filter(model -> CellText.normaliseName(model.getName()).contains(key))
                  .toList()
              : exactMatches;
      if (matches.size() == 1 && (models.size() > 1 || !exactMatches.isEmpty())) {
        analysisNames.remove(analysisName);
        return Optional.of(matches.getFirst());
      }
    }
    return Optional.empty();
  }

  private Optional<Model> findModelBySpecifiedColumn(List<Model> models) {
    for (ColumnRole role : STATISTIC_ROLES) {
      if (resolver.isUserSpecified(role) && resolver.hasColumn(role) && role != ColumnRole.N) {
        int column = resolver.findRequiredColumn(role);
        Optional<Model> containingModel =
            models.stream()
                .filter(model ->
                    model.columns.values().stream().anyMatch(columns -> columns.contains(column)))
                .findFirst();
        if (containingModel.isPresent() || role == ColumnRole.EFFECT || role == ColumnRole.RATIO) {
          return Optional.of(containingModel.orElse(unlabelledModel));
        }
      }
    }
    return Optional.empty();
  }

  private Model selectDefaultModel(List<Model> models, List<String> analysisNames, RunLog log) {
    if (models.size() < 2) {
      return models.isEmpty() ? unlabelledModel : models.getFirst();
    }
    List<Model> pooledModels = models.stream().filter(Model::isPooled).toList();
    boolean hasAlternativeDefault =
        models.stream()
            .anyMatch(model ->
                model.isUnlabelled() || CellText.normaliseName(model.label).matches("re|random.*"));
    if (pooledModels.size() == 1 && !hasAlternativeDefault) {
      log.addNote(
          "%s: using the pooled results, %s. To use another model, set %s to one of %s.",
          table.getName(),
          Messages.quote(pooledModels.getFirst().label),
          Parameter.ANALYSIS,
          Messages.formatList(
              models.stream().filter(model -> !model.isPooled()).map(Model::getName).toList(),
              MAX_LISTED_MODELS));
      return pooledModels.getFirst();
    }
    throw InputException.of(
        "%s has columns for several models: %s.%s Select one, for example with %s.",
        table.getName(),
        models.stream().map(this::describeModel).collect(Collectors.joining("; ")),
        analysisNames.isEmpty()
            ? ""
            : " None is identified by "
                + Messages.formatList(analysisNames, MAX_LISTED_MODELS)
                + ".",
        ArgumentQuoting.formatAssignment(Parameter.ANALYSIS, models.getLast().getName()));
  }

  private String describeModel(Model model) {
    Stream<String> columnNames =
        model.columns.values().stream().map(columns -> table.getHeader().get(columns.getFirst()));
    return Messages.quote(model.getName())
        + " ("
        + columnNames.collect(Collectors.joining(", "))
        + ")";
  }

  /** Returns the selected model's column for {@code role}, or −1. */
  int findColumn(ColumnRole role) {
    if (resolver.isUserSpecified(role)) {
      return resolver.findOptionalColumn(role);
    }
    List<Integer> candidates = selectedModel.columns.getOrDefault(role, findFallbackColumns(role));
    if (role == ColumnRole.N && candidates.size() > 1) {
      return candidates.stream()
          .filter(column -> CellText.normaliseName(table.getHeader().get(column)).contains("eff"))
          .findFirst()
          .orElse(candidates.getFirst());
    }
    return resolver.requireSingleColumn(
        role, candidates.stream().mapToInt(Integer::intValue).toArray());
  }

  /**
   * Returns the columns for {@code role} that have another label but must belong to the selected
   * model.
   */
  private List<Integer> findFallbackColumns(ColumnRole role) {
    if (role == ColumnRole.N) {
      // If there is a pooled model, an unlabelled sample size is the total and not a cohort's.
      boolean isPooledTotal =
          !selectedModel.isPooled() && modelsByLabel.values().stream().anyMatch(Model::isPooled);
      return isPooledTotal ? List.of() : unlabelledModel.getColumns(role);
    }
    if (!selectedModel.isUnlabelled()) {
      return unlabelledModel.hasDirection() ? List.of() : unlabelledModel.getColumns(role);
    }
    if (role != ColumnRole.P || !unlabelledModel.hasDirection() || unlabelledModel.isComplete()) {
      return List.of();
    }
    return modelsByLabel.values().stream()
        .filter(model ->
            !model.hasDirection() && !CellText.normaliseName(model.label).startsWith("adj"))
        .flatMap(model -> model.getColumns(role).stream())
        .toList();
  }

  /** Returns the sample size in the selected model's label, as in "Cohort A (n=442)", or NaN. */
  double parseSampleSizeFromLabel() {
    Matcher matcher = SAMPLE_SIZE_IN_LABEL.matcher(selectedModel.label);
    return matcher.find() ? Double.parseDouble(matcher.group(1).replace(",", "")) : Double.NaN;
  }

  /** Returns the label of the selected model, or the empty string. */
  String getSelectedLabel() {
    return selectedModel.label;
  }

  int countModels() {
    return listUsableModels().size();
  }
}
