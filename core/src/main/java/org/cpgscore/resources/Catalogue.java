package org.cpgscore.resources;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.jspecify.annotations.Nullable;

/** The named resources: the built-in entries and those of {@code catalogue.json} in the cache. */
public final class Catalogue {
  private static final String FILE_NAME = "catalogue.json";
  private static final Pattern VALID_NAME = Pattern.compile("[\\p{Alnum}][\\w.-]*");
  private static final int SUGGESTION_PREFIX_LENGTH = 4;
  private static final int MAX_SUGGESTIONS = 8;

  private final Map<String, Resource> resourceByKey = new LinkedHashMap<>();

  private Catalogue() {}

  /**
   * Loads the catalogue. An entry in {@code cacheDirectory} overrides a built-in entry of the same
   * name.
   */
  public static Catalogue loadCatalogue(Path cacheDirectory) {
    Catalogue catalogue = new Catalogue();
    Path userCatalogue = cacheDirectory.resolve(FILE_NAME);
    try {
      catalogue.addEntries(
          IOUtils.resourceToString(
              "org/cpgscore/resources/" + FILE_NAME,
              StandardCharsets.UTF_8,
              Catalogue.class.getClassLoader()));
      if (Files.exists(userCatalogue)) {
        catalogue.addEntries(Files.readString(userCatalogue));
      }
    } catch (IOException | JsonParseException e) {
      throw new InputException(
          userCatalogue
              + " is not a catalogue. Expected a JSON array of objects with the keys name, kind,"
              + " description, citation, licence and files, where each file has a name and a url."
              + " Names may contain only letters, digits, \"_\", \".\" and \"-\".",
          e);
    }
    return catalogue;
  }

  private void addEntries(String json) {
    Resource[] entries = new Gson().fromJson(json, Resource[].class);
    if (entries == null || !Arrays.stream(entries).allMatch(Catalogue::isValidEntry)) {
      throw new JsonParseException("An entry has a missing key or an invalid name.");
    }
    Arrays.stream(entries).forEach(entry -> resourceByKey.put(toKey(entry.name()), entry));
  }

  /**
   * Checks for omitted keys, which Gson leaves null, and for names that would resolve outside the
   * cache.
   */
  private static boolean isValidEntry(@Nullable Resource entry) {
    return entry != null
        && Stream.of(
                entry.name(),
                entry.kind(),
                entry.description(),
                entry.citation(),
                entry.licence(),
                entry.files())
            .allMatch(Objects::nonNull)
        && VALID_NAME.matcher(entry.name()).matches()
        && !entry.files().isEmpty()
        && entry.files().stream()
            .allMatch(file ->
                file != null
                    && file.url() != null
                    && file.name() != null
                    && VALID_NAME.matcher(file.name()).matches());
  }

  private static String toKey(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  public List<Resource> listResources() {
    return List.copyOf(resourceByKey.values());
  }

  /** Returns the resource called {@code name}, ignoring case, dashes and underscores. */
  public Optional<Resource> findResource(String name) {
    return Optional.ofNullable(resourceByKey.get(toKey(name)));
  }

  /**
   * Returns the error for a {@code name} that is not in the catalogue, suggesting similar names.
   */
  public InputException createUnknownResourceError(String name) {
    String key = toKey(name);
    String prefix = key.substring(0, Math.min(SUGGESTION_PREFIX_LENGTH, key.length()));
    List<String> suggestions =
        listResources().stream()
            .map(Resource::name)
            .filter(candidate -> toKey(candidate).startsWith(prefix))
            .toList();
    return InputException.of(
        "%s: no such file or resource. %sRun 'cpgscore resources' to list the resource names.",
        name,
        suggestions.isEmpty()
            ? ""
            : "Did you mean " + Messages.formatList(suggestions, MAX_SUGGESTIONS) + "? ");
  }

  /** Rejects {@code resources} of different genome builds, suggesting compatible alternatives. */
  public void requireSingleBuild(List<Resource> resources) {
    for (Resource first : resources) {
      for (Resource second : resources) {
        if (first.getGenomeBuild().conflictsWith(second.getGenomeBuild())) {
          String alternatives =
              Stream.of(
                      findVariant(first, second.getGenomeBuild()),
                      findVariant(second, first.getGenomeBuild()))
                  .flatMap(Optional::stream)
                  .map(Resource::formatAssignment)
                  .collect(Collectors.joining(" or "));
          throw InputException.of(
              "%s uses genome build %s, but %s uses %s. Use %s.",
              first.formatAssignment(),
              first.build(),
              second.formatAssignment(),
              second.build(),
              alternatives.isEmpty() ? "files of the same build" : alternatives);
        }
      }
    }
  }

  /** Returns the variant of {@code resource} for {@code build}, if the catalogue has one. */
  private Optional<Resource> findVariant(Resource resource, GenomeBuild build) {
    String baseName = resource.name().replaceFirst("-?hg\\d\\d$", "");
    return Stream.of(baseName + build.getId(), baseName)
        .flatMap(name -> findResource(name).stream())
        .filter(variant -> variant.getGenomeBuild() == build)
        .findFirst();
  }
}
