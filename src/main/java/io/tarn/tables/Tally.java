package io.tarn.tables;

import io.tarn.catalog.StoredValues;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TableError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a sequence or an identity column stands. The metastore is kept ahead of it, so no value is
 * given twice after a crash, and is set right at a clean stop, so none is skipped then.
 */
final class Tally {
  private static final String NEXT = "next ";
  private static final String LAST = "last ";
  private static final long FIRST_LEAD = 32;
  private static final long LONGEST_LEAD = 1 << 17;

  private final long id;
  private @Nullable StoredValues store;

  /** The last value given, or else the next one if the counter was restarted, or else neither. */
  private @Nullable Long last;

  private @Nullable Long restart;

  /** How many more values the stored position covers, if they go by {@link #covering}. */
  private long covered;

  private @Nullable Counter covering;
  private long lead = FIRST_LEAD;

  /** A tally that only one connection knows. */
  Tally(long id, @Nullable Long restart) {
    this.id = id;
    this.restart = restart;
  }

  static Tally read(long id, StoredValues store) {
    Tally tally = new Tally(id, null);
    tally.store = store;
    String text = store.get(Long.toString(id));
    if (text != null && text.startsWith(LAST)) {
      tally.last = Long.valueOf(text.substring(LAST.length()));
    } else if (text != null) {
      tally.restart = Long.valueOf(text.substring(NEXT.length()));
    }
    return tally;
  }

  static Counter counterOf(CatalogObject object) {
    return object instanceof Sequence sequence
        ? sequence.counter()
        : Objects.requireNonNull(identityColumn((Table) object).identity());
  }

  private static TableColumn identityColumn(Table table) {
    for (TableColumn column : table.columns()) {
      if (column.identity() != null) {
        return column;
      }
    }
    throw new IllegalArgumentException(table.name() + " has no identity column");
  }

  synchronized @Nullable Long last() {
    return last;
  }

  synchronized long standing(Counter counter) {
    return last != null ? last : restart != null ? restart : counter.start();
  }

  synchronized long reserve(CatalogObject object, long count) {
    Counter counter = counterOf(object);
    long first;
    if (last == null) {
      first = restart != null ? restart : counter.start();
    } else if (stepsLeft(counter, last) > 0) {
      first = last + counter.step();
    } else if (counter.cycles()) {
      first = counter.step() > 0 ? counter.minimum() : counter.maximum();
      covered = 0;
    } else {
      throw exhausted(object);
    }
    if (count > 0) {
      if (first < counter.minimum()
          || first > counter.maximum()
          || (count > 1 && count - 1 > stepsLeft(counter, first))) {
        throw exhausted(object);
      }
      moveTo(first + (count - 1) * counter.step(), count, counter);
    }
    return first;
  }

  /** Goes on from a value, if that is not behind the next one. */
  synchronized void advancePast(CatalogObject object, long value) {
    Counter counter = counterOf(object);
    long position = standing(counter);
    if (counter.step() > 0 ? value >= position : value <= position) {
      long steps = (value - position) / counter.step();
      moveTo(value, steps < 0 ? Long.MAX_VALUE : Math.max(steps, steps + 1), counter);
    }
  }

  /** Makes a value the last that was given, or else the next. */
  synchronized void set(long value, boolean isGiven) {
    last = isGiven ? value : null;
    restart = isGiven ? null : value;
    if (store != null) {
      writeTo(store);
    }
  }

  private void moveTo(long value, long steps, Counter counter) {
    if (store != null && (steps > covered || !counter.equals(covering))) {
      // A crash must not use up much of a narrow type's range.
      long ahead = Math.min(lead, stepsLeft(counter, value) / 64);
      store.put(Long.toString(id), LAST + (value + ahead * counter.step()));
      covered = ahead;
      covering = counter;
      lead = Math.min(lead * 2, LONGEST_LEAD);
    } else if (store != null) {
      covered -= steps;
    }
    last = value;
  }

  private static long stepsLeft(Counter counter, long from) {
    boolean rises = counter.step() > 0;
    if (rises ? from >= counter.maximum() : from <= counter.minimum()) {
      return 0;
    }
    long distance = rises ? counter.maximum() - from : from - counter.minimum();
    long steps = Long.divideUnsigned(distance, Math.abs(counter.step()));
    return steps < 0 ? Long.MAX_VALUE : steps;
  }

  private static SqlException exhausted(CatalogObject object) {
    Counter counter = counterOf(object);
    return object instanceof Table table
        ? Numbers.overflow("IDENTITY", identityColumn(table).declaredType())
        : TableError.SEQUENCE_EXHAUSTED.error(
            object.name(),
            counter.step() > 0 ? "maximum" : "minimum",
            counter.step() > 0 ? counter.maximum() : counter.minimum());
  }

  /** Stores exactly where it stands. No other thread may be using it. */
  void writeTo(StoredValues values) {
    if (last == null && restart == null) {
      values.remove(Long.toString(id));
    } else {
      values.put(Long.toString(id), last != null ? LAST + last : NEXT + restart);
    }
    covered = 0;
    covering = null;
  }

  boolean isStoredAhead() {
    return covering != null;
  }
}
