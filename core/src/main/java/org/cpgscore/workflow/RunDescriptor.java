package org.cpgscore.workflow;

/**
 * The entries of {@code run.json} that identify a job.
 *
 * @param command the command's name, such as {@code simulate study}
 */
public record RunDescriptor(String command, long seed) {}
