package org.cpgscore.cli.support;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Adapts a mixin's options to a command that uses only some of them, or has different defaults. */
public record OptionCustomizer(CommandSpec command) {

  public OptionCustomizer removeOptions(List<String> options) {
    options.forEach(name -> command.remove(command.findOption(name)));
    return this;
  }

  /** Replaces the help text of the option {@code name}, and makes it optional. */
  public OptionCustomizer setDescription(String name, String description) {
    OptionSpec option = command.findOption(name);
    command.remove(option);
    command.addOption(option.toBuilder().required(false).description(description).build());
    return this;
  }
}
