package org.cpgscore.methods.registry;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.cpgscore.methods.MethodDescriptor;
import org.cpgscore.methods.MethodName;
import org.cpgscore.methods.ScoringMethod;
import org.cpgscore.methods.factor.FactorMethod;
import org.cpgscore.methods.lassosum.LassosumMethod;
import org.cpgscore.methods.ldpred2.LdpredAutoMethod;
import org.cpgscore.methods.ldpred2.LdpredGridMethod;
import org.cpgscore.methods.ldpred2.LdpredInfMethod;
import org.cpgscore.methods.thresholding.CorrelationPruning;
import org.cpgscore.methods.thresholding.NoPruning;
import org.cpgscore.methods.thresholding.RegionPruning;
import org.cpgscore.methods.thresholding.ThresholdingMethod;
import org.cpgscore.runtime.Parameter;

/** Constructs the scoring method of each {@link MethodName}. */
public final class MethodRegistry {

  private MethodRegistry() {}

  public static ScoringMethod createMethod(MethodName name, MethodSettings settings) {
    return switch (name) {
      case T -> new ThresholdingMethod(new NoPruning(), settings.thresholding());
      case PT ->
          new ThresholdingMethod(
              new CorrelationPruning(settings.thresholding()), settings.thresholding());
      case PT_COMEBACK -> new ThresholdingMethod(new RegionPruning(), settings.thresholding());
      case LDPRED2_AUTO -> new LdpredAutoMethod(settings.ldpred());
      case LDPRED2_GRID -> new LdpredGridMethod(settings.ldpred());
      case LDPRED2_INF -> new LdpredInfMethod(settings.ldpred());
      case LASSO -> new LassosumMethod();
      case FACTOR -> new FactorMethod();
    };
  }

  /** Returns the descriptor of a method, which does not depend on its settings. */
  public static MethodDescriptor getDescriptor(MethodName name) {
    return createMethod(name, MethodSettings.DEFAULT).getDescriptor();
  }

  /** Returns every parameter that configures some method. */
  public static Set<Parameter> listSettings() {
    return Arrays.stream(MethodName.values())
        .flatMap(name -> getDescriptor(name).settings().stream())
        .collect(Collectors.toSet());
  }

  public static List<MethodName> findMethodsAccepting(Parameter setting) {
    return Arrays.stream(MethodName.values())
        .filter(name -> getDescriptor(name).settings().contains(setting))
        .toList();
  }
}
