package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.ExistingRows;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.TableDraft;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Slice;
import io.tarn.syntax.tree.TableElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Binds one action of ALTER TABLE. A change to a partitioned table is made to its partitions too.
 */
final class TableChanges {
  private final Context context;
  private final Table table;
  private final boolean only;

  TableChanges(Context context, Table table, boolean only) {
    this.context = context;
    this.table = table;
    this.only = only;
  }

  static Command createIndex(Context context, PostgresDdl.CreateIndex statement) {
    Relations relations = new Relations(context);
    Table table = relations.stored(statement.table());
    String name = statement.index().name();
    return statement.ifNotExists() && name != null && relations.isTaken(table.parent(), name)
        ? PostgresDefinitions.skipping(RelationError.RELATION_TAKEN.error(name, ""))
        : new TableChanges(context, table, statement.only()).add(List.of(statement.index()));
  }

  /** Changes the definition that a table has when the command runs. */
  static Command editing(Context context, Table table, Consumer<TableDraft> change) {
    return PostgresDefinitions.later(
        context,
        table,
        (later, now) -> {
          TableDraft draft = TableDraft.altering(later, now);
          change.accept(draft);
          return Command.Define.put(draft.table());
        });
  }

  Command apply(Alteration action) {
    checkAllowed(action);
    checkInherited(action);
    ColumnChanges columns = new ColumnChanges(context, table);
    return switch (action) {
      case Alteration.Add(var elements, boolean ifNotExists) -> {
        if (!(elements.getFirst() instanceof TableElement.Column added)
            || !(table.column(added.name()).orElse(null) instanceof TableColumn taken)) {
          yield add(elements);
        } else if (ifNotExists) {
          LetterCase.requireExact(context, added.name(), taken.name());
        }
        yield PostgresDefinitions.skipOrFail(
            ifNotExists, RelationError.COLUMN_TAKEN.error(added.name(), table.name()));
      }
      case Alteration.DropColumn drop -> columns.drop(drop);
      case Alteration.DropConstraint drop -> dropConstraint(drop);
      case Alteration.DropProperty drop ->
          inFamily((later, member) -> new ColumnChanges(later, member).dropProperty(drop));
      case Alteration.SetType change ->
          inFamily((later, member) -> new ColumnChanges(later, member).setType(change));
      case Alteration.RenameColumn(String name, String newName) ->
          inFamily((later, member) -> new ColumnChanges(later, member).rename(name, newName));
      case Alteration.SetIdentity change -> columns.setIdentity(change);
      case Alteration.Validate(String name) ->
          inFamily((later, member) ->
              member.id() == table.id() || Relations.constraint(member, name).isPresent()
                  ? validate(later, member, name)
                  : Command.NOTHING);
      case Alteration.EnableConstraint change -> ConstraintStates.change(context, table, change);
      case Alteration.Inherit(Name name, boolean starts) -> {
        Inheritance inheritance = new Inheritance(TableDraft.altering(context, table));
        Table parent = new Relations(context).table(name);
        yield starts ? inheritance.join(parent) : inheritance.leave(parent);
      }
      case Alteration.SetTiming(String name, var timing) ->
          Defining.together(
              Partitions.copies(context, table, foreignKey(name)).entrySet().stream()
                  .map(copy ->
                      editing(
                          context,
                          copy.getKey(),
                          draft -> new Keys(draft).defer(copy.getValue(), timing)))
                  .toList());
      case Alteration.RenameConstraint(String name, String newName) ->
          renameConstraint(
              context,
              table,
              Relations.constraint(table, name)
                  .orElseThrow(() ->
                      RelationError.NO_SUCH_CONSTRAINT.error(name, "for table", table.name())),
              newName);
      case Alteration.SetOptions(var options, boolean resets) ->
          editing(
              context,
              table,
              draft ->
                  options.forEach(option ->
                      NewTables.setParameter(draft, option.name(), resets ? null : option.text())));
      case Alteration.SetDistribution(var distribution) ->
          inFamily((later, member) ->
              editing(later, member, draft -> NewTables.distribute(draft, distribution)));
      case Alteration.EnableTrigger enable -> TriggerStates.change(context, table, enable, only);
      case Alteration.Tune(String column) -> {
        Optional.ofNullable(column).ifPresent(name -> Relations.column(table, name));
        yield Command.NOTHING;
      }
      case Alteration.OfSlices(Slice.Change change) ->
          new SliceChanges(context, table).apply(change);
      case Alteration.OfPartitions change -> PartitionChanges.bind(context, table, change);
      case Alteration.Rename _, Alteration.SetSchema _, Alteration.SetOwner _ ->
          ObjectChanges.apply(context, table, action, only);
    };
  }

