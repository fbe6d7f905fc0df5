package io.tarn.runtime;

import io.tarn.ir.error.RelationError;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.session.SequenceValues;
import io.tarn.tables.Transaction;
import java.util.HashMap;
import java.util.Map;

/** Takes values from sequences for a connection, and remembers the last of each. */
public final class TakenValues implements SequenceValues {
  private final Transaction tables;
  private final Transactions transactions;
  private final Map<Long, Long> taken = new HashMap<>();
  private long lastSequence;

  TakenValues(Transaction tables, Transactions transactions) {
    this.tables = tables;
    this.transactions = transactions;
  }

  void forget() {
    taken.clear();
    lastSequence = 0;
  }

  /** Checks that a sequence may move on. */
  void requireWritable(Sequence sequence) {
    if (sequence.parent() > 0) {
      transactions.requireWritable();
    }
  }

  @Override
  public long standing(Sequence sequence) {
    return tables.standing(sequence);
  }

  void note(Sequence sequence, long value) {
    lastSequence = sequence.id();
    taken.put(lastSequence, value);
  }

  @Override
  public long next(Sequence sequence) {
    requireWritable(sequence);
    long value = tables.reserve(sequence, 1);
    note(sequence, value);
    return value;
  }

  @Override
  public long current(Sequence sequence) {
    if (taken.get(sequence.id()) instanceof Long value) {
      return value;
    }
    throw RelationError.SEQUENCE_NOT_CALLED.error(
        "currval of sequence \"" + sequence.name() + "\"");
  }

  @Override
  public long last() {
    if (tables.catalog().byId(lastSequence) instanceof Sequence sequence) {
      return current(sequence);
    }
    throw RelationError.SEQUENCE_NOT_CALLED.error("lastval");
  }

  @Override
  public long set(Sequence sequence, long value, boolean isGiven) {
    requireWritable(sequence);
    Counter counter = sequence.counter();
    if (value < counter.minimum() || value > counter.maximum()) {
      throw RelationError.SEQUENCE_VALUE_OUTSIDE.error(
          value, sequence.name(), counter.minimum(), counter.maximum());
    }
    tables.moveCounter(sequence, value, isGiven);
    if (isGiven) {
      taken.put(sequence.id(), value);
    }
    return value;
  }
}
