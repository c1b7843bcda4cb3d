package org.cpgscore.cli.commands.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cpgscore.cli.mixins.ColumnMixin;
import org.cpgscore.cli.mixins.InputFileMixin;
import org.cpgscore.cli.support.BaseCommand;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.format.ContentType;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.workflow.files.InspectJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cpgscore inspect}. */
@Command(
    name = "inspect",
    description = "Summarises the content of a file and shows how it is parsed.",
    footer = {
      "  cpgscore inspect betas.rds",
      "  cpgscore inspect --sumstats 'supplement.xlsx:Table S2'"
    })
public final class InspectCommand extends BaseCommand {
  @Parameters(
      paramLabel = "FILE",
      description =
          "Any input file. Its content type is detected; use one of the options to declare it"
              + " instead.")
  private List<InputSource> untypedFiles = new ArrayList<>();

  @Mixin private InputFileMixin files;
  @Mixin private ColumnMixin columns;

  @Option(
      names = {"--regions", "--blocks"},
      order = 6,
      paramLabel = "FILE",
      description = "Region list or BED file.")
  private @Nullable InputSource regions;

  @Option(
      names = "--genome",
      order = 7,
      paramLabel = "FILE",
      description = "Genome sequence or table of CpGs.")
  private @Nullable InputSource genome;

  @Override
  protected List<String> execute(ExecutionContext context) {
    List<InspectJob> jobs = new ArrayList<>();
    untypedFiles.forEach(file ->
        jobs.add(new InspectJob(List.of(file), Optional.empty(), columns.toColumnSelection())));
    files
        .withSource(ContentType.REGIONS, regions)
        .withSource(ContentType.GENOME, genome)
        .getSpecifiedFiles()
        .forEach((contentType, sources) ->
            jobs.add(
                new InspectJob(sources, Optional.of(contentType), columns.toColumnSelection())));
    if (jobs.isEmpty()) {
      throw new InputException("Specify a file, as in 'cpgscore inspect betas.rds'.");
    }
    List<String> lines = new ArrayList<>();
    for (InspectJob job : jobs) {
      lines.add("");
      job.inspectFiles(context)
          .forEach((label, value) -> lines.add(Messages.format("%-12s %s", label + ":", value)));
    }
    return lines.subList(1, lines.size());
  }
}
