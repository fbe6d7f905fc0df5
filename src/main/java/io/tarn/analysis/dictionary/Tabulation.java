package io.tarn.analysis.dictionary;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a result that describes the catalog, with each column's value for an entry. */
public final class Tabulation<T> {
  private final List<Type.Field> fields = new ArrayList<>();
  private final List<Value<T, ?>> values = new ArrayList<>();

  /** Gives a column's value for an entry. */
  @FunctionalInterface
  public interface Value<T, V> {
    @Nullable V of(T entry);
  }

  /** Finds the entries when the statement runs. */
  @FunctionalInterface
  public interface Entries<T> {
    Stream<T> find(SessionState session, @Nullable Object[] arguments);
  }

  public Tabulation<T> text(String name, Value<T, String> value) {
    return column(name, Type.STRING, value);
  }

  public Tabulation<T> number(String name, Value<T, Number> value) {
    return column(
        name,
        Type.Int.INT64,
        entry -> value.of(entry) instanceof Number number ? number.longValue() : null);
  }

  public Tabulation<T> fraction(String name, Value<T, Double> value) {
    return column(name, Type.Simple.DOUBLE, value);
  }

  /**
   * A column of {@code YES} and {@code NO}, as in the standard's information schema, which any
   * dialect can test.
   */
  public Tabulation<T> flag(String name, Predicate<T> value) {
    return text(name, entry -> value.test(entry) ? "YES" : "NO");
  }

  /** Takes milliseconds from 1970, and shows them in UTC. */
  public Tabulation<T> time(String name, Value<T, Long> value) {
    return column(
        name,
        new Type.Timestamp(6),
        entry ->
            value.of(entry) instanceof Long millis
                ? LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC)
                : null);
  }

  /** The value must be of the type's own class. */
  public Tabulation<T> column(String name, Type type, Value<T, ?> value) {
    fields.add(new Type.Field(name, type));
    values.add(value);
    return this;
  }

  public Plan scan(Function<SessionState, Stream<T>> entries) {
    return scan(List.of(), (session, _) -> entries.apply(session));
  }

  public Plan scan(List<Expr> arguments, Entries<T> entries) {
    return new Plan.SessionScan(
        (session, given) -> rows(entries.find(session, given), _ -> true), arguments, columns());
  }

  public int width() {
    return fields.size();
  }

  public List<Column> columns() {
    return fields.stream().map(field -> Column.fresh(field.name(), field.type())).toList();
  }

  /** The rows for some entries, with NULL in the columns whose indexes are not wanted. */
  public List<@Nullable Object[]> rows(Stream<T> entries, IntPredicate wanted) {
    int[] places = IntStream.range(0, width()).filter(wanted).toArray();
    return entries
        .<@Nullable Object[]>map(entry -> {
          @Nullable Object[] row = new Object[width()];
          for (int place : places) {
            row[place] = values.get(place).of(entry);
          }
          return row;
        })
        .toList();
  }
}
