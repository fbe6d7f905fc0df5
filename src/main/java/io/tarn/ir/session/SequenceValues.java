package io.tarn.ir.session;

import io.tarn.ir.schema.Sequence;

/** The values that one connection takes from sequences. None of this is ever rolled back. */
public interface SequenceValues {
  long next(Sequence sequence);

  /** The value that this connection took from the sequence last; an error if it took none. */
  long current(Sequence sequence);

  /** The same, of whichever sequence it used last. */
  long last();

  /** The last value that the sequence gave to any connection, or else its next. */
  long standing(Sequence sequence);

  /** Makes a value the last that the sequence gave, or else its next, and returns it. */
  long set(Sequence sequence, long value, boolean isGiven);
}
