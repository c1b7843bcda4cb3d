package org.cpgscore.io;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.cpgscore.runtime.InputException;
import org.cpgscore.runtime.Messages;
import org.cpgscore.stats.Indices;

/** Selects among the members (sheets, objects, datasets or entries) of a container file. */
public final class MemberSelector {
  private static final int MAX_LISTED_MEMBERS = 40;

  private static final Pattern DETECTION_NAME =
      Pattern.compile(
          "(?i)(.*[$/._ -])?(det(ect(ion)?)?[._ -]?p([._ -]?val(ue)?)?s?|detection|p[._"
              + " -]?val(ue)?s?|poobah)([._ -][^$/]*|\\d*)");

  private MemberSelector() {}

  /**
   * Returns the {@code members} that are not named as detection p-values, which lie between 0 and 1
   * as betas do.
   *
   * @throws InputException if none remains
   */
  public static <T> List<T> excludeDetectionPValues(
      InputSource source, List<T> members, Function<T, String> getName) {
    List<T> retained =
        members.stream()
            .filter(member -> !DETECTION_NAME.matcher(getName.apply(member)).matches())
            .toList();
    if (retained.isEmpty() && !members.isEmpty()) {
      throw InputException.of(
          "%s: %s contains detection p-values, not methylation values. Specify the betas.",
          source.getName(), Messages.quote(getName.apply(members.getFirst())));
    }
    return retained;
  }

  /**
   * Returns the index of the member that {@code source} requests. If it requests several, returns
   * the only one that {@code isCandidate} accepts.
   *
   * @param memberType the format's term for a member, such as "sheet"
   * @param memberNames all names, with {@code $} or {@code /} between the levels of a nested member
   * @throws InputException if no member matches or the selection is ambiguous
   */
  public static int selectSingleMember(
      InputSource source, String memberType, List<String> memberNames, IntPredicate isCandidate) {
    int[] requested = findRequestedMembers(source, memberType, memberNames);
    if (requested.length == 1) {
      return requested[0];
    }
    int[] candidates = Arrays.stream(requested).filter(isCandidate).toArray();
    if (candidates.length == 1) {
      return candidates[0];
    }
    List<String> candidateNames =
        Indices.gather(memberNames, candidates.length > 0 ? candidates : requested);
    throw InputException.of(
        "%s has several %ss: %s. Select one after a colon, for example %s.",
        source.getName(),
        memberType,
        Messages.formatList(candidateNames, MAX_LISTED_MEMBERS),
        ArgumentQuoting.quoteArgument(
            source.path().getFileName() + ":" + candidateNames.getFirst()));
  }

  /** Returns the indices of the names that match {@code source.member()}; all if it is empty. */
  public static int[] findRequestedMembers(
      InputSource source, String memberType, List<String> memberNames) {
    if (memberNames.isEmpty()) {
      throw InputException.of("%s contains no %s with data.", source.getName(), memberType);
    }
    if (source.member().isEmpty()) {
      return Indices.range(memberNames.size());
    }
    String member = source.member().get().strip();
    Pattern levelPattern =
        Pattern.compile(
            "(^|[$/])" + Pattern.quote(member.replaceFirst("^/", "")) + "($|[$/])",
            Pattern.CASE_INSENSITIVE);
    int[] exactMatches = Indices.filter(memberNames.size(), i -> memberNames.get(i).equals(member));
    int[] matches =
        exactMatches.length > 0
            ? exactMatches
            : Indices.filter(
                memberNames.size(), i -> levelPattern.matcher(memberNames.get(i).strip()).find());
    if (matches.length == 0) {
      throw InputException.of(
          "%s has no %s named %s. Select one of %s.",
          source.path().getFileName(),
          memberType,
          Messages.quote(member),
          Messages.formatList(memberNames, MAX_LISTED_MEMBERS));
    }
    return matches;
  }

  /** Rejects {@code file:member}, for formats that have no members. */
  public static void requireNoMember(InputSource source) {
    if (ZipArchive.resolveEntry(source).member().isPresent()) {
      throw InputException.of(
          "%s: this file format has no sheets or objects to select. Remove the colon and the name"
              + " after it.",
          source.getName());
    }
  }
}
