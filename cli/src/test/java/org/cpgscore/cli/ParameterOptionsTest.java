package org.cpgscore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.ParameterStyle;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ParameterOptionsTest {
  private static Stream<String> listOptionNames(CommandLine command) {
    return Stream.concat(
        command.getCommandSpec().optionsMap().keySet().stream(),
        command.getSubcommands().values().stream().flatMap(ParameterOptionsTest::listOptionNames));
  }

  @Test
  void everyParameterIsAnOptionOfSomeCommand() {
    CommandLine root =
        Main.createCommandLine(Optional.empty(), new PrintWriter(Writer.nullWriter()));
    List<String> expected =
        ParameterStyle.COMMAND_LINE.callInScope(
            () -> Arrays.stream(Parameter.values()).map(Parameter::toString).toList());
    assertThat(listOptionNames(root)).containsAll(expected);
  }
}
