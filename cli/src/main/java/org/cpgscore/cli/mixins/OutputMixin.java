package org.cpgscore.cli.mixins;

import java.nio.file.Path;
import org.cpgscore.io.InputSource;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.Parameter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The option {@code --out}, with a command-specific description and default. */
@Command
public final class OutputMixin {
  private final OptionSpec option;

  private OutputMixin(String label, String helpText, @Nullable String defaultPath) {
    option =
        OptionSpec.builder("--out")
            .order(15)
            .type(Path.class)
            .converters(OutputMixin::parseLocalPath)
            .required(defaultPath == null)
            .defaultValue(defaultPath)
            .paramLabel(label)
            .description(helpText)
            .build();
  }

  public static OutputMixin forFile(String helpText) {
    return new OutputMixin("FILE", helpText, null);
  }

  /** Returns a required option for a directory of {@code content}. */
  public static OutputMixin forDirectory(String content) {
    return new OutputMixin("DIR", "Output directory for " + content + ".", null);
  }

  public static OutputMixin forDirectory(String content, String defaultPath) {
    return new OutputMixin(
        "DIR", "Output directory for " + content + " (default: " + defaultPath + ").", defaultPath);
  }

  @Spec
  void registerOption(CommandSpec mixin) {
    mixin.addOption(option);
  }

  public Path getPath() {
    return option.getValue();
  }

  private static Path parseLocalPath(String name) {
    if (name.matches("\\w{2,}://.*")) {
      throw InputException.of(
          "%s must be a local path, not the URL %s.", Parameter.OUT, Messages.quote(name));
    }
    return InputSource.expandHomeDirectory(name);
  }
}
