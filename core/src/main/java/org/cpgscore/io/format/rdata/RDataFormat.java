package org.cpgscore.io.format.rdata;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.cpgscore.data.MethylationMatrix;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.InputStreams;
import org.cpgscore.io.MemberSelector;
import org.cpgscore.io.ZipArchive;
import org.cpgscore.io.format.ColumnarFrame;
import org.cpgscore.io.format.MatrixFormat;
import org.cpgscore.io.format.TableFormat;
import org.cpgscore.io.format.rdata.RObjectExtractor.Member;
import org.cpgscore.io.matrix.FloatColumn;
import org.cpgscore.io.matrix.MatrixLayout;
import org.cpgscore.io.table.TableReader;
import org.cpgscore.runtime.ExecutionContext;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.runtime.RunLog;
import org.cpgscore.stats.Indices;
import org.jspecify.annotations.Nullable;

/** R's .rds and .RData files. */
public final class RDataFormat implements TableFormat, MatrixFormat {
  private static final String MEMBER_KIND = "object";

  private static final Pattern SIGNATURE =
      Pattern.compile("RD[XBA][1-9]\r?\n|[XB]\n[\\x00-\\x03]{4}|A\r?\n[23]\r?\n\\d{6}\r?\n");

  /** The methylation assays, in order of preference. They are the same data on different scales. */
  private static final List<String> ASSAY_NAMES = List.of("beta", "betas", "exprs", "m", "meth");

  @Override
  public boolean canRead(InputSource source, byte[] prefix) {
    return SIGNATURE.matcher(new String(prefix, StandardCharsets.ISO_8859_1)).lookingAt();
  }

  @Override
  public String describeFormat(InputSource source) {
    return "R";
  }

  @Override
  public Optional<TableReader> openPreview(InputSource source) {
    List<Member> members = retainPreferredAssays(readMembers(source, null, _ -> {}));
    return Optional.of(
        selectMember(source, members, TableReader::hasProbeIds, true)
            .frame()
            .openTable(source.getName()));
  }

  @Override
  public TableReader openTable(InputSource source, Predicate<TableReader> isCandidate) {
    Member member = selectMember(source, readMembers(source, null, _ -> {}), isCandidate, false);
    if (member.hasSkippedValues()) {
      throw InputException.of(
          "%s has too many numeric values to be read as a table. Save the table in a separate"
              + " file.",
          source.getName());
    }
    return member.frame().openTable(source.getName());
  }

  @Override
  public MethylationMatrix readMatrix(
      InputSource source, Predicate<String> isRequested, ExecutionContext context) {
    try (RunLog.Step step =
            context.log().startStep("Reading " + source.getName(), source.getByteCount());
        VectorSpool spool =
            InputStreams.isCompressed(source)
                ? new OffHeapVectorSpool(context.memory())
                : new FileVectorSpool(source)) {
      List<Member> allMembers = readMembers(source, spool, step::advance);
      List<Member> members =
          Indices.gather(
              allMembers,
              MemberSelector.findRequestedMembers(
                  ZipArchive.resolveEntry(source), MEMBER_KIND, listNames(allMembers)));
      if (members.stream()
          .anyMatch(member -> member.isAssay() && member.getSimpleName().equals("Green"))) {
        throw InputException.of(
            "%s contains raw intensities by bead address. Preprocess it, for example with minfi's"
                + " preprocessNoob, and save the result.",
            source.getName());
      }
      List<Member> candidates =
          MemberSelector.excludeDetectionPValues(source, members, Member::name);
      Member selected =
          selectMember(
              source, retainPreferredAssays(candidates), MatrixLayout::isMatrixTable, true);
      if (selected.getSimpleName().equals("M") && findAssay(members, selected, "Cov").isPresent()) {
        throw InputException.of(
            "%s contains read counts (the assays M and Cov). Save the matrix M / Cov instead.",
            source.getName());
      }
      Optional<Member> unmethylated = findAssay(members, selected, "Unmeth");
      if (!selected.getSimpleName().equals("Meth") || unmethylated.isEmpty()) {
        return selected.frame().readMatrix(source.getName(), isRequested, context);
      }
      context
          .log()
          .addNote(
              "%s contains signal intensities; betas are computed as M / (M + U), as minfi's"
                  + " getBeta does.",
              source.getName());
      boolean isMethylatedFirst =
          members.stream()
              .takeWhile(member -> !member.name().equals(selected.name()))
              .noneMatch(member -> member.name().equals(unmethylated.get().name()));
      return computeBetas(source, selected, unmethylated.get(), isMethylatedFirst)
          .readMatrix(source.getName(), isRequested, context);
    }
  }

  private static Optional<Member> findAssay(List<Member> members, Member sibling, String name) {
    return members.stream()
        .filter(
            member -> member.isAssayOfSameObject(sibling) && member.getSimpleName().equals(name))
        .findFirst();
  }

