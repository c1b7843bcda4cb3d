import java.nio.file.Path;
import java.util.List;
import org.cpgscore.api.Accuracy;
import org.cpgscore.api.CpgScore;
import org.cpgscore.api.Scores;
import org.cpgscore.api.Study;
import org.cpgscore.api.Trait;

/** Builds, applies and evaluates a score on the study that {@code cpgscore demo} writes. */
public final class Example {
  private Example() {}

  /**
   * Reads the study in the directory {@code args[0]} and writes to the directory {@code args[1]}.
   */
  public static void main(String[] args) {
    Path inputDirectory = Path.of(args[0]);
    Path outputDirectory = Path.of(args[1]);
    CpgScore cpgscore = new CpgScore(System.err::println);

    Trait trait = new Trait(inputDirectory.resolve("pheno.tsv"), "trait").group("ancestry");
    Study study =
        new Study(inputDirectory.resolve("ewas.tsv"), inputDirectory.resolve("betas.tsv"))
            .manifest(inputDirectory.resolve("manifest.tsv"))
            .genome(inputDirectory.resolve("cpgs.tsv"))
            .trait(trait);
    CpgScore.Run run = cpgscore.run(study, outputDirectory);
    System.out.println("The score has " + run.weights().size() + " probes.");

    // The weights are intended for independent cohorts; the demo has only the target cohort.
    Scores scores =
        cpgscore.score(
            List.of(outputDirectory.resolve("weights.tsv")),
            inputDirectory.resolve("betas.tsv"),
            outputDirectory.resolve("new.tsv"));
    System.out.println(
        scores.samples().getFirst() + " has the score " + scores.column("weights")[0]);

    // scores.tsv contains out-of-fold scores, so its R2 is not inflated by tuning.
    for (Accuracy row :
        cpgscore.evaluate(
            outputDirectory.resolve("scores.tsv"), trait, outputDirectory.resolve("again"))) {
      if (row.score().equals("score")) {
        System.out.printf("R2 in %s: %.3f%n", row.group(), row.r2().value());
      }
    }
  }
}
