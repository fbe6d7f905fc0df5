package io.tarn.analysis.tsql.system;

import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.type.Type;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that tell drivers of keys and indexes. */
final class DriverKeys {
  private static final int NOT_DEFERRABLE = 7;

  private DriverKeys() {}

  private static Stream<SystemIndex> indexes(ProcedureCall call) {
    return DriverCatalog.relations(call, "table", false)
        .flatMap(SystemObject::indexes)
        .filter(index -> index.index() != null && !index.isStatistics());
  }

  private static Stream<SystemIndex.Part> keyOf(SystemIndex index) {
    return index.parts().filter(part -> part.keyPlace() > 0);
  }

  static Command primaryKeys(ProcedureCall call) {
    return call.result(
        DriverCatalog.named(
                SystemView.of(_ ->
                    indexes(call)
                        .filter(index -> index.is(Constraint.Index.Kind.PRIMARY_KEY))
                        .flatMap(DriverKeys::keyOf)),
                "",
                part -> part.index().table())
            .name("COLUMN_NAME", part -> part.column().name())
            .small("KEY_SEQ", SystemIndex.Part::keyPlace)
            .name("PK_NAME", part -> part.index().name()));
  }

  static Command foreignKeys(ProcedureCall call) {
    if (call.text("pktable_name") == null && call.text("fktable_name") == null) {
      throw call.invalid("pktable_name");
    }
    Set<Long> parents =
        DriverCatalog.relations(call, "pktable", false)
            .map(SystemObject::id)
            .collect(Collectors.toSet());
    SystemView<ConstraintViews.Link> view =
        SystemView.of(inventory ->
            DriverCatalog.relations(call, "fktable", false)
                .flatMap(table -> SystemObject.withMembers(inventory, table.owner()))
                .filter(member ->
                    member.constraint() instanceof Constraint.ForeignKey key
                        && parents.contains(key.parent()))
                .flatMap(ConstraintViews::links));
    DriverCatalog.named(view, "PK", link -> link.to().object())
        .name("PKCOLUMN_NAME", link -> link.to().name());
    return call.result(
        DriverCatalog.named(view, "FK", link -> link.from().object())
            .name("FKCOLUMN_NAME", link -> link.from().name())
            .small("KEY_SEQ", ConstraintViews.Link::place)
            .small(
                "UPDATE_RULE", link -> rule(link.key().as(Constraint.ForeignKey.class).onUpdate()))
            .small(
                "DELETE_RULE", link -> rule(link.key().as(Constraint.ForeignKey.class).onDelete()))
            .name("FK_NAME", link -> link.key().name())
            .name("PK_NAME", link -> ConstraintViews.referredKey(link.key()).name())
            .small("DEFERRABILITY", _ -> NOT_DEFERRABLE));
  }

  private static int rule(Constraint.ForeignKey.Action action) {
    return switch (action) {
      case CASCADE -> 0;
      case NO_ACTION, RESTRICT -> 1;
      case SET_NULL -> 2;
      case SET_DEFAULT -> 3;
    };
  }

  /** A row of sp_statistics: one for the table, and one for each column of each index. */
  private record Statistic(SystemObject table, Optional<SystemIndex.Part> part) {}

  static Command statistics(ProcedureCall call) {
    Predicate<String> named = call.matcher("index_name", true);
    boolean onlyUnique = call.word("is_unique").equals("y");
    Function<Function<SystemIndex.Part, @Nullable Object>, SystemView.Value<Statistic>> ofPart =
        value -> row -> row.part().map(value).orElse(null);
    SystemView<Statistic> view =
        SystemView.of(_ ->
            Stream.concat(
                call.objects("table", false, ObjectKind.USER_TABLE)
                    .map(table -> new Statistic(table, Optional.empty())),
                indexes(call)
                    .filter(index ->
                        named.test(Objects.requireNonNull(index.name()))
                            && (index.isUnique() || !onlyUnique))
                    .sorted(Comparator.comparing(index -> !index.isUnique()))
                    .flatMap(DriverKeys::keyOf)
                    .map(part -> new Statistic(part.index().table(), Optional.of(part)))));
    return call.result(
        DriverCatalog.named(view, "", Statistic::table)
            .small("NON_UNIQUE", ofPart.apply(part -> !part.index().isUnique()))
            .name("INDEX_QUALIFIER", ofPart.apply(part -> part.index().table().name()))
            .name("INDEX_NAME", ofPart.apply(part -> part.index().name()))
            .small(
                "TYPE", row -> row.part().map(part -> part.index().number() == 1 ? 1 : 3).orElse(0))
            .small("SEQ_IN_INDEX", ofPart.apply(SystemIndex.Part::keyPlace))
            .name("COLUMN_NAME", ofPart.apply(part -> part.column().name()))
            .code("COLLATION", 1, ofPart.apply(part -> part.descending() ? "D" : "A"))
            .absent("CARDINALITY PAGES", Type.Int.INT32)
            .varchar("FILTER_CONDITION", 128, ofPart.apply(part -> part.index().filter())));
  }

  /** The columns that best identify a row. No column here changes by itself, which V asks for. */
  static Command specialColumns(ProcedureCall call) {
    boolean allowsNulls = !call.word("nullable").equals("o");
    SystemView<SystemColumn> view =
        SystemView.of(_ ->
                indexes(call)
                    .filter(index ->
                        index.isUnique()
                            && index.filter() == null
                            && !call.word("col_type").equals("v"))
                    .filter(index ->
                        allowsNulls
                            || keyOf(index).noneMatch(part -> part.column().column().nullable()))
                    .sorted(
                        Comparator.comparing(index -> !index.is(Constraint.Index.Kind.PRIMARY_KEY)))
                    .limit(1)
                    .flatMap(DriverKeys::keyOf)
                    .map(SystemIndex.Part::column))
            .small("SCOPE", _ -> call.word("scope").equals("c") ? 0 : 1)
            .name("COLUMN_NAME", SystemColumn::name);
    return call.result(
        OdbcType.sized(view, c -> OdbcType.of(call, c.type()), c -> c.type().name())
            .small("PSEUDO_COLUMN", _ -> 1));
  }
}
