package io.tarn.analysis.tsql.system;

import io.tarn.analysis.ddl.ForeignKeyDefinitions;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The views on constraints, indexes and the rows under them. */
final class ConstraintViews {
  /** One column of a foreign key, from 1, and the column that it refers to. */
  record Link(SystemObject key, int place, SystemColumn from, SystemColumn to) {}

  private ConstraintViews() {}

  static void declare(SystemViews.Registry views) {
    views.add("sys.key_constraints", ConstraintViews::keys);
    views.add("sys.foreign_keys", ConstraintViews::foreignKeys);
    views.add("sys.foreign_key_columns", ConstraintViews::foreignKeyColumns);
    views.add("sys.check_constraints", ConstraintViews::checks);
    views.add("sys.default_constraints", ConstraintViews::defaults);
    views.add("sys.indexes", ConstraintViews::indexes);
    views.add("sys.index_columns", ConstraintViews::indexColumns);
    views.add("sys.stats", ConstraintViews::statistics);
    views.add("sys.stats_columns", ConstraintViews::statisticsColumns);
    views.add(
        "sys.partitions",
        () ->
            partitions("rows")
                .small("filestream_filegroup_id", _ -> 0)
                .coded("data_compression", 0, "NONE"));
    views.add("sys.dm_db_partition_stats", () -> partitions("row_count"));
  }

  static Stream<Link> links(SystemObject object) {
    Constraint.ForeignKey key = object.as(Constraint.ForeignKey.class);
    return IntStream.range(0, key.columns().size())
        .mapToObj(i ->
            new Link(
                object,
                i + 1,
                object.field(key.columns().get(i)),
                object.other(key.parent()).field(key.parentColumns().get(i))));
  }

  static Stream<Link> links(Inventory inventory) {
    return inventory.objects(ObjectKind.FOREIGN_KEY_CONSTRAINT).flatMap(ConstraintViews::links);
  }

  /** The index of the key that a foreign key refers to. */
  static SystemIndex referredKey(SystemObject object) {
    Constraint.ForeignKey key = object.as(Constraint.ForeignKey.class);
    SystemObject parent = object.other(key.parent());
    return indexOf(
        parent, ForeignKeyDefinitions.keyOn(parent.table(), key.parentColumns()).orElseThrow());
  }

  static SystemIndex indexOf(SystemObject table, Constraint key) {
    return table
        .whole()
        .indexes()
        .filter(index -> key.equals(index.index()))
        .findFirst()
        .orElseThrow();
  }

  /** The columns of its own table that a constraint is about. */
  static List<SystemColumn> columnsOf(SystemObject object) {
    List<Integer> ids =
        switch (object.as(Constraint.class)) {
          case Constraint.Default fallback -> List.of(fallback.column());
          case Constraint.Check check ->
              StoredExpressions.columnsIn(object.table(), check.condition()).stream()
                  .map(TableColumn::id)
                  .toList();
          case Constraint.Index index -> index.columns();
          case Constraint.ForeignKey key -> key.columns();
        };
    return ids.stream().map(object::field).toList();
  }

  private static Stream<SystemIndex> allIndexes(Inventory inventory) {
    return inventory
        .objects()
        .flatMap(SystemObject::indexes)
        .filter(index -> !index.isStatistics());
  }

  private static Stream<SystemIndex> allStatistics(Inventory inventory) {
    return inventory
        .objects()
        .flatMap(SystemObject::indexes)
        .filter(index -> index.index() != null);
  }

  private static boolean isSystemNamed(SystemObject object) {
    return Notes.isSystemNamed(object.as(Constraint.class));
  }

  private static SystemView<SystemObject> keys() {
    return ObjectViews.of(ObjectKind.PRIMARY_KEY_CONSTRAINT, ObjectKind.UNIQUE_CONSTRAINT)
        .integer("unique_index_id", o -> indexOf(o, o.as(Constraint.class)).number())
        .bit("is_system_named", ConstraintViews::isSystemNamed)
        .bit(
            "is_enforced",
            o -> !o.as(Constraint.Index.class).has(Constraint.Index.Trait.NOT_ENFORCED));
  }

  private static SystemView<SystemObject> foreignKeys() {
    Function<SystemObject, Constraint.ForeignKey> key = o -> o.as(Constraint.ForeignKey.class);
    return ObjectViews.of(ObjectKind.FOREIGN_KEY_CONSTRAINT)
        .integer("referenced_object_id", o -> key.apply(o).parent())
        .integer("key_index_id", o -> referredKey(o).number())
        .bit("is_disabled", o -> !key.apply(o).enabled())
        .off("is_not_for_replication")
        .bit("is_not_trusted", o -> key.apply(o).untrusted())
        .tiny("delete_referential_action", o -> code(key.apply(o).onDelete()))
        .description("delete_referential_action_desc", o -> key.apply(o).onDelete())
        .tiny("update_referential_action", o -> code(key.apply(o).onUpdate()))
        .description("update_referential_action_desc", o -> key.apply(o).onUpdate())
        .bit("is_system_named", ConstraintViews::isSystemNamed);
  }

  private static int code(Constraint.ForeignKey.Action action) {
    return switch (action) {
      case NO_ACTION, RESTRICT -> 0;
      case CASCADE -> 1;
      case SET_NULL -> 2;
      case SET_DEFAULT -> 3;
    };
  }

