package org.cpgscore.io.annotation;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cpgscore.genome.GenomeCpgs;
import org.cpgscore.io.CacheDirectory;
import org.cpgscore.io.Checksums;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.dataset.FormatRegistry;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.ColumnRole;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Parameter;
import org.cpgscore.runtime.RunLog;

/** Reads the CpG positions of a genome from a 2bit file, a FASTA file or a table of positions. */
public final class GenomeReader {
  /** Scanning a smaller file takes about as long as looking up its index. */
  private static final long MIN_CACHED_BYTES = 4L << 20;

  /** The number of leading bytes from which the sequence format is detected. */
  private static final int PREFIX_BYTES = 512;

  private static final Pattern CHROMOSOME_IN_FILE_NAME =
      Pattern.compile("(?i)chr(\\d+|[XYM])(?![a-z0-9])");

  private GenomeReader() {}

  /** Reads {@code source}, or its cached index if the same content was read before. */
  public static GenomeCpgs readGenome(InputSource source, RunLog log) {
    return readGenome(source, CacheDirectory.getPath(), log);
  }

  static GenomeCpgs readGenome(InputSource source, Path cacheDirectory, RunLog log) {
    source.requireFile();
    if (source.getByteCount() < MIN_CACHED_BYTES) {
      return scanGenome(source, log);
    }
    // The key includes the file name, which is the only source of a position list's chromosome.
    String cacheKey =
        source.getStem() + "-" + source.getByteCount() + "-" + Checksums.computeCrc32c(source);
    Path indexFile = cacheDirectory.resolve("genomes").resolve(cacheKey + ".cpgi");
    Optional<GenomeCpgs> cachedGenome = GenomeIndex.readIndex(indexFile, source.getName());
    if (cachedGenome.isPresent()) {
      return cachedGenome.get();
    }
    GenomeCpgs genome = scanGenome(source, log);
    try {
      GenomeIndex.writeIndex(genome, indexFile);
    } catch (IOException e) {
      log.addNote(
          "Cannot cache the CpG index in %s. Set CPGSCORE_CACHE to a writable directory to avoid"
              + " indexing the genome on every run.",
          cacheDirectory);
    }
    return genome;
  }

  /** Returns whether {@code source} is in 2bit or FASTA format. */
  public static boolean isSequenceFile(InputSource source) {
    byte[] prefix = InputStreams.readPrefix(source, PREFIX_BYTES);
    return TwoBitScanner.canRead(prefix) || FastaScanner.canRead(prefix);
  }

  private static GenomeCpgs scanGenome(InputSource source, RunLog log) {
    CpgCollector collector = new CpgCollector();
    try (RunLog.Step step = log.startStep("Indexing " + source.getName(), source.getByteCount())) {
      byte[] prefix = InputStreams.readPrefix(source, PREFIX_BYTES);
      if (TwoBitScanner.canRead(prefix)) {
        TwoBitScanner.scanFile(source, collector, step::advance);
      } else if (FastaScanner.canRead(prefix)) {
        FastaScanner.scanFile(source, collector, step::advance);
      } else {
        scanTable(source, collector);
      }
    }
    GenomeCpgs genome = collector.buildGenome(source.getName());
    if (genome.cpgs().isEmpty()) {
      throw InputException.of(
          "%s contains no CpGs. %s requires a FASTA file, a 2bit file or a table of CpG positions.",
          source.getName(), Parameter.GENOME);
    }
    return genome;
  }

  private static void scanTable(InputSource source, CpgCollector collector) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      int columnCount = table.getHeader().size();
      Matcher fileNameMatcher = CHROMOSOME_IN_FILE_NAME.matcher(source.getName());
      if (columnCount == 1 && !fileNameMatcher.find()) {
        throw InputException.of(
            "%s has positions but no chromosome. Add a chr column, or include the chromosome in the"
                + " file name, for example cpgs_chr22.txt.",
            source.getName());
      }
      ColumnResolver resolver = new ColumnResolver(table, Map.of());
      boolean hasNamedColumns = table.hasHeader() && columnCount > 1;
      boolean isBed =
          hasNamedColumns ? resolver.findOptionalColumn(ColumnRole.POS) < 0 : columnCount > 2;
      int chromosomeColumn = hasNamedColumns ? resolver.findRequiredColumn(ColumnRole.CHR) : 0;
      int positionColumn =
          hasNamedColumns
              ? resolver.findRequiredColumn(isBed ? ColumnRole.START : ColumnRole.POS)
              : Math.min(1, columnCount - 1);
      String fileNameChromosome = columnCount == 1 ? fileNameMatcher.group() : "";
      table.forEachRow(row -> {
        int position = table.parsePosition(row, positionColumn);
        if (position < 0) {
          throw table.createCellError(
              row, positionColumn, "is not a position (a non-negative integer)");
        }
        collector.setChromosome(
            columnCount == 1 ? fileNameChromosome : row.cells().get(chromosomeColumn));
        collector.addPosition(isBed ? position + 1 : position);
      });
    }
  }
}
