package org.cpgscore.ids;

import java.util.HashMap;
import java.util.Map;

/**
 * A map from IDs to non-negative integers. IDs of the form {@code cg} plus eight digits, which are
 * nearly all, are keyed by their number in a primitive open-addressing table. This makes a join of
 * whole arrays several times faster than with a map of strings.
 */
public final class IdIndex {
  /**
   * Each slot packs the cg number in its high half and the value plus 1 in its low half; 0 is
   * empty.
   */
  private long[] slots;

  private int hashShift;
  private int occupiedSlotCount;
  private final Map<String, Integer> nonCgIds = new HashMap<>();

  /** Creates an index that stores {@code initialCapacity} IDs without resizing. */
  public IdIndex(int initialCapacity) {
    hashShift = Integer.numberOfLeadingZeros(Math.max(1, initialCapacity)) - 1;
    slots = new long[1 << (Integer.SIZE - hashShift)];
  }

  /**
   * Maps {@code id} to the non-negative {@code value} if absent; returns the existing value, or −1.
   */
  public int putIfAbsent(String id, int value) {
    int cgNumber = ProbeIds.parseCgNumber(id);
    if (cgNumber < 0) {
      Integer existing = nonCgIds.putIfAbsent(id, value);
      return existing == null ? -1 : existing;
    }
    int slot = findSlot(cgNumber);
    int existing = (int) slots[slot] - 1;
    if (existing < 0) {
      slots[slot] = (long) cgNumber << Integer.SIZE | (value + 1);
      if (2 * ++occupiedSlotCount > slots.length) {
        growTable();
      }
    }
    return existing;
  }

  /** Returns the value of {@code id}, or −1 if absent. */
  public int get(String id) {
    int cgNumber = ProbeIds.parseCgNumber(id);
    return cgNumber < 0 ? nonCgIds.getOrDefault(id, -1) : (int) slots[findSlot(cgNumber)] - 1;
  }

  private void growTable() {
    long[] entries = slots;
    slots = new long[2 * entries.length];
    hashShift--;
    for (long entry : entries) {
      if (entry != 0) {
        slots[findSlot((int) (entry >>> Integer.SIZE))] = entry;
      }
    }
  }

  private int findSlot(int cgNumber) {
    int slot = (cgNumber * 0x9e3779b9) >>> hashShift;
    while (slots[slot] != 0 && slots[slot] >>> Integer.SIZE != cgNumber) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