  private static SystemView<Link> foreignKeyColumns() {
    return SystemView.<Link>of(ConstraintViews::links)
        .integer("constraint_object_id", link -> link.key().id())
        .integer("constraint_column_id", Link::place)
        .integer("parent_object_id", link -> link.key().parentId())
        .integer("parent_column_id", link -> link.from().position())
        .integer("referenced_object_id", link -> link.to().object().id())
        .integer("referenced_column_id", link -> link.to().position());
  }

  private static SystemView<SystemObject> checks() {
    return ObjectViews.of(ObjectKind.CHECK_CONSTRAINT)
        .bit("is_disabled", o -> !o.as(Constraint.Check.class).enabled())
        .off("is_not_for_replication")
        .bit("is_not_trusted", o -> o.as(Constraint.Check.class).untrusted())
        .integer(
            "parent_column_id",
            o -> columnsOf(o).size() == 1 ? columnsOf(o).getFirst().position() : 0)
        .column("definition", SystemView.DEFINITION, SystemObject::definition)
        .on("uses_database_collation")
        .bit("is_system_named", ConstraintViews::isSystemNamed);
  }

  private static SystemView<SystemObject> defaults() {
    return ObjectViews.of(ObjectKind.DEFAULT_CONSTRAINT)
        .integer("parent_column_id", o -> columnsOf(o).getFirst().position())
        .column("definition", SystemView.DEFINITION, SystemObject::definition)
        .bit("is_system_named", ConstraintViews::isSystemNamed);
  }

  static SystemView<SystemIndex> indexes() {
    return SystemView.of(ConstraintViews::allIndexes)
        .integer("object_id", i -> i.table().id())
        .ownedBy("object_id")
        .name("name", SystemIndex::name)
        .integer("index_id", SystemIndex::number)
        .tiny("type", SystemIndex::type)
        .description("type_desc", SystemIndex::typeDescription)
        .bit("is_unique", SystemIndex::isUnique)
        .integer("data_space_id", _ -> 1)
        .bit("ignore_dup_key", i -> i.has(Constraint.Index.Trait.IGNORES_DUPLICATES))
        .bit("is_primary_key", i -> i.is(Constraint.Index.Kind.PRIMARY_KEY))
        .bit("is_unique_constraint", i -> i.is(Constraint.Index.Kind.UNIQUE_CONSTRAINT))
        .tiny("fill_factor", _ -> 0)
        .off("is_padded")
        .bit("is_disabled", i -> i.has(Constraint.Index.Trait.DISABLED))
        .off("is_hypothetical is_ignored_in_optimization")
        .on("allow_row_locks allow_page_locks")
        .bit("has_filter", i -> i.filter() != null)
        .column("filter_definition", SystemView.DEFINITION, SystemIndex::filter)
        .absent("compression_delay", Type.Int.INT32)
        .off("suppress_dup_key_messages auto_created optimize_for_sequential_key");
  }

  private static SystemView<SystemIndex.Part> indexColumns() {
    return SystemView.of(inventory -> allIndexes(inventory).flatMap(SystemIndex::parts))
        .integer("object_id", p -> p.index().table().id())
        .ownedBy("object_id")
        .integer("index_id", p -> p.index().number())
        .integer("index_column_id", SystemIndex.Part::place)
        .integer("column_id", p -> p.column().position())
        .tiny("key_ordinal", SystemIndex.Part::keyPlace)
        .tiny("partition_ordinal", _ -> 0)
        .bit("is_descending_key", SystemIndex.Part::descending)
        .bit("is_included_column", p -> p.keyPlace() == 0)
        .tiny("column_store_order_ordinal", _ -> 0);
  }

  private static SystemView<SystemIndex> statistics() {
    return SystemView.of(ConstraintViews::allStatistics)
        .integer("object_id", i -> i.table().id())
        .ownedBy("object_id")
        .name("name", SystemIndex::name)
        .integer("stats_id", SystemIndex::number)
        .off("auto_created")
        .bit("user_created", SystemIndex::isStatistics)
        .off("no_recompute")
        .bit("has_filter", i -> i.filter() != null)
        .column("filter_definition", SystemView.DEFINITION, SystemIndex::filter)
        .off("is_temporary is_incremental has_persisted_sample")
        .zero("stats_generation_method")
        .varchar("stats_generation_method_desc", 80, _ -> "Sort based statistics");
  }

  private static SystemView<SystemIndex.Part> statisticsColumns() {
    return SystemView.of(inventory ->
            allStatistics(inventory).flatMap(SystemIndex::parts).filter(p -> p.keyPlace() > 0))
        .integer("object_id", p -> p.index().table().id())
        .ownedBy("object_id")
        .integer("stats_id", p -> p.index().number())
        .integer("stats_column_id", SystemIndex.Part::place)
        .integer("column_id", p -> p.column().position());
  }

  private static SystemView<SystemIndex> partitions(String count) {
    SystemView.Value<SystemIndex> id = i -> (i.table().id() << Short.SIZE) + i.number();
    return SystemView.of(ConstraintViews::allIndexes)
        .column("partition_id", Type.Int.INT64, id)
        .integer("object_id", i -> i.table().id())
        .ownedBy("object_id")
        .integer("index_id", SystemIndex::number)
        .integer("partition_number", _ -> 1)
        .column("hobt_id", Type.Int.INT64, id)
        .column(count, Type.Int.INT64, SystemIndex::rows);
  }
}
