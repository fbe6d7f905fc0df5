package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Names;
import io.tarn.analysis.ddl.standard.StoredQueries;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.error.ViewError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Binds the statements on materialized views. */
public final class MaterializedViews {
  /** Synapse's options, which steer its storage. */
  private static final Set<String> WITHOUT_EFFECT = Set.of("distribution", "for_append");

  private MaterializedViews() {}

  static Command create(Context context, Ddl.CreateMaterializedView statement) {
    Name name = statement.name();
    if (Names.isTemporary(name)) {
      throw DefinitionError.TEMPORARY_MODULE.error(name, "materialized view").at(name.position());
    } else if (Placement.isSkipped(context, name, statement.creation())) {
      return Command.NOTHING;
    }
    List<CatalogObject> replaced =
        statement.creation() == Creation.OR_REPLACE
                && Placement.existing(context, name) instanceof Table old
                && old.isMaterializedView()
            ? List.of(old)
            : List.of();
    TableDraft draft =
        TableDraft.fresh(
            context,
            replaced.isEmpty()
                ? Placement.fresh(context, name)
                : Identity.of(
                    context.uncached().newObjectId(false),
                    replaced.getFirst().parent(),
                    name.last()),
            Table.Kind.STORED);
    if (!statement.withData()) {
      context.onlyDefine();
    }
    Code code = Defining.code(context, statement.text());
    Plan rows = new QueryBinder(context.inside(draft.table(), code)).statement(statement.query());
    MaterializedQuery.refuseTemporaryTables(draft.table(), rows);
    List<String> names = Modules.columnNames(name, statement.columns(), rows);
    List<TableColumn> columns = ResultColumns.of(context, statement.query(), rows);
    for (int i = 0; i < names.size(); i++) {
      draft.add(
          TableColumn.plain(
              draft.newColumnId(),
              names.get(i),
              columns.get(i).type(),
              columns.get(i).declaredType()));
    }
    draft.add(
        new Facet.Materialized(
            code, statement.withData(), 0L, MaterializedQuery.origin(context, rows)));
    apply(draft, statement.options());
    return filled(draft.table(), List.of(new Command.Define(replaced, List.of(draft.table()))));
  }

  /** The steps that define a view, followed by its first refresh. */
  public static Command filled(Table view, List<Command> definition) {
    return refreshing(definition, new DefinitionCommand.Refresh(view, true));
  }

  private static Command refreshing(List<Command> before, DefinitionCommand.Refresh refresh) {
    List<Command> steps = new ArrayList<>(List.of(new DefinitionCommand.CommitEarlier()));
    steps.addAll(before);
    steps.add(refresh);
    return Defining.together(steps);
  }

  static Command alter(Context context, Ddl.AlterMaterializedView statement) {
    TableDraft draft = TableDraft.altering(context, view(context, statement.name()));
    apply(draft, statement.options());
    return Command.Define.put(draft.table());
  }

  static Command refresh(Context context, Ddl.RefreshMaterializedView statement) {
    Table view = view(context, statement.name());
    Facet.Materialized old = MaterializedQuery.facetOf(view);
    if (statement.concurrently() && context.has(Language.Trait.POSTGRES_CATALOG)) {
      StoredQueries.checkConcurrent(context, view, old.populated(), statement.withData());
    }
    if (old.populated() == statement.withData()) {
      return refreshing(List.of(), new DefinitionCommand.Refresh(view, false));
    }
    TableDraft draft = TableDraft.altering(context, view);
    draft.remove(old);
    draft.add(old.with(statement.withData(), old.stalenessMillis()));
    return refreshing(
        List.of(Command.Define.put(draft.table())),
        new DefinitionCommand.Refresh(draft.table(), false));
  }

  private static Table view(Context context, Name name) {
    if (context.names().require(name) instanceof Table table && table.isMaterializedView()) {
      return table;
    }
    throw ViewError.NOT_MATERIALIZED.error(name.last());
  }

  private static void apply(TableDraft draft, List<Option> options) {
    for (Option option : options) {
      if (option.name().equals(Staleness.OPTION)) {
        String text = Objects.toString(option.text(), "");
        try {
          // A unit that is not in quotes is a child.
          Staleness.set(
              draft,
              option.children().isEmpty()
                  ? text
                  : text + " " + option.children().getFirst().name());
        } catch (SqlException e) {
          throw e.at(option.position());
        }
      } else if (!WITHOUT_EFFECT.contains(option.name())) {
        throw GeneralError.UNSUPPORTED
            .error(
                "the option " + option.name().toUpperCase(Locale.ROOT) + " of a materialized view")
            .withHint(Suggestion.didYouMean(option.name(), Set.of(Staleness.OPTION)))
            .at(option.position());
      }
    }
  }
}
