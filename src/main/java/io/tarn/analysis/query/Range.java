package io.tarn.analysis.query;

import io.tarn.analysis.Names;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table, view or subquery of a FROM clause, as names see it.
 *
 * @param path its alias, or else its object's full name; empty if it has neither
 * @param methods functions that are called on its alias, such as {@code filepath}
 */
public record Range(List<String> path, List<Field> fields, Methods methods, Whole whole) {
  public Range(List<String> path, List<Field> fields, Methods methods) {
    this(path, fields, methods, Whole.RECORD);
  }

  /**
   * What the range's name means as a value.
   *
   * @param type that of a table's rows
   * @param isScalar whether it is the value of its one column, as for a function that gives no rows
   * @param present true in a row that an outer join did not make up; null if it has no other rows
   * @param fields those of the type, where a view's query knows the relation's as they once were
   */
  public record Whole(
      Type.@Nullable Named type,
      boolean isScalar,
      @Nullable Column present,
      @Nullable List<Field> fields) {
    static final Whole RECORD = new Whole(null, false, null, null);
    static final Whole SCALAR = new Whole(null, true, null, null);
  }

  public Range with(Whole meaning) {
    return new Range(path, fields, methods, meaning);
  }

  /** Where a field can be used. */
  public enum Visibility {
    EVERYWHERE,
    /** By name, but {@code *} leaves it out. */
    NAMED,
    /** Only after its table's name, since a join shows it under a name of its own. */
    QUALIFIED
  }

  /** A column under the name that the query knows it by. */
  public record Field(String name, Column column, Visibility visibility) {}

  /** Binds {@code alias.name(arguments)}; null if there is no such function. */
  @FunctionalInterface
  public interface Methods {
    Methods NONE = (_, _) -> null;

    @Nullable Expr call(String name, List<Expr> arguments);
  }

  public static Range of(List<String> path, List<Column> columns) {
    return new Range(
        path,
        columns.stream()
            .map(column -> new Field(column.name(), column, Visibility.EVERYWHERE))
            .toList(),
        Methods.NONE);
  }

  public boolean isNamed(List<String> qualifier) {
    return Names.endsWith(path, qualifier);
  }

  /** The fields that a name may mean, in any case. */
  Stream<Field> matching(Name name) {
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name.last()))
        .filter(field -> name.parts().size() > 1 || field.visibility() != Visibility.QUALIFIED);
  }

  List<String> spellingsOf(Name name) {
    return matching(name).map(Field::name).toList();
  }

  /** The range under an alias, and under the alias's column names if it has some. */
  public Range as(FromItem.@Nullable Alias alias) {
    return alias == null
        ? this
        : new Range(List.of(alias.name()), fields, methods, whole)
            .renamed(alias.columns(), alias.position());
  }

  /** The range under an alias that may name only its first columns. */
  Range loosely(FromItem.@Nullable Alias alias) {
    if (alias == null || alias.columns().size() > fields.size()) {
      return as(alias);
    }
    Stream<String> rest = fields.stream().skip(alias.columns().size()).map(Field::name);
    return as(
        new FromItem.Alias(
            alias.name(),
            Stream.concat(alias.columns().stream(), rest).toList(),
            alias.position()));
  }

  /** The fields that {@code *} stands for. */
  static List<Field> shown(List<Range> ranges) {
    return ranges.stream()
        .flatMap(range -> range.fields().stream())
        .filter(field -> field.visibility() == Visibility.EVERYWHERE)
        .toList();
  }

  /** The range of the same names over other columns. */
  Range over(Map<Column, Column> replacements) {
    return new Range(
        path,
        fields.stream()
            .map(field ->
                new Field(
                    field.name(),
                    replacements.getOrDefault(field.column(), field.column()),
                    field.visibility()))
            .toList(),
        Methods.NONE);
  }

  Range qualifiedOnly() {
    return new Range(
        path,
        fields.stream()
            .map(field ->
                field.visibility() == Visibility.EVERYWHERE
                    ? new Field(field.name(), field.column(), Visibility.QUALIFIED)
                    : field)
            .toList(),
        methods,
        whole);
  }

  Range renamed(List<String> names, Position position) {
    if (names.isEmpty()) {
      return this;
    }
    if (names.size() != fields.size()) {
      throw (names.size() < fields.size() ? QueryError.TOO_FEW_NAMES : QueryError.TOO_MANY_NAMES)
          .error(name(), fields.size(), names.size())
          .at(position);
    }
    return new Range(
        path,
        IntStream.range(0, names.size())
            .mapToObj(
                i -> new Field(names.get(i), fields.get(i).column(), fields.get(i).visibility()))
            .toList(),
        methods,
        whole);
  }

  /** Checks that each column has a name of its own, as those of a derived table or a view must. */
  public Range requireNames(Position position) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : fields) {
      if (field.name().isEmpty()) {
        throw QueryError.UNNAMED_COLUMN
            .error(seen.size() + 1, name())
            .withHint("Give the column an alias.")
            .at(position);
      }
      if (!seen.add(field.name())) {
        throw QueryError.REPEATED_COLUMN.error(field.name(), name()).at(position);
      }
    }
    return this;
  }

  String name() {
    return path.isEmpty() ? "" : path.getLast();
  }
}
