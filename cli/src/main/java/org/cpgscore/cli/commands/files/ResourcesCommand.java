package org.cpgscore.cli.commands.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.annotation.GenomeReader;
import org.cpgscore.resources.Catalogue;
import org.cpgscore.resources.Resource;
import org.cpgscore.resources.ResourceCache;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code cpgscore resources}. */
@Command(
    name = "resources",
    description =
        "Lists and downloads manifests, genomes, TADs, cell references and published scores.",
    footer = {"  cpgscore resources", "  cpgscore resources download epicv2 hg38 reese2017"})
public final class ResourcesCommand extends BaseCommand {
  @Parameters(
      paramLabel = "[download] NAME",
      description =
          "Without a name, list all resources. With names, show their citations and URLs; after"
              + " 'download', also download them to the cache.")
  private List<String> arguments = new ArrayList<>();

  @Override
  protected List<String> execute(ExecutionContext context) {
    ResourceCache cache = ResourceCache.openDefault();
    Catalogue catalogue = Catalogue.loadCatalogue(cache.getDirectory());
    boolean download = !arguments.isEmpty() && arguments.getFirst().equals("download");
    List<Resource> requested =
        arguments.stream()
            .skip(download || (!arguments.isEmpty() && arguments.getFirst().equals("list")) ? 1 : 0)
            .flatMap(argument -> Arrays.stream(argument.split(",")))
            .map(name ->
                catalogue
                    .findResource(name)
                    .orElseThrow(() -> catalogue.createUnknownResourceError(name)))
            .toList();
    if (download && requested.isEmpty()) {
      throw new InputException(
          "Specify the resources to download, as in 'cpgscore resources download epicv2'.");
    }
    List<String> lines = new ArrayList<>();
    if (requested.isEmpty()) {
      lines.add(formatRow("Name", "Option", "Build", "Cached", "Description"));
      for (Resource resource : catalogue.listResources()) {
        lines.add(
            formatRow(
                resource.name(),
                resource.kind().getOptionName(),
                Objects.requireNonNullElse(resource.build(), ""),
                cache.isCached(resource) ? "yes" : "",
                resource.description()));
      }
    }
    for (Resource resource : requested) {
      if (download) {
        InputSource source = cache.fetchResource(resource, context.log());
        if (resource.kind() == Resource.Kind.GENOME) {
          // Builds the CpG index now, so that a copy of the cache includes it.
          GenomeReader.readGenome(source, context.log());
        }
      }
      lines.addAll(formatDetails(resource, cache));
    }
    lines.add(
        "The cache directory is "
            + cache.getDirectory()
            + ". It can be copied to a machine without internet access.");
    return lines;
  }

  private static String formatRow(
      String name, String option, String build, String cached, String description) {
    return Messages.format("%-22s %-16s %-6s %-7s %s", name, option, build, cached, description);
  }

  private static List<String> formatDetails(Resource resource, ResourceCache cache) {
    List<String> lines = new ArrayList<>();
    lines.add(
        resource.kind().getOptionName() + " " + resource.name() + ": " + resource.description());
    lines.add("  Cite:    " + resource.citation());
    lines.add("  Licence: " + resource.licence());
    for (Resource.File file : resource.files()) {
      Path path = cache.resolvePath(resource, file);
      lines.add("  From:    " + file.url());
      lines.add("  SHA-256: " + Objects.requireNonNullElse(file.sha256(), "none published"));
      lines.add("  Cache:   " + path + (Files.exists(path) ? "" : " (not downloaded)"));
    }
    return lines;
  }
}
