package org.cpgscore.genome;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The version of the human genome that positions refer to. */
public enum GenomeBuild {
  HG18("hg18|ncbi36|grch36"),
  HG19("hg19|grch37"),
  HG38("hg38|grch38"),
  UNKNOWN("(?!)");

  @SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
  private final Pattern namePattern;

  GenomeBuild(String nameRegex) {
    this.namePattern = Pattern.compile(nameRegex, Pattern.CASE_INSENSITIVE);
  }

  /**
   * Returns the build named in {@code text}, a file or column name, or {@link #UNKNOWN} unless it
   * names exactly one.
   */
  public static GenomeBuild detectFromName(String text) {
    List<GenomeBuild> matches =
        Arrays.stream(values()).filter(build -> build.namePattern.matcher(text).find()).toList();
    return matches.size() == 1 ? matches.getFirst() : UNKNOWN;
  }

  public GenomeBuild orElse(GenomeBuild other) {
    return this == UNKNOWN ? other : this;
  }

  public boolean conflictsWith(GenomeBuild other) {
    return this != other && this != UNKNOWN && other != UNKNOWN;
  }

  public String getId() {
    return name().toLowerCase(Locale.ROOT);
  }
}
