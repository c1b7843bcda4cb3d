package org.cpgscore.methods.registry;

import org.cpgscore.methods.ldpred2.LdpredOptions;
import org.cpgscore.methods.thresholding.ThresholdOptions;

/** The options of all scoring methods. */
public record MethodSettings(ThresholdOptions thresholding, LdpredOptions ldpred) {

  public static final MethodSettings DEFAULT =
      new MethodSettings(ThresholdOptions.DEFAULT, LdpredOptions.DEFAULT);
}
