package io.tarn.analysis.postgres.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.plan.Column;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relation of pg_catalog or information_schema as it is being declared: where its entries come
 * from, and each column's value for an entry. Where a method takes several names, blanks separate
 * them.
 */
public final class CatalogView<T> implements SessionTable.Searchable {
  private final Tabulation<T> table = new Tabulation<>();
  private final Function<Survey, Stream<T>> entries;
  private final @Nullable Function<RelationEntry, Stream<T>> ofRelation;
  private final Map<Integer, BiFunction<Survey, Object, Stream<T>>> keys = new HashMap<>();

  private final Set<Integer> scanning = new HashSet<>();

  private CatalogView(
      Function<Survey, Stream<T>> entries,
      @Nullable Function<RelationEntry, Stream<T>> ofRelation) {
    this.entries = entries;
    this.ofRelation = ofRelation;
  }

  public static <T> CatalogView<T> of(Function<Survey, Stream<T>> entries) {
    return new CatalogView<>(entries, null);
  }

  /** A view of something that each relation has. */
  public static <T> CatalogView<T> ofEach(Function<RelationEntry, Stream<T>> entries) {
    return new CatalogView<>(survey -> survey.relations().flatMap(entries), entries);
  }

  /** A view of the relations that have one of these letters as their relkind. */
  public static CatalogView<RelationEntry> ofKinds(String kinds) {
    return ofEach(relation -> relation.isOneOf(kinds) ? Stream.of(relation) : Stream.empty());
  }

  /** A view with no rows. Its columns are declared as for {@link #absent}. */
  public static CatalogView<Object> empty(String columns) {
    return of(_ -> Stream.empty()).absent(columns);
  }

  public CatalogView<T> column(String names, Type type, Tabulation.Value<T, ?> value) {
    for (String name : Splitter.on(' ').split(names)) {
      table.column(name, type, entry -> fit(value.of(entry), type));
    }
    return this;
  }

  /** Lets a query that gives a value for the last column skip the entries that cannot have it. */
  public CatalogView<T> keyed(BiFunction<Survey, Object, Stream<T>> find) {
    keys.put(table.width() - 1, find);
    return this;
  }

  /**
   * The same, where finding looks at every table, so that a join is better off reading all the
   * entries.
   */
  CatalogView<T> filtered(BiFunction<Survey, Object, Stream<T>> find) {
    scanning.add(table.width() - 1);
    return keyed(find);
  }

  /** The oid of the relation that an entry of {@link #ofEach} belongs to. */
  public CatalogView<T> relationOid(String name, Function<T, RelationEntry> relation) {
    return oid(name, entry -> relation.apply(entry).oid())
        .keyed((survey, oid) ->
            survey.relation((Long) oid).stream().flatMap(Objects.requireNonNull(ofRelation)));
  }

  /** The schema and the name of that relation, which is no index. */
  public CatalogView<T> relationName(
      String schema, String name, Function<T, RelationEntry> relation) {
    return name(schema, entry -> relation.apply(entry).space().name())
        .name(name, entry -> relation.apply(entry).name())
        .keyed((survey, given) ->
            survey.relationsNamed((String) given).flatMap(Objects.requireNonNull(ofRelation)));
  }

  public CatalogView<T> oid(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.ObjectId.OID, value);
  }

  public CatalogView<T> name(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.NAME, value);
  }

  public CatalogView<T> text(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.STRING, value);
  }

  /** A column of the type "char". */
  public CatalogView<T> code(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.ONE_BYTE, value);
  }

  public CatalogView<T> flag(String names, Tabulation.Value<T, Boolean> value) {
    return column(names, Type.Simple.BOOLEAN, value);
  }

  public CatalogView<T> small(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.Int.INT16, value);
  }

  public CatalogView<T> integer(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.Int.INT32, value);
  }

  public CatalogView<T> big(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.Int.INT64, value);
  }

  public CatalogView<T> array(String names, Type element, Tabulation.Value<T, List<?>> value) {
    return column(names, new Type.Array(element), value);
  }

  /** The information schema's character_data. */
  public CatalogView<T> data(String names, Tabulation.Value<T, ?> value) {
    return column(names, Type.VARCHAR, value);
  }

  public CatalogView<T> yesOrNo(String names, Predicate<T> value) {
    return column(names, Type.Text.varchar(3), entry -> value.test(entry) ? "YES" : "NO");
  }

  public CatalogView<T> off(String names) {
    return flag(names, _ -> false);
  }

  public CatalogView<T> on(String names) {
    return flag(names, _ -> true);
  }

  /** Oids that refer to nothing. */
  public CatalogView<T> zero(String names) {
    return oid(names, _ -> 0);
  }

  /**
   * Columns that are always NULL, written as {@code relacl:_text}, with a type's name in pg_type.
   * One with no type has that of the one before it.
   */
  public CatalogView<T> absent(String columns) {
    Type type = Type.ObjectId.OID;
    for (String column : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(columns)) {
      List<String> parts = Splitter.on(':').splitToList(column);
      type = parts.size() == 1 ? type : typeNamed(parts.getLast());
      table.column(parts.getFirst(), type, _ -> null);
    }
    return this;
  }

  private static Type typeNamed(String name) {
    return name.startsWith("_")
        ? new Type.Array(typeNamed(name.substring(1)))
        : Objects.requireNonNull(PostgresType.named(name), name).type();
  }

  /** Turns a plain Java value into one of a type's own class. */
  static @Nullable Object fit(@Nullable Object value, Type type) {
    return switch (value) {
      case Number number when type == Type.Simple.REAL -> number.floatValue();
      case Number number when type instanceof Type.Text -> number.toString();
      case Integer number -> number.longValue();
      case Instant instant -> instant.truncatedTo(ChronoUnit.MICROS);
      case Character letter -> letter.toString();
      case List<?> parts when type instanceof Type.Array(Type element, _) ->
          parts.stream().map(part -> fit(part, element)).toList();
      case List<?> parts when type instanceof Type.Text -> Joiner.on(' ').join(parts);
      case null, default -> value;
    };
  }

  List<Column> columns() {
    return table.columns();
  }

  @Override
  public List<@Nullable Object[]> rows(SessionState session, @Nullable Object[] arguments) {
    return table.rows(entries.apply(new Survey(session)), _ -> true);
  }

  @Override
  public List<@Nullable Object[]> all(SessionState session, boolean[] wanted) {
    return table.rows(entries.apply(new Survey(session)), column -> wanted[column]);
  }

  @Override
  public boolean isKey(int column, boolean often) {
    return keys.containsKey(column) && !(often && scanning.contains(column));
  }

  @Override
  public List<@Nullable Object[]> find(
      SessionState session, boolean[] wanted, int key, Object value) {
    return table.rows(
        Objects.requireNonNull(keys.get(key)).apply(new Survey(session), value),
        column -> wanted[column]);
  }
}
