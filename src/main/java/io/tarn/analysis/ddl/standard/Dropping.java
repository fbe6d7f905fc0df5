package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Placement;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.ArrayList;
import java.util.List;

/** Binds DROP: finds what a statement names, and leaves the rest to {@link Removal}. */
final class Dropping {
  private Dropping() {}

  static Command bind(Context context, PostgresDdl.Drop statement) {
    Relations relations = new Relations(context);
    Removal removal = new Removal(context);
    List<Command> steps = new ArrayList<>();
    PostgresDdl.Kind kind = statement.kind();
    for (Name name : statement.names()) {
      CatalogObject object =
          kind == PostgresDdl.Kind.SCHEMA ? Containers.schema(context, name.last()) : null;
      if (object != null && statement.ifExists()) {
        LetterCase.requireExact(context, name.last(), object.name());
      }
      if (kind == PostgresDdl.Kind.DATABASE) {
        steps.add(Containers.dropDatabase(context, name.last(), statement.ifExists()));
      } else if (kind == PostgresDdl.Kind.EXTENSION) {
        steps.add(
            new Command.Steps(
                List.of(
                    context.defer(
                        later -> Extensions.drop(later, name.last(), statement.ifExists())))));
      } else if (object != null) {
        removal.add(object);
      } else if (kind == PostgresDdl.Kind.SCHEMA) {
        steps.add(
            PostgresDefinitions.skipOrFail(
                statement.ifExists(), RelationError.NO_SUCH_SCHEMA.error(name.last())));
      } else if ((statement.ifExists() && findsAnother(context, name))
          || !addRelation(context, removal, kind, name)) {
        steps.add(
            PostgresDefinitions.skipOrFail(
                statement.ifExists(), relations.missing(Relations.word(kind), name)));
      }
    }
    steps.add(removal.command(statement.cascade()));
    return Defining.together(steps);
  }

  /** Whether the name finds only a relation that differs in case, and is not meant. */
  private static boolean findsAnother(Context context, Name name) {
    String found =
        context.names().find(name, Namespace.OBJECT) instanceof CatalogObject object
            ? object.name()
            : new Relations(context).index(name) instanceof Relations.TableIndex(_, var index)
                ? index.name()
                : "";
    return LetterCase.findsAnother(context, name, found);
  }

  /** Returns false if there is none of that name. */
  private static boolean addRelation(
      Context context, Removal removal, PostgresDdl.Kind kind, Name name) {
    CatalogObject object = context.names().find(name, Namespace.OBJECT);
    if (object != null) {
      if (Relations.kindOf(object) != kind
          && !(kind == PostgresDdl.Kind.TABLE
              && object instanceof ExternalTable
              && context.has(Language.Trait.ORACLE_DEFINITIONS))) {
        throw Relations.notA(kind, name.last())
            .withHint(
                Relations.kindOf(object) instanceof PostgresDdl.Kind actual
                    ? "Use DROP " + actual.words() + " to remove a " + Relations.word(actual) + "."
                    : null);
      }
      if (object instanceof Sequence sequence) {
        requireNoIdentity(context, sequence);
      }
      removal.add(object);
      return true;
    }
    if (kind != PostgresDdl.Kind.INDEX
        || !(new Relations(context).index(name)
            instanceof Relations.TableIndex(Table table, Constraint.Index index))) {
      return false;
    }
    if (Placement.isObject(index)) {
      throw required(
          "index " + index.name(),
          "constraint " + index.name() + " on " + new Relations(context).describe(table));
    }
    if (Partitions.parentOf(context, table) instanceof Table parent) {
      for (Constraint.Index above : parent.constraints(Constraint.Index.class)) {
        if (Partitions.counterpart(context, parent, above, table)
            .filter(index::equals)
            .isPresent()) {
          throw required("index " + index.name(), "index " + above.name());
        }
      }
    }
    removal.add(table, index);
    return true;
  }

  private static void requireNoIdentity(Context context, Sequence sequence) {
    Relations relations = new Relations(context);
    SequenceDefinitions.ownerOf(context, sequence)
        .ifPresent(table -> {
          Facet.OwnedSequence owned = SequenceDefinitions.ownership(table, sequence).orElseThrow();
          if (owned.role() != Facet.OwnedSequence.Role.NONE) {
            throw required(
                relations.describe(sequence),
                "column "
                    + table.column(owned.column()).name()
                    + " of "
                    + relations.describe(table));
          }
        });
  }

  private static SqlException required(String part, String whole) {
    return RelationError.STILL_NEEDED
        .error(part, whole + " requires it")
        .withHint("You can drop " + whole + " instead.");
  }
}
