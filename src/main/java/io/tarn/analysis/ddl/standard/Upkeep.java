package io.tarn.analysis.ddl.standard;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Pins;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.ForeignKeyDefinitions;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.Views;
import io.tarn.analysis.dml.FunctionTriggers;
import io.tarn.analysis.routine.TriggerCreation;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TRUNCATE, COMMENT, LOCK, SET CONSTRAINTS, and the statements of maintenance. */
public final class Upkeep {
  private Upkeep() {}

  static Command truncate(Context context, PostgresDdl.Truncate statement) {
    Relations relations = new Relations(context);
    if (statement.alone().stream().map(relations::table).anyMatch(Table::isPartitioned)) {
      throw RelationError.WRONG_OBJECT_TYPE
          .error("cannot truncate only a partitioned table")
          .withHint(
              "Do not specify the ONLY keyword, or use TRUNCATE ONLY on the partitions directly.");
    }
    return truncate(
        context,
        statement.tables().stream().map(relations::table).toList(),
        statement.alone().stream().map(relations::table).toList(),
        statement.restarts(),
        statement.cascade());
  }

  static Command truncate(
      Context context, List<Table> named, List<Table> alone, boolean restarts, boolean cascade) {
    named.forEach(table -> context.permits().requireOwn(Privilege.TRUNCATE, table));
    Catalog catalog = Defining.catalog(context);
    List<Table> tables =
        new ArrayList<>(
            named.stream()
                .flatMap(
                    table -> alone.contains(table) ? Stream.of(table) : catalog.descendants(table))
                .distinct()
                .toList());
    List<Command> steps = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      for (ForeignKeyDefinitions.Referrer referrer :
          ForeignKeyDefinitions.referrersOfRows(catalog, tables.get(i))) {
        String other = "\"" + referrer.table().name() + "\"";
        if (!tables.contains(referrer.table())) {
          if (!cascade) {
            throw RelationError.FEATURE_NOT_SUPPORTED
                .error("cannot truncate a table referenced in a foreign key constraint")
                .withDetail("Table " + other + " references \"" + tables.get(i).name() + "\".")
                .withHint(
                    "Truncate table " + other + " at the same time, or use TRUNCATE ... CASCADE.");
          }
          steps.add(
              new DefinitionCommand.Announce(Notice.of("truncate cascades to table " + other)));
          context.permits().requireOwn(Privilege.TRUNCATE, referrer.table());
          tables.add(referrer.table());
        }
      }
    }
    tables.forEach(table -> steps.addAll(FunctionTriggers.ofTruncation(context, table, true)));
    for (Table table : tables) {
      steps.add(new Command.Truncate(table));
      for (Facet.OwnedSequence owned :
          restarts ? table.facets(Facet.OwnedSequence.class) : List.<Facet.OwnedSequence>of()) {
        if (catalog.byId(owned.sequence()) instanceof Sequence sequence) {
          steps.add(new DefinitionCommand.Restart(sequence, sequence.counter().start(), false));
        }
      }
    }
    tables.forEach(table -> steps.addAll(FunctionTriggers.ofTruncation(context, table, false)));
    return Defining.together(steps);
  }

  static Command comment(Context context, PostgresDdl.Comment statement) {
    Relations relations = new Relations(context);
    Name name = statement.name();
    String text = Strings.emptyToNull(statement.text());
    return switch (statement.kind()) {
      case EXTENSION -> Extensions.comment(context, name.last(), text);
      case COLUMN -> {
        CatalogObject owner = relations.require(owner(name));
        yield noting(owner, Notes.ofColumn(columnId(owner, name.last()), Notes.COMMENT), text);
      }
      case CONSTRAINT -> {
        Table table = relations.stored(owner(name));
        Constraint constraint =
            Relations.constraint(table, name.last())
                .orElseThrow(() ->
                    RelationError.NO_SUCH_CONSTRAINT.error(name.last(), "for table", table.name()));
        yield noting(table, Notes.ofConstraint(constraint.id(), Notes.COMMENT), text);
      }
      case TABLE ->
          noting(
              context.has(Language.Trait.POSTGRES_CATALOG)
                  ? ObjectChanges.require(context, statement.kind(), name)
                  : relations.require(name),
              Notes.COMMENT,
              text);
      default ->
          statement.kind() == PostgresDdl.Kind.INDEX
                  && relations.index(name)
                      instanceof Relations.TableIndex(Table table, Constraint.Index index)
              ? noting(table, Notes.ofConstraint(index.id(), "index " + Notes.COMMENT), text)
              : noting(ObjectChanges.require(context, statement.kind(), name), Notes.COMMENT, text);
    };
  }

  private static Name owner(Name member) {
    if (member.qualifier().isEmpty()) {
      throw RelationError.MALFORMED_STATEMENT.error("column name must be qualified");
    }
    return new Name(member.qualifier(), member.position());
  }

  /** A view's columns are numbered by their places. */
  public static int columnId(CatalogObject relation, String column) {
    return Pins.columnsOf(relation).stream()
        .filter(each -> each.name().equalsIgnoreCase(column))
        .findFirst()
        .orElseThrow(() ->
            RelationError.NO_SUCH_COLUMN.error(column, " of relation \"" + relation.name() + "\""))
        .id();
  }

  public static Command noting(CatalogObject object, String key, @Nullable String value) {
    return Command.Define.put(
        Moves.withIdentity(object, Notes.with(object.identity(), key, value)));
  }

  /** Engines plan from the files' own statistics, and tables are compacted by themselves. */
  static Command maintain(Context context, PostgresDdl.Maintain statement) {
    Relations relations = new Relations(context);
    statement.relations().stream()
        .filter(name -> relations.index(name) == null)
        .forEach(relations::require);
    return statement.verb().equals("VACUUM")
        ? new DefinitionCommand.StandAlone("VACUUM")
        : Command.NOTHING;
  }

  /** Readers never wait, so the modes that only they take lock nothing. */
  static Command lock(Context context, PostgresDdl.Lock statement) {
    Relations relations = new Relations(context);
    boolean reads = statement.mode().equals("access share") || statement.mode().equals("row share");
    boolean shared =
        statement.mode().equals("row exclusive")
            || statement.mode().equals("share update exclusive");
    List<Table> tables = new ArrayList<>();
    for (Name name : statement.tables()) {
      Plan rows =
          relations.require(name) instanceof View view
              ? Views.rows(context, view)
              : Plan.Scan.of(relations.table(name));
      Contents.of(rows)
          .plans()
          .forEach(part -> {
            if (part instanceof Plan.Scan scan && !reads) {
              Defining.catalog(context).descendants(scan.table()).forEach(tables::add);
            }
          });
    }
    Command lock = new DefinitionCommand.Lock(tables, shared, statement.waits());
    return context.language().policy().beginsImplicitly()
        ? lock
        : Defining.together(List.of(new DefinitionCommand.InBlock("LOCK TABLE"), lock));
  }

  static Command setConstraints(Context context, PostgresDdl.SetConstraints statement) {
    Relations relations = new Relations(context);
    List<Long> ids = new ArrayList<>();
    for (Name name : statement.names()) {
      int before = ids.size();
      Stream.concat(
              Stream.of(Placement.CONNECTION_SCOPE),
              context.names().searchPath(name).stream().map(Schema::id))
          .flatMap(relations::tablesIn)
          .forEach(table ->
              Relations.constraint(table, name.last())
                  .ifPresent(constraint -> {
                    if (statement.deferred() && table.deferralOf(constraint) == null) {
                      throw notDeferrable(name);
                    }
                    Partitions.copies(context, table, constraint)
                        .values()
                        .forEach(copy -> ids.add(copy.id()));
                  }));
      for (Trigger trigger : TriggerCreation.constraints(context, name)) {
        if (statement.deferred()
            && !Objects.requireNonNull(trigger.call()).standing().isDeferrable()) {
          throw notDeferrable(name);
        }
        ids.add(trigger.id());
      }
      if (ids.size() == before) {
        throw RelationError.NO_SUCH_MEMBER.error("constraint", name.last());
      }
    }
    return new DefinitionCommand.Defer(ids, statement.deferred());
  }

  private static SqlException notDeferrable(Name constraint) {
    return RelationError.WRONG_OBJECT_TYPE.error(
        "constraint \"" + constraint.last() + "\" is not deferrable");
  }
}
