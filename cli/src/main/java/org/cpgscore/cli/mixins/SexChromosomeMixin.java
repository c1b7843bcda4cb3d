package org.cpgscore.cli.mixins;

import picocli.CommandLine.Option;

/** The option that retains probes on the sex chromosomes. */
public final class SexChromosomeMixin {

  @Option(
      names = "--keep-sex-chromosomes",
      order = 50,
      description =
          "Use probes on X and Y, which are excluded by default because they predict sex.")
  private boolean isKept;

  public boolean isKept() {
    return isKept;
  }
}
