package io.tarn.tables;

import io.tarn.ir.program.NamedLock;
import io.tarn.ir.session.LockEntry;

/** What a transaction may do with an object until it ends. */
enum LockMode {
  /** Rely on its existing, and on its rows' staying: as a schema, or as a foreign key's parent. */
  REFER(1),
  /** Add rows that no key can clash with. */
  APPEND(2),
  /** Add rows, checked against keys. */
  KEYED_APPEND(4),
  EXCLUSIVE(8);

  /** A stronger mode has a higher bit. */
  private final int bit;

  LockMode(int bit) {
    this.bit = bit;
  }

  static LockMode of(NamedLock.Mode mode) {
    return switch (mode) {
      case SHARED -> REFER;
      case UPDATE -> KEYED_APPEND;
      case EXCLUSIVE -> EXCLUSIVE;
    };
  }

  static LockMode strongest(int modes) {
    return values()[Integer.numberOfTrailingZeros(Integer.highestOneBit(modes))];
  }

  LockEntry.Purpose shown() {
    return switch (this) {
      case REFER -> LockEntry.Purpose.SHARE;
      case APPEND, KEYED_APPEND -> LockEntry.Purpose.APPEND;
      case EXCLUSIVE -> LockEntry.Purpose.EXCLUSIVE;
    };
  }

  int bit() {
    return bit;
  }

  /** Whether another transaction, which holds the modes in a set of bits, stands in the way. */
  boolean conflictsWith(int modes) {
    int tolerated =
        switch (this) {
          case REFER -> ~EXCLUSIVE.bit();
          case APPEND -> REFER.bit() | APPEND.bit();
          case KEYED_APPEND -> REFER.bit();
          case EXCLUSIVE -> 0;
        };
    return (modes & ~tolerated) != 0;
  }

  /** Whether the modes in a set of bits allow all that this one does. */
  boolean isCoveredBy(int modes) {
    return modes >= bit();
  }
}
