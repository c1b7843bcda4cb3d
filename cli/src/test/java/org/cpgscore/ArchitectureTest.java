package org.cpgscore;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Enforces the package order that docs/contributing.md documents, which also excludes cycles. */
class ArchitectureTest {

  private static final String ROOT = "org.cpgscore.";
  private static final int MAX_CLASSES_PER_PACKAGE = 15;
  private static final Pattern CODE_SPAN = Pattern.compile("`([a-z0-9.]+)`");
  private static final Pattern OPTION_LITERAL =
      Pattern.compile("\".*(?<![\\w-])--(?!add-modules)[a-z]{2}.*\"");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.cpgscore");

  /** Returns the packages in the first column of the documented table, in order. */
  private static List<String> readDocumentedPackages() throws IOException {
    return Files.readAllLines(Path.of("../docs/contributing.md")).stream()
        .dropWhile(line -> !line.startsWith("| Package |"))
        .takeWhile(line -> line.startsWith("|"))
        .flatMap(row -> CODE_SPAN.matcher(row.substring(0, row.indexOf('|', 1))).results())
        .map(match -> ROOT + match.group(1))
        .toList();
  }

  @Test
  void packagesDependOnlyOnEarlierPackages() throws IOException {
    List<String> order = readDocumentedPackages();
    assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(order);
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency ->
                    order.indexOf(
                            dependency.getTargetClass().getBaseComponentType().getPackageName())
                        > order.indexOf(dependency.getOriginClass().getPackageName()))
                .map(Dependency::getDescription))
        .isEmpty();
  }

  @Test
  void packagesAreSmall() {
    Map<String, Long> classCounts =
        CLASSES.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
    assertThat(classCounts)
        .allSatisfy((name, count) ->
            assertThat(count).as(name).isLessThanOrEqualTo(MAX_CLASSES_PER_PACKAGE));
  }

  @Test
  void onlyThePlotPackageUsesLetsPlot() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "report.plot")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.jetbrains.letsPlot..")
        .check(CLASSES);
  }

  @Test
  void libraryNeitherPrintsNorExits() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + "cli..", ROOT + "start")
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }

  @Test
  void librarySpellsNoCommandLineOption() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("../core/src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readAllLines(file))
            .as(file.toString())
            .noneMatch(OPTION_LITERAL.asPredicate());
      }
    }
  }
}
