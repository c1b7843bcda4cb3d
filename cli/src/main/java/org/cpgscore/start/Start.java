package org.cpgscore.start;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.apache.commons.io.IOUtils;
import org.cpgscore.cli.Main;

/**
 * The jar's entry point. A manifest cannot add the Vector API module or set the heap size, so a JVM
 * without that module starts a child JVM with the options of {@code bin/jvm.options}.
 */
public final class Start {
  private static final String JVM_OPTIONS_RESOURCE = "/org/cpgscore/start/jvm.options";

  private Start() {}

  /** Runs the program and exits with its exit code. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()) {
      Main.main(args);
      return;
    }
    Process child = new ProcessBuilder(buildCommand(args)).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> terminateProcess(child)));
    System.exit(child.waitFor());
  }

  /** Builds the child's command line, in which later JVM options override earlier ones. */
  private static List<String> buildCommand(String[] args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // The java launcher cannot read an argument file inside a jar.
    IOUtils.resourceToString(JVM_OPTIONS_RESOURCE, StandardCharsets.UTF_8)
        .lines()
        .filter(line -> line.startsWith("-"))
        .forEach(command::add);
    HeapOption.fromArguments(args).ifPresent(command::add);
    try (Scanner options = new Scanner(System.getenv().getOrDefault("CPGSCORE_JAVA_OPTS", ""))) {
      options.forEachRemaining(command::add);
    }
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(args));
    return command;
  }

  /** Terminates {@code process} and waits for it to delete its partial output. */
  private static void terminateProcess(Process process) {
    process.destroy();
    try {
      process.waitFor();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
