package org.cpgscore.io.dataset;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.cpgscore.ids.ProbeIds;
import org.cpgscore.io.InputSource;
import org.cpgscore.io.table.ColumnResolver;
import org.cpgscore.io.table.TableReader;

/** Reads a list of probes: one ID per line, or the probe ID column of a table. */
public final class ProbeListReader {
  private ProbeListReader() {}

  /** Returns the base IDs in {@code source}, and the name of their column. */
  public static Set<String> readProbeIds(InputSource source) {
    try (TableReader table = FormatRegistry.openTable(source)) {
      int probeColumn =
          table.getHeader().size() == 1 ? 0 : new ColumnResolver(table, Map.of()).findProbeColumn();
      Set<String> probeIds = new HashSet<>();
      // The first ID of a headerless list is parsed as the header. A real header matches no probe.
      probeIds.add(ProbeIds.toBaseId(table.getHeader().get(probeColumn)));
      table.forEachRow(row -> probeIds.add(ProbeIds.toBaseId(row.cells().get(probeColumn))));
      return probeIds;
    }
  }
}
