package org.cpgscore.io.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.junit.jupiter.api.Test;

class ColumnResolverTest {
  private static ColumnResolver createResolver(
      String header, Map<ColumnRole, String> specifiedNames) {
    return new ColumnResolver(
        TestTables.createTable(header, "gene1|cg00000001|0.1|0.2"), specifiedNames);
  }

  @Test
  void matchesStandardNamesIgnoringCaseAndPunctuation() {
    ColumnResolver resolver = createResolver("gene|cpg|Std. Error|P-value", Map.of());
    assertThat(resolver.findRequiredColumn(ColumnRole.SE)).isEqualTo(2);
    assertThat(resolver.findRequiredColumn(ColumnRole.P)).isEqualTo(3);
    assertThat(resolver.findOptionalColumn(ColumnRole.Z)).isEqualTo(-1);
  }

  @Test
  void usesAmbiguousNameOnlyWithoutStandardName() {
    assertThat(createResolver("gene|cpg|beta|coef", Map.of()).findRequiredColumn(ColumnRole.WEIGHT))
        .isEqualTo(3);
    assertThat(createResolver("gene|cpg|beta|p", Map.of()).findRequiredColumn(ColumnRole.WEIGHT))
        .isEqualTo(2);
  }

  @Test
  void prefersExactSpecifiedNameToNormalisedName() {
    assertThat(
            createResolver("gene|cpg|p.fe|P_FE", Map.of(ColumnRole.P, "P_FE"))
                .findRequiredColumn(ColumnRole.P))
        .isEqualTo(3);
    assertThat(
            createResolver("gene|cpg|p.fe|p", Map.of(ColumnRole.P, "P_FE"))
                .findRequiredColumn(ColumnRole.P))
        .isEqualTo(2);
  }

  @Test
  void findsProbeColumnByContentUnlessSpecified() {
    assertThat(createResolver("id|locus|beta|p", Map.of()).findProbeColumn()).isEqualTo(1);
    assertThat(createResolver("id|locus|beta|p", Map.of(ColumnRole.PROBE, "id")).findProbeColumn())
        .isZero();
  }

  @Test
  void rejectsSeveralCandidates() {
    assertThatThrownBy(() ->
            createResolver("gene|cpg|beta|coef", Map.of()).findOptionalColumn(ColumnRole.EFFECT))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(
            "table.txt", "\"beta\"", "\"coef\"", Parameter.COLUMNS.withValue("effect=NAME"));
  }

  @Test
  void rejectsMissingRequiredColumn() {
    assertThatThrownBy(
            () -> createResolver("gene|cpg|beta|p", Map.of()).findRequiredColumn(ColumnRole.SE))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("table.txt", "\"gene\"", Parameter.COLUMNS.withValue("se=NAME"));
  }

  @Test
  void rejectsUnknownSpecifiedName() {
    assertThatThrownBy(() ->
            createResolver("gene|cpg|beta|p", Map.of(ColumnRole.P, "fdr"))
                .findOptionalColumn(ColumnRole.P))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("table.txt", "\"fdr\"", "\"beta\"");
  }
}
