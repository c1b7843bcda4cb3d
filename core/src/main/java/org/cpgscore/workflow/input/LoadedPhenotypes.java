package org.cpgscore.workflow.input;

import java.util.Optional;
import org.cpgscore.cohort.AlignedPhenotypes;
import org.cpgscore.cohort.Families;
import org.cpgscore.outcome.Outcome;

/**
 * The phenotypes of a cohort's samples.
 *
 * @param outcome empty without a trait
 * @param groups the sample indices of each group; samples without a group form an additional one
 */
public record LoadedPhenotypes(
    AlignedPhenotypes phenotypes,
    Optional<Outcome> outcome,
    Optional<int[][]> groups,
    Families families) {}
