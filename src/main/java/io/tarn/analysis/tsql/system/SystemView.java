package io.tarn.analysis.tsql.system;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog view as it is being declared: where its entries come from, and each column's value for
 * an entry.
 */
final class SystemView<T> {
  static final Type.Text NAME = Type.Text.nvarchar(128);
  static final Type.Text DESCRIPTION = Type.Text.nvarchar(60);
  static final Type.Text LONG_TEXT = Type.Text.nvarchar(4000);
  static final Type.Text DEFINITION = Type.Text.nvarchar(Type.UNLIMITED);

  private final Function<Inventory, Stream<T>> entries;
  private final Tabulation<T> table;
  private int ownerId = -1;
  private int ownId = -1;
  private int ownerName = -1;

  /** Gives a column's value, or something that {@link #fit} turns into it. */
  @FunctionalInterface
  interface Value<T> {
    @Nullable Object of(T entry);
  }

  private SystemView(Function<Inventory, Stream<T>> entries, Tabulation<T> table) {
    this.table = table;
    this.entries = entries;
  }

  static <T> SystemView<T> of(Function<Inventory, Stream<T>> entries) {
    return new SystemView<>(entries, new Tabulation<>());
  }

  /** Adds columns that have one value; their names are separated by blanks. */
  SystemView<T> column(String names, Type type, Value<T> value) {
    for (String name : Splitter.on(' ').split(names)) {
      table.column(name, type, entry -> fit(value.of(entry), type));
    }
    return this;
  }

  SystemView<T> name(String names, Value<T> value) {
    return column(names, NAME, value);
  }

  SystemView<T> description(String names, Value<T> value) {
    return column(names, DESCRIPTION, value);
  }

  SystemView<T> code(String names, int length, Value<T> value) {
    return column(names, new Type.Text(length, true, false, null), value);
  }

  SystemView<T> varchar(String names, int length, Value<T> value) {
    return column(names, Type.Text.varchar(length), value);
  }

  SystemView<T> integer(String names, Value<T> value) {
    return column(names, Type.Int.INT32, value);
  }

  SystemView<T> small(String names, Value<T> value) {
    return column(names, Type.Int.INT16, value);
  }

  SystemView<T> tiny(String names, Value<T> value) {
    return column(names, Type.Int.UINT8, value);
  }

  SystemView<T> bit(String names, Value<T> value) {
    return column(names, Type.Simple.BIT, value);
  }

  SystemView<T> date(String names, Value<T> millis) {
    return column(names, Type.Simple.DATETIME, millis);
  }

  SystemView<T> off(String names) {
    return bit(names, _ -> false);
  }

  SystemView<T> on(String names) {
    return bit(names, _ -> true);
  }

  SystemView<T> zero(String names) {
    return integer(names, _ -> 0);
  }

  SystemView<T> absent(String names, Type type) {
    return column(names, type, _ -> null);
  }

  /** Adds a number, and under the name with {@code _desc} what it stands for. */
  SystemView<T> coded(String name, int code, String meaning) {
    return tiny(name, _ -> code).description(name + "_desc", _ -> meaning);
  }

  /**
   * Says that a column has the id of the object that each entry is part of, and that the entries
   * are drawn from {@link Inventory#objects()} alone.
   */
  SystemView<T> ownedBy(String column) {
    ownerId = indexOf(column);
    return this;
  }

  /** The same, for a view that lists constraints under their own ids. Finding one reads all. */
  SystemView<T> identifiedBy(String column) {
    ownId = indexOf(column);
    return this;
  }

  /** The same, for a column that has the owner's name. */
  SystemView<T> ownedByName(String column) {
    ownerName = indexOf(column);
    return this;
  }

  private int indexOf(String column) {
    return columns().stream().map(Column::name).toList().indexOf(column);
  }

  /** The same columns, and no rows. */
  SystemView<T> emptied() {
    return new SystemView<>(_ -> Stream.empty(), table);
  }

  SystemView<T> keeping(Predicate<T> wanted) {
    return new SystemView<>(inventory -> entries.apply(inventory).filter(wanted), table);
  }

  /** The rows for a database, which are found when the statement runs. */
  Plan scan(long database, long rowsInSource) {
    return new Plan.SessionScan(new Search<>(this, database, rowsInSource), List.of(), columns());
  }

  private record Search<T>(SystemView<T> view, long database, long rowsInSource)
      implements SessionTable.Searchable {
    @Override
    public List<@Nullable Object[]> rows(SessionState session, @Nullable Object[] arguments) {
      return view.rows(new Inventory(session, database));
    }

    @Override
    public List<@Nullable Object[]> all(SessionState session, boolean[] wanted) {
      return rows(new Inventory(session, database), wanted);
    }

    @Override
    public boolean isKey(int column, boolean often) {
      return column == view.ownerId || (column == view.ownId && !often);
    }

    @Override
    public List<@Nullable Object[]> find(
        SessionState session, boolean[] wanted, int column, Object id) {
      return column == view.ownId && session.catalog().byId((Long) id) == null
          ? all(session, wanted)
          : rows(new Inventory(session, database).only((Long) id), wanted);
    }

    @Override
    public boolean isName(int column) {
      return column == view.ownerName;
    }

    @Override
    public List<@Nullable Object[]> named(
        SessionState session, boolean[] wanted, Predicate<String> test) {
      return rows(
          new Inventory(session, database)
              .only(name -> test.test((String) Objects.requireNonNull(fit(name, NAME)))),
          wanted);
    }

    private List<@Nullable Object[]> rows(Inventory inventory, boolean[] wanted) {
      return view.table.rows(view.entries.apply(inventory), column -> wanted[column]);
    }
  }

  List<Column> columns() {
    return table.columns();
  }

  List<@Nullable Object[]> rows(Inventory inventory) {
    return table.rows(entries.apply(inventory), _ -> true);
  }

  /** Turns a plain Java value into one of a type's own class. */
  static @Nullable Object fit(@Nullable Object value, Type type) {
    return switch (value) {
      case Boolean truth when type instanceof Type.Int -> truth ? 1L : 0L;
      case Long millis when type == Type.Simple.DATETIME ->
          LocalDateTime.ofInstant(
              Instant.ofEpochMilli(millis - millis % 10), ZoneId.systemDefault());
      case Number number when type instanceof Type.Int -> number.longValue();
      case Long number when type instanceof Type.Decimal -> BigDecimal.valueOf(number);
      case String text when type instanceof Type.Text declared && declared.padded() ->
          Strings.padEnd(text, declared.length(), ' ');
      case String text
          when type instanceof Type.Text declared && declared.length() != Type.UNLIMITED ->
          text.substring(0, Math.min(text.length(), declared.length()));
      case String text when type == Type.Simple.ANY -> new Variant(text, NAME);
      case Integer number when type == Type.Simple.ANY ->
          new Variant(number.longValue(), Type.Int.INT32);
      case Enum<?> constant -> fit(constant.name(), type);
      case null, default -> value;
    };
  }
}
