package io.tarn.ir.schema;

import java.util.List;

/** The keys that a partition takes. */
public sealed interface PartitionBound {
  /** All that no other partition takes. */
  record Rest() implements PartitionBound {}

  /** The keys between two limits, which compare part by part. */
  record Span(List<Datum> from, boolean includesFrom, List<Datum> to, boolean includesTo)
      implements PartitionBound {}

  record Listed(List<List<Datum>> keys) implements PartitionBound {}

  record Hashed(int modulus, int remainder) implements PartitionBound {}

  /** A part of a key. The text is a value as PostgreSQL writes it in UTC, and otherwise empty. */
  record Datum(Kind kind, String text) {
    /** In the order in which they sort. */
    public enum Kind {
      MINVALUE,
      VALUE,
      MAXVALUE,
      NULL
    }
  }
}