  /**
   * Returns the betas of a MethylSet.
   *
   * @param isMethylatedFirst whether {@code methylated} precedes {@code unmethylated} in the spool
   */
  private static ColumnarFrame computeBetas(
      InputSource source, Member methylated, Member unmethylated, boolean isMethylatedFirst) {
    ColumnarFrame frame = methylated.frame();
    ColumnarFrame other = requireReadable(source, unmethylated).frame();
    if (frame.rowCount() != other.rowCount() || !frame.names().equals(other.names())) {
      throw InputException.of(
          "%s has different probes or samples in the assays Meth and Unmeth. Save the result of"
              + " getBeta() instead.",
          source.getName());
    }
    List<ColumnarFrame.Column> columns = new ArrayList<>(frame.columns());
    for (int i = 1; i < columns.size(); i++) {
      columns.set(
          i,
          new ColumnarFrame.NumericColumn(
              new BetaColumn(columns.get(i), other.columns().get(i), isMethylatedFirst)));
    }
    return new ColumnarFrame(frame.names(), columns, frame.rowCount());
  }

  /** M / (M + U), with negative intensities, which background subtraction can produce, as 0. */
  private record BetaColumn(
      FloatColumn methylated, FloatColumn unmethylated, boolean isMethylatedFirst)
      implements FloatColumn {
    @Override
    public void readFloats(int fromRow, int count, float[] destination, int offset) {
      float[] unmethylatedValues = new float[count];
      unmethylated.readFloats(fromRow, count, unmethylatedValues, 0);
      methylated.readFloats(fromRow, count, destination, offset);
      for (int i = 0; i < count; i++) {
        float intensity = Math.max(0, destination[offset + i]);
        destination[offset + i] = intensity / (intensity + Math.max(0, unmethylatedValues[i]));
      }
    }

    @Override
    public void releaseStorage() {
      // Releasing a column of the second assay would also release all of the first.
      (isMethylatedFirst ? methylated : unmethylated).releaseStorage();
    }
  }

  /** Returns {@code members} with only the most preferred assay of each Bioconductor object. */
  private static List<Member> retainPreferredAssays(List<Member> members) {
    return members.stream()
        .filter(member ->
            !member.isAssay()
                || members.stream()
                    .noneMatch(other ->
                        other.isAssayOfSameObject(member)
                            && getAssayRank(other) < getAssayRank(member)))
        .toList();
  }

  private static int getAssayRank(Member assay) {
    int index = ASSAY_NAMES.indexOf(assay.getSimpleName().toLowerCase(Locale.ROOT));
    return index < 0 ? ASSAY_NAMES.size() : index;
  }

  /**
   * Returns the only member that {@code isCandidate} accepts.
   *
   * @param expectsMatrix whether an unreadable matrix is a candidate, so that no other member is
   *     silently read in its stead
   */
  private static Member selectMember(
      InputSource source,
      List<Member> members,
      Predicate<TableReader> isCandidate,
      boolean expectsMatrix) {
    int index =
        MemberSelector.selectSingleMember(
            ZipArchive.resolveEntry(source),
            MEMBER_KIND,
            listNames(members),
            i -> {
              Member member = members.get(i);
              return member.frame().columns().isEmpty()
                  ? expectsMatrix && member.kind() != RObjectExtractor.Kind.TABLE
                  : isCandidate.test(
                      member.frame().withMetadata(Map.of()).openTable(source.getName()));
            });
    return requireReadable(source, members.get(index));
  }

  private static Member requireReadable(InputSource source, Member member) {
    String reason = member.unreadableReason();
    if (reason != null) {
      throw InputException.of(
          "%s: %s %s",
          source.getName(),
          member.name().isEmpty() ? "the object" : Messages.quote(member.name()),
          reason);
    }
    return member;
  }

  private static List<String> listNames(List<Member> members) {
    return members.stream().map(Member::name).toList();
  }

  private static List<Member> readMembers(
      InputSource source, @Nullable VectorSpool spool, LongConsumer progress) {
    byte[] prefix = InputStreams.readPrefix(source, PREFIX_LENGTH);
    if (InputStreams.startsWith(prefix, "A") || InputStreams.startsWith(prefix, "RDA")) {
      throw InputException.of(
          "%s was saved with ascii = TRUE, which is not supported. Save it with ascii = FALSE.",
          source.getName());
    }
    try (RInput in = RInput.openSource(source, progress)) {
      List<Member> members = RObjectExtractor.extractMembers(RParser.parseFile(in, spool));
      if (members.isEmpty()) {
        throw InputException.of(
            "%s contains no matrix, data frame or named vector with data.", source.getName());
      }
      return members;
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }
}
