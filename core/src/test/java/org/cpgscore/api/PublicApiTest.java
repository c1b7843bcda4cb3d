package org.cpgscore.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cpgscore.data.Scale;
import org.cpgscore.data.Weights;
import org.cpgscore.evaluation.Estimate;
import org.cpgscore.methods.MethodName;
import org.cpgscore.runtime.InputException;
import org.junit.jupiter.api.Test;

/** Checks that the public API retains every released signature. Additions are allowed. */
class PublicApiTest {
  private static final Path RELEASED_SIGNATURES =
      Path.of("src/test/resources/released/0.1.0/api-signatures.txt");

  private static final List<Class<?>> API_TYPES =
      List.of(
          Accuracy.class,
          CpgScore.class,
          Scores.class,
          Study.class,
          Trait.class,
          MethodName.class,
          Weights.class,
          Scale.class,
          Estimate.class,
          InputException.class);

  @Test
  void retainsReleasedSignatures() throws IOException {
    List<String> expected = Files.readAllLines(RELEASED_SIGNATURES);
    List<String> actual = API_TYPES.stream().flatMap(PublicApiTest::listSignatures).toList();
    assertThat(expected).isNotEmpty();
    assertThat(expected.stream().filter(signature -> !actual.contains(signature)))
        .as("released signatures that were removed or changed")
        .isEmpty();
  }

  /** Lists the declaration, supertypes, public members and public nested types of {@code type}. */
  private static Stream<String> listSignatures(Class<?> type) {
    Stream<Type> supertypes =
        Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()),
            Arrays.stream(type.getGenericInterfaces()));
    return Stream.of(
            Stream.of(type.toGenericString()),
            supertypes.map(supertype -> type.getName() + " extends " + supertype.getTypeName()),
            Arrays.stream(type.getConstructors()).map(Constructor::toGenericString),
            Arrays.stream(type.getFields()).map(Field::toGenericString),
            Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() == type && !method.isSynthetic())
                .map(Method::toGenericString),
            Arrays.stream(type.getClasses())
                .filter(nestedType -> nestedType.getDeclaringClass() == type)
                .flatMap(PublicApiTest::listSignatures))
        .flatMap(signatures -> signatures);
  }
}
