package io.tarn.engine.sql.cluster;

import io.tarn.analysis.TypeNames;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.form.Vocabulary;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.type.Interval;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an engine's SQL and errors have of their own, beyond its words. */
public abstract class Grammar extends Vocabulary {
  /** A way in which engines differ. */
  public enum Trait {
    /** NaN equals itself and is greater than any other number, in comparisons and in MAX. */
    ORDERS_NAN,
    /** A join on IS NOT DISTINCT FROM is a hash join. */
    HASHES_NULLS,
    /** It has LEFT SEMI and LEFT ANTI joins. */
    SEMI_JOINS,
    /** An empty grouping set gives its row even if the input has none. */
    TOTALS_OF_NOTHING,

    /** A window's frame may count groups of peers. */
    GROUP_FRAMES
  }

  private final Set<Trait> traits;

  protected Grammar(String engine, TypeNames names, Set<Trait> traits) {
    super(engine, names);
    this.traits = traits;
  }

  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** The end of a block. The bounds are within the range of an int. */
  public abstract String limit(long offset, @Nullable Long count);

  /** A row of VALUES. */
  public abstract String valuesRow(String fields);

  /**
   * A query of one column with the BIGINTs from a first towards a last, of which there is at least
   * one.
   */
  public abstract String series(long first, long last, long step);

  /** What follows a source to repeat its rows for each element of an array that holds no rows. */
  public abstract String unnest(String array, String alias, String element, String place);

  /** The place that {@link #unnest} gives to the first element. */
  public abstract int firstPlace();

  /** The name of an aggregate of bits. */
  public abstract String bitAggregate(AggregateFunction function);

  /** The aggregate that gives any value that is not NULL, without a clause after it. */
  public abstract String anyValue(String value);

  /**
   * An array of a group's values in an order, NULLs included; NULL if there are none.
   *
   * @param filter which rows count; empty for all
   * @param over the window's clause; empty for a plain aggregate
   */
  public abstract String collect(String value, List<Select.Key> order, String filter, String over);

  /** The distance of a RANGE frame over timestamps; null if the engine has no such interval. */
  public abstract @Nullable String distance(Interval span);

  /** Turns a column of Iceberg's type TIME into microseconds. */
  public abstract String readTime(String stored);

  public abstract String storeTime(String microseconds);

  public abstract String storeInstant(String utc);

  public abstract String storeUuid(String text);

  /** The driver's message from where that of {@link Word#RAISE} begins; null for another error. */
  public abstract @Nullable String raised(SQLException failure);

  /** The condition that an error of the engine's own stands for. */
  public abstract SqlException classify(SQLException failure);
}
