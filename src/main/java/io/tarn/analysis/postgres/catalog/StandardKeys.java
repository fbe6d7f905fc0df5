package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.ddl.Placement;
import io.tarn.ir.schema.Constraint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The information schema's views of constraints. */
final class StandardKeys {
  /** A constraint, or one of the checks as which the standard shows NOT NULL. */
  private record Rule(
      RelationEntry table,
      String name,
      @Nullable ConstraintEntry constraint,
      @Nullable String check) {
    boolean is(Predicate<ConstraintEntry> test) {
      return constraint != null && test.test(constraint);
    }
  }

  /**
   * A column that a constraint has at a place from 1, in its own table or in the one that it refers
   * to.
   */
  private record Use(ConstraintEntry constraint, RelationEntry table, int place, int column) {
    String name() {
      return Objects.requireNonNull(table.asTable()).column(column).name();
    }
  }

  private StandardKeys() {}

  static void declare(CatalogViews.Registry all) {
    all.standard("table_constraints", StandardKeys::constraints);
    all.standard(
        "check_constraints",
        () -> rules(rule -> rule.check != null).data("check_clause", Rule::check));
    all.standard("key_column_usage", StandardKeys::keyColumns);
    all.standard("constraint_column_usage", () -> usage(true));
    all.standard("constraint_table_usage", () -> usage(false));
    all.standard("referential_constraints", StandardKeys::references);
  }

  private static <T> CatalogView<T> named(
      CatalogView<T> view, Function<T, RelationEntry> table, Function<T, String> name) {
    return view.name("constraint_catalog", entry -> table.apply(entry).survey().database())
        .name("constraint_schema", entry -> table.apply(entry).space().name())
        .name("constraint_name", name::apply);
  }

  private static CatalogView<Rule> rules(Predicate<Rule> wanted) {
    return named(
        CatalogView.ofEach(table -> rulesOf(table).filter(wanted)), Rule::table, Rule::name);
  }

  private static Stream<Rule> rulesOf(RelationEntry table) {
    if (table.asTable() == null || !table.isOneOf("rp")) {
      return Stream.empty();
    }
    return Stream.concat(
        ConstraintEntry.of(table)
            .map(each ->
                new Rule(
                    table,
                    each.name(),
                    each,
                    each.condition() instanceof String text ? "(" + text + ")" : null)),
        table
            .attributes()
            .filter(each -> !each.column().nullable())
            .map(each ->
                new Rule(
                    table,
                    table.space().oid() + "_" + table.oid() + "_" + each.number() + "_not_null",
                    null,
                    each.column().name() + " IS NOT NULL")));
  }

  private static CatalogView<Rule> constraints() {
    Map<Character, String> kinds =
        Map.of('p', "PRIMARY KEY", 'u', "UNIQUE", 'f', "FOREIGN KEY", 'c', "CHECK");
    return StandardTables.named(rules(_ -> true), "table", Rule::table)
        .data(
            "constraint_type",
            rule -> kinds.get(rule.constraint == null ? 'c' : rule.constraint.kind()))
        .yesOrNo("is_deferrable", rule -> rule.is(each -> each.deferral().isPresent()))
        .yesOrNo("initially_deferred", rule -> rule.is(ConstraintEntry::isDeferred))
        .yesOrNo("enforced", _ -> true)
        .data("nulls_distinct", StandardKeys::nullsAreDistinct);
  }

  private static @Nullable String nullsAreDistinct(Rule rule) {
    if (rule.constraint == null || rule.constraint.kind() != 'u') {
      return null;
    }
    Constraint.Index index = rule.constraint.index().orElseThrow();
    return new IndexEntry(rule.table.entryOf(index), index).hasClashingNulls() ? "NO" : "YES";
  }

  private static Stream<Use> uses(
      ConstraintEntry constraint, RelationEntry table, List<Integer> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Use(constraint, table, i + 1, columns.get(i)));
  }

  private static CatalogView<Use> keyColumns() {
    CatalogView<Use> view =
        CatalogView.ofEach(table ->
            ConstraintEntry.of(table)
                .filter(each -> each.kind() != 'c')
                .flatMap(each -> uses(each, table, each.columns())));
    return StandardTables.named(
            named(view, Use::table, use -> use.constraint.name()), "table", Use::table)
        .name("column_name", Use::name)
        .integer("ordinal_position", Use::place)
        .integer("position_in_unique_constraint", StandardKeys::placeInParentKey);
  }

  private static @Nullable Integer placeInParentKey(Use use) {
    return use.constraint
        .foreignKey()
        .flatMap(key ->
            use.constraint
                .index()
                .map(index -> index.columns().indexOf(key.parentColumns().get(use.place - 1)) + 1))
        .orElse(null);
  }

  /** A foreign key uses the table that it refers to. */
  private static Stream<Use> usesOf(ConstraintEntry constraint) {
    return uses(
        constraint,
        constraint.parent().orElse(constraint.table()),
        constraint
            .foreignKey()
            .map(Constraint.ForeignKey::parentColumns)
            .orElseGet(constraint::columns));
  }

  private static CatalogView<Use> usage(boolean ofColumns) {
    CatalogView<Use> view =
        CatalogView.ofEach(table ->
            ConstraintEntry.of(table)
                .flatMap(StandardKeys::usesOf)
                .filter(use -> ofColumns || (use.place == 1 && use.constraint.kind() != 'c')));
    StandardTables.referring(view, Use::table);
    return named(
        ofColumns ? view.name("column_name", Use::name) : view,
        use -> use.constraint.table(),
        use -> use.constraint.name());
  }

  private static CatalogView<ConstraintEntry> references() {
    return named(
            CatalogView.ofEach(
                table -> ConstraintEntry.of(table).filter(each -> each.kind() == 'f')),
            ConstraintEntry::table,
            ConstraintEntry::name)
        .name("unique_constraint_catalog", c -> c.table().survey().database())
        .name(
            "unique_constraint_schema",
            c -> c.parent().map(parent -> parent.space().name()).orElse(null))
        .name(
            "unique_constraint_name",
            c -> c.index().filter(Placement::isObject).map(Constraint::name).orElse(null))
        .data("match_option", _ -> "NONE")
        .data("update_rule", c -> ConstraintEntry.words(c.foreignKey().orElseThrow().onUpdate()))
        .data("delete_rule", c -> ConstraintEntry.words(c.foreignKey().orElseThrow().onDelete()));
  }
}
