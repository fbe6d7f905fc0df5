package io.tarn.analysis.tsql.system;

import com.google.common.base.Strings;
import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.analysis.ddl.Views;
import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.analysis.dictionary.ObjectColumns;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of sys.objects: one of the catalog's objects, or else a constraint of that object. */
record SystemObject(Inventory inventory, CatalogObject owner, @Nullable Constraint constraint) {
  private static final int TEMPORARY_NAME_LENGTH = 116;

  static Stream<SystemObject> withMembers(Inventory inventory, CatalogObject object) {
    Stream<Constraint> constraints =
        object instanceof Table table
            ? table.constraints().stream().filter(Placement::isObject)
            : Stream.empty();
    return Stream.concat(
        Stream.of(new SystemObject(inventory, object, null)),
        constraints.map(constraint -> new SystemObject(inventory, object, constraint)));
  }

  long id() {
    return constraint == null ? owner.id() : constraint.id();
  }

  /** SQL Server makes the names of local temporary tables and of table types' tables unique. */
  String name() {
    if (constraint != null) {
      return constraint.name();
    }
    if (owner instanceof UserType) {
      return "TT_%s_%08X".formatted(owner.name(), owner.id());
    }
    return owner.name().startsWith("#") && !owner.name().startsWith("##")
        ? Strings.padEnd(owner.name(), TEMPORARY_NAME_LENGTH, '_') + "%012X".formatted(-owner.id())
        : owner.name();
  }

  ObjectKind kind() {
    return constraint == null ? ObjectKind.of(owner) : ObjectKind.of(constraint);
  }

  String database() {
    return inventory.name();
  }

  String schema() {
    return inventory.catalog().byId(owner.parent()) instanceof Schema schema
        ? schema.name()
        : Schema.DEFAULT;
  }

  long schemaNumber() {
    return inventory.catalog().byId(owner.parent()) instanceof Schema schema
        ? Inventory.number(schema)
        : 1;
  }

  /** The table of a constraint or trigger; otherwise 0. */
  long parentId() {
    return constraint != null ? owner.id() : owner instanceof Trigger trigger ? trigger.table() : 0;
  }

  /** The object itself, or for a constraint its table. */
  SystemObject whole() {
    return new SystemObject(inventory, owner, null);
  }

  SystemObject other(long id) {
    return new SystemObject(inventory, Objects.requireNonNull(inventory.catalog().byId(id)), null);
  }

  Table table() {
    return (Table) owner;
  }

  <T> T as(Class<T> kind) {
    return kind.cast(constraint == null ? owner : constraint);
  }

  long created() {
    return owner.identity().createdMillis();
  }

  long modified() {
    return owner.identity().modifiedMillis();
  }

  boolean has(String option) {
    return constraint == null && Modules.has(owner, option);
  }

  boolean hasCheckOption() {
    return owner instanceof View view && Views.definition(view).checkOption();
  }

  /** A module's code. */
  @Nullable Code code() {
    return constraint != null
        ? null
        : MaterializedQuery.definition(owner, schema()) instanceof Code own
            ? own
            : Modules.codeOf(owner);
  }

  /** A module's text, or a constraint's expression. */
  @Nullable String definition() {
    if (constraint != null) {
      return StoredExpressions.of(constraint) instanceof Code code ? ExpressionText.of(code) : null;
    }
    return code() instanceof Code code && !has("encryption")
        ? inventory.session().rights().shown(owner, code.text())
        : null;
  }

  Stream<SystemColumn> columns() {
    List<TableColumn> columns =
        owner instanceof Routine routine && routine.header() instanceof RoutineHeader header
            ? Shapes.results(routine, header)
            : constraint == null ? ObjectColumns.of(inventory.session(), owner) : List.of();
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new SystemColumn(this, columns.get(i), i + 1));
  }

  Optional<SystemColumn> column(String name) {
    return columns()
        .filter(column -> column.name().equalsIgnoreCase(name.stripTrailing()))
        .findFirst();
  }

  /** The column of the owning table that has a field id. */
  SystemColumn field(int id) {
    TableColumn column = table().column(id);
    return new SystemColumn(whole(), column, table().columns().indexOf(column) + 1);
  }

  /** A table's indexes and statistics, after its heap if it has no clustered index. */
  Stream<SystemIndex> indexes() {
    if (constraint != null || !(owner instanceof Table table)) {
      return Stream.empty();
    }
    List<Constraint.Index> all = table.constraints(Constraint.Index.class);
    List<SystemIndex> indexes =
        new ArrayList<>(
            List.of(
                all.stream()
                    .filter(Constraint.Index::clustered)
                    .findFirst()
                    .map(index -> new SystemIndex(this, index, 1))
                    .orElseGet(() -> new SystemIndex(this, null, 0))));
    all.stream()
        .filter(index -> !index.clustered())
        .forEach(index -> indexes.add(new SystemIndex(this, index, indexes.size() + 1)));
    return indexes.stream();
  }
}
