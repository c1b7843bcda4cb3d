package org.cpgscore.resources;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import org.cpgscore.genome.GenomeBuild;
import org.cpgscore.runtime.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * A named public file, or a set of related files.
 *
 * @param build {@code hg19} or {@code hg38}; null if the resource contains no genomic positions
 * @param files the primary file, to which the name resolves, followed by any companion files
 */
public record Resource(
    String name,
    Kind kind,
    @Nullable String build,
    String description,
    String citation,
    String licence,
    List<File> files) {
  /** The content type of a resource, which determines the parameter that accepts it. */
  public enum Kind {
    @SerializedName("manifest")
    MANIFEST(Parameter.MANIFEST),
    @SerializedName("genome")
    GENOME(Parameter.GENOME),
    @SerializedName("blocks")
    BLOCKS(Parameter.BLOCKS),
    @SerializedName("weights")
    WEIGHTS(Parameter.WEIGHTS),
    @SerializedName("means")
    MEANS(Parameter.MEANS),
    @SerializedName("cells")
    CELLS(Parameter.CELL_REFERENCE);

    private final Parameter parameter;

    Kind(Parameter parameter) {
      this.parameter = parameter;
    }

    /** Returns the name of the accepting parameter, in the syntax of the calling interface. */
    public String getOptionName() {
      return parameter.toString();
    }
  }

  /**
   * One file of a resource.
   *
   * @param name the file name in the cache
   * @param sha256 the published checksum, or null if there is none
   */
  public record File(String name, String url, @Nullable String sha256) {}

  public GenomeBuild getGenomeBuild() {
    return build == null ? GenomeBuild.UNKNOWN : GenomeBuild.detectFromName(build);
  }

  /** Returns the parameter setting that selects this resource. */
  String formatAssignment() {
    return kind.parameter.withValue(name);
  }
}