  /** A partition has its parent's columns, and a materialized view those of its query. */
  private void checkAllowed(Alteration action) {
    String refusal =
        switch (action) {
          case Alteration.Add add when add.elements().getFirst() instanceof TableElement.Column ->
              "cannot add column to a partition";
          case Alteration.DropColumn drop -> "cannot drop inherited column \"" + drop.name() + "\"";
          case Alteration.SetType change ->
              "cannot alter inherited column \"" + change.column().name() + "\"";
          case Alteration.RenameColumn rename ->
              "cannot rename inherited column \"" + rename.name() + "\"";
          default -> null;
        };
    if (refusal != null && table.facet(Facet.PartitionOf.class) != null) {
      throw (action instanceof Alteration.Add
              ? RelationError.WRONG_OBJECT_TYPE
              : RelationError.INVALID_TABLE_DEFINITION)
          .error(refusal);
    }
    if (refusal != null && only && hasChildren()) {
      throw RelationError.INVALID_TABLE_DEFINITION
          .error("the columns of a table must be changed in its child tables too")
          .withHint("Do not specify the ONLY keyword.");
    }
    if (refusal != null && new TypeUsers(context).holdRowsOf(table)) {
      throw GeneralError.UNSUPPORTED.error(
          "a change to the columns of a table whose row type a column or another type has");
    }
    boolean changesRows =
        action instanceof Alteration.Add
            || (refusal != null && !(action instanceof Alteration.RenameColumn));
    if (changesRows && table.facet(Facet.Materialized.class) != null) {
      throw Relations.notA(PostgresDdl.Kind.TABLE, table.name());
    }
  }

