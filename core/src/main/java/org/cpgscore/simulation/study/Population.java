package org.cpgscore.simulation.study;

import java.util.List;
import java.util.Optional;
import org.cpgscore.cohort.CategoricalVariable;
import org.cpgscore.cohort.Cohort;
import org.cpgscore.cohort.NumericVariable;
import org.cpgscore.genome.ProbePositions;
import org.cpgscore.methods.MethodInputs;

/**
 * The measured samples from which a simulation study draws. Probes and samples are sorted by ID, so
 * that no result depends on their order in the input file.
 *
 * @param cohort the methylation values, without constant probes
 * @param covariates the covariates of each EWAS
 * @param regions the co-methylated regions, used to select causal probes and for pruning
 * @param blocks the correlation blocks of LDpred2
 */
public record Population(
    Cohort cohort,
    CategoricalVariable groups,
    List<NumericVariable> covariates,
    Optional<ProbePositions> positions,
    Optional<MethodInputs.ProbeGrouping> regions,
    Optional<MethodInputs.ProbeGrouping> blocks) {}
