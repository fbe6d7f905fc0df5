package io.tarn.analysis.plsql.catalog;

import com.google.common.base.Strings;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view that lists something about each object. Its columns have Oracle's types, and its text is
 * never empty.
 */
final class DictionaryView<T> {
  private final Tabulation<Entry<T>> listing = new Tabulation<>();
  private final Function<Owned, Stream<T>> entries;
  private int nameColumn = -1;

  record Entry<T>(Owned owner, T item) {}

  DictionaryView(Function<Owned, Stream<T>> entries) {
    this.entries = entries;
  }

  /** A view with a row for each object of some kinds. */
  static DictionaryView<Owned> of(Predicate<Owned> kinds) {
    return new DictionaryView<>(owner -> Stream.of(owner).filter(kinds));
  }

  /** Adds the column of the object's schema, which the USER_ views do not have. */
  DictionaryView<T> owner(String column, boolean shown) {
    return shown ? ofOwner(column, Owned::owner) : this;
  }

  /** Adds the column of the object's name, by which the view can be searched. */
  DictionaryView<T> name(String column) {
    nameColumn = listing.width();
    return ofOwner(column, Owned::name);
  }

  DictionaryView<T> ofOwner(String column, Tabulation.Value<Owned, String> value) {
    listing.column(
        upper(column), Type.VARCHAR, entry -> Strings.emptyToNull(value.of(entry.owner())));
    return this;
  }

  DictionaryView<T> text(String column, Tabulation.Value<T, String> value) {
    listing.column(
        upper(column), Type.VARCHAR, entry -> Strings.emptyToNull(value.of(entry.item())));
    return this;
  }

  /** Takes the words for true and for false, such as {@code "Y/N"}. */
  DictionaryView<T> flag(String column, String words, Predicate<T> value) {
    return text(
        column,
        item ->
            value.test(item)
                ? words.substring(0, words.indexOf('/'))
                : words.substring(words.indexOf('/') + 1));
  }

  DictionaryView<T> number(String column, Tabulation.Value<T, Number> value) {
    listing.column(
        upper(column),
        Type.Simple.NUMBER,
        entry ->
            value.of(entry.item()) instanceof Number number
                ? BigDecimal.valueOf(number.longValue())
                : null);
    return this;
  }

  /** Takes milliseconds from 1970. */
  DictionaryView<T> date(String column, Tabulation.Value<T, Long> value) {
    listing.column(
        upper(column),
        Type.DATE_WITH_TIME,
        entry ->
            value.of(entry.item()) instanceof Long millis
                ? LocalDateTime.ofEpochSecond(
                    millis / 1000, 0, entry.owner().session().now().getOffset())
                : null);
    return this;
  }

  private static String upper(String column) {
    return column.toUpperCase(Locale.ROOT);
  }

  /** The rows for the objects of the current schema, or for those of every schema. */
  Plan scan(boolean everywhere) {
    return new Plan.SessionScan(new Search(everywhere), List.of(), listing.columns());
  }

  /** Spares the columns that are not read, some of which compile a unit. */
  private final class Search implements SessionTable.Searchable {
    private final boolean everywhere;

    Search(boolean everywhere) {
      this.everywhere = everywhere;
    }

    @Override
    public List<@Nullable Object[]> rows(SessionState session, @Nullable Object[] arguments) {
      return rows(objects(session, _ -> true), _ -> true);
    }

    @Override
    public List<@Nullable Object[]> all(SessionState session, boolean[] wanted) {
      return rows(objects(session, _ -> true), column -> wanted[column]);
    }

    @Override
    public boolean isKey(int column, boolean often) {
      return column == nameColumn && !often;
    }

    @Override
    public List<@Nullable Object[]> find(
        SessionState session, boolean[] wanted, int column, Object value) {
      return rows(objects(session, value::equals), place -> wanted[place]);
    }

    private List<@Nullable Object[]> rows(Stream<Owned> objects, IntPredicate wanted) {
      return listing.rows(
          objects.flatMap(owner -> entries.apply(owner).map(item -> new Entry<>(owner, item))),
          wanted);
    }

    private Stream<Owned> objects(SessionState session, Predicate<String> named) {
      List<CatalogObject> schemas =
          everywhere
              ? session.catalog().children(session.database().id(), Namespace.SCHEMA)
              : List.of(session.schema());
      Catalog visible = session.rights().visible();
      return schemas.stream()
          .flatMap(schema ->
              Stream.of(Namespace.OBJECT, Namespace.ROUTINE, Namespace.TRIGGER, Namespace.TYPE)
                  .flatMap(namespace ->
                      visible
                          .children(schema.id(), namespace, name -> named.test(Owned.shown(name)))
                          .stream()))
          .map(object -> Owned.of(session, object));
    }
  }
}