  private void checkInherited(Alteration action) {
    if (action instanceof Alteration.SetType change) {
      Inheritance.requireSoleSource(context, table, change.column().name(), "alter");
    } else if (action instanceof Alteration.RenameColumn rename) {
      Inheritance.requireSoleSource(context, table, rename.name(), "rename");
    } else if (action instanceof Alteration.DropColumn drop
        && table
            .column(drop.name())
            .filter(column -> Inheritance.inherits(context, table, column))
            .isPresent()) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "cannot drop inherited column \"" + drop.name() + "\"");
    }
  }

  private boolean hasChildren() {
    return Defining.catalog(context).descendants(table).count() > 1;
  }

  Command inFamily(BiFunction<Context, Table, Command> change) {
    return Defining.together(
        (only ? Stream.of(table) : Defining.catalog(context).descendants(table))
            .map(member -> PostgresDefinitions.later(context, member, change))
            .toList());
  }

  private boolean bindsChildren(TableElement element) {
    return switch (element) {
      case TableElement.Check check -> check.timing().inherited() || table.isPartitioned();
      case TableElement.ForeignKey _, TableElement.Nullability _ -> table.isPartitioned();
      default -> false;
    };
  }

  private Command add(List<TableElement> written) {
    TableDraft draft = TableDraft.altering(context, table);
    if (written.getFirst() instanceof TableElement.Identity identity
        && Relations.column(table, identity.column()).nullable()) {
      throw RelationError.NOT_IN_PREREQUISITE_STATE.error(
          ColumnChanges.describe(table, Relations.column(table, identity.column()))
              + " must be declared NOT NULL before identity can be added");
    }
    // A partition that lacked one of these could hold rows that break it.
    if (only && hasChildren() && written.stream().anyMatch(this::bindsChildren)) {
      throw RelationError.INVALID_TABLE_DEFINITION
          .error("constraint must be added to child tables too")
          .withHint("Do not specify the ONLY keyword.");
    }
    Elements elements = new Elements(draft);
    elements.addAll(written);
    Table changed = draft.table();
    Partitions.checkKeys(changed);
    return Defining.together(
        List.of(elements.definition(), extended(context, table, changed, only)));
  }

  /**
   * Brings the rows of a table that has gained elements into line with them, and then its
   * partitions.
   */
  private static Command extended(Context context, Table old, Table table, boolean only) {
    List<Constraint> added =
        table.constraints().stream().filter(each -> !old.constraints().contains(each)).toList();
    List<Command> steps = new ArrayList<>();
    if (!table.isPartitioned()) {
      steps.add(
          PostgresDefinitions.later(
              context, table, (later, now) -> new ColumnChanges(later, now).fill(old)));
      for (TableColumn column : table.columns()) {
        if (!column.nullable()
            && old.column(column.name()).filter(before -> !before.nullable()).isEmpty()) {
          steps.add(ColumnChanges.withoutNulls(context, table, column));
        }
      }
      steps.addAll(ExistingRows.checks(context, table, added));
    }
    Catalog catalog = Defining.catalog(context);
    for (Table child :
        only
            ? List.<Table>of()
            : table.isPartitioned() ? catalog.partitions(table) : catalog.heirs(table)) {
      steps.add(
          PostgresDefinitions.later(
              context, child, (later, now) -> inherit(later, old, table, added, now)));
    }
    return Defining.together(steps);
  }

  private static Command inherit(
      Context context, Table before, Table parent, List<Constraint> added, Table child) {
    TableDraft draft = TableDraft.altering(context, child);
    new Inheritance(draft).follow(before, parent, added);
    Partitions.checkKeys(draft.table());
    return Defining.together(
        List.of(Command.Define.put(draft.table()), extended(context, child, draft.table(), false)));
  }

  private Command dropConstraint(Alteration.DropConstraint statement) {
    if (!(Relations.constraint(table, ConstraintStates.nameOf(table, statement.name())).orElse(null)
        instanceof Constraint constraint)) {
      refuseNameOfNotNull(statement.name());
      return PostgresDefinitions.skipOrFail(
          statement.ifExists(), Relations.noConstraint(table, statement.name()));
    } else if (statement.ifExists()) {
      LetterCase.requireExact(context, statement.name(), constraint.name());
    }
    if (Inheritance.inherits(context, table, (Record) constraint)
        || (Partitions.parentOf(context, table) instanceof Table parent
            && Partitions.counterpart(context, table, constraint, parent).isPresent())) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "cannot drop inherited constraint \""
              + constraint.name()
              + "\" of relation \""
              + table.name()
              + "\"");
    }
    if (only && constraint instanceof Constraint.Check && hasChildren()) {
      throw GeneralError.UNSUPPORTED.error(
          "dropping a check from ONLY a table that has child tables");
    }
    Removal removal = new Removal(context);
    removal.add(table, (Record) constraint);
    return removal.command(statement.cascade());
  }

  /** PostgreSQL 18 makes up a name for each NOT NULL, by which it can be dropped. */
  private void refuseNameOfNotNull(String name) {
    if (table.columns().stream()
        .filter(column -> !column.nullable())
        .map(column -> Relations.madeUp(table.name(), column.name(), "not_null", _ -> false))
        .anyMatch(name::equals)) {
      throw GeneralError.UNSUPPORTED
          .error("dropping a NOT NULL constraint by its name")
          .withHint("Use ALTER COLUMN … DROP NOT NULL.");
    }
  }

  static Command renameConstraint(
      Context context, Table table, Constraint constraint, String name) {
    if (constraint instanceof Constraint.Index
        && new Relations(context).isTaken(table.parent(), name)) {
      throw RelationError.RELATION_TAKEN.error(name, "");
    }
    Keys.requireFree(table, name);
    Map<Table, Constraint> renamed =
        constraint instanceof Constraint.Check
            ? Partitions.copies(context, table, constraint)
            : Map.of(table, constraint);
    return Defining.together(
        renamed.entrySet().stream()
            .map(each -> Moves.renameConstraint(context, each.getKey(), each.getValue(), name))
            .toList());
  }

  private Constraint foreignKey(String name) {
    Constraint constraint =
        Relations.constraint(table, name).orElseThrow(() -> Relations.noConstraint(table, name));
    if (constraint instanceof Constraint.ForeignKey) {
      return constraint;
    }
    throw RelationError.WRONG_OBJECT_TYPE.error(
        "constraint \""
            + name
            + "\" of relation \""
            + table.name()
            + "\" is not a foreign key constraint");
  }

  private static Command validate(Context context, Table table, String name) {
    Constraint old =
        Relations.constraint(table, name).orElseThrow(() -> Relations.noConstraint(table, name));
    Constraint valid =
        switch (old) {
          case Constraint.Check check ->
              new Constraint.Check(check.id(), check.name(), check.condition(), true);
          case Constraint.ForeignKey key -> key.switched(key.enabled(), false);
          default ->
              throw RelationError.WRONG_OBJECT_TYPE.error(
                  "constraint \""
                      + name
                      + "\" of relation \""
                      + table.name()
                      + "\" is not a foreign key or check constraint");
        };
    TableDraft draft = TableDraft.altering(context, table);
    draft.replace(old, valid);
    return ExistingRows.defining(
        context, draft.table(), table.isPartitioned() ? List.of() : List.of(valid));
  }
}
