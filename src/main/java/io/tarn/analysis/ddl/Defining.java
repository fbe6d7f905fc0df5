package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.ddl.standard.StoredQueries;
import io.tarn.ir.Dialect;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.session.Setting;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import java.util.List;

/** Binds DDL. It is bound anew each time it runs, so it may read the catalog freely. */
public final class Defining {
  private Defining() {}

  public static Command bind(Context context, Ddl statement) {
    context.uncached();
    return switch (statement) {
      case Ddl.CreateDatabase create -> Databases.create(context, create);
      case Ddl.AlterDatabase alter -> Databases.alter(context, alter);
      case Ddl.CreateSchema create -> Databases.createSchema(context, create);
      case Ddl.Transfer transfer -> Moves.transfer(context, transfer);
      case Ddl.CreateTable create -> TableCreation.create(context, create);
      case Ddl.AlterTable alter -> TableAlterations.bind(context, alter);
      case Ddl.CreateIndex create -> Indexes.create(context, create);
      case Ddl.AlterIndex alter -> Indexes.alter(context, alter);
      case Ddl.CreateStatistics create -> Indexes.createStatistics(context, create);
      case Ddl.UpdateStatistics update -> Indexes.updateStatistics(context, update);
      case Ddl.DropIndexes drop -> Indexes.drop(context, drop);
      case Ddl.CreateView create ->
          context.has(Language.Trait.VIEWS_PIN_NAMES)
              ? StoredQueries.createView(context, create)
              : Views.create(context, create);
      case Ddl.CreateMaterializedView create -> MaterializedViews.create(context, create);
      case Ddl.AlterMaterializedView alter -> MaterializedViews.alter(context, alter);
      case Ddl.RefreshMaterializedView refresh -> MaterializedViews.refresh(context, refresh);
      case Ddl.CreateProcedure create -> RoutineCreation.procedure(context, create);
      case Ddl.CreateFunction create -> RoutineCreation.function(context, create);
      case Ddl.CreatePackage create -> PackageCreation.create(context, create);
      case Ddl.CreateTrigger create -> TriggerDefinitions.create(context, create);
      case Ddl.EnableTriggers enable -> TriggerDefinitions.enable(context, enable);
      case Ddl.DefineSequence define -> Sequences.define(context, define);
      case Ddl.CreateSynonym(Name name, Name target, _) ->
          Command.Define.put(
              new Synonym(Placement.fresh(context, name), context.names().asTarget(target)));
      case Ddl.CreateAliasType create -> UserTypes.alias(context, create);
      case Ddl.CreateTableType create -> UserTypes.table(context, create);
      case Ddl.Drop drop -> Drops.bind(context, drop);
    };
  }

  public static Command selectInto(Context context, Name table, Query query) {
    context.uncached();
    return TableCreation.selectInto(context, table, query);
  }

  /** Commands that are bound already, and succeed or fail together. */
  public static Command together(List<? extends Command> commands) {
    return commands.size() == 1
        ? commands.getFirst()
        : new Command.Steps(commands.stream().map(Deferred::<Command>of).toList());
  }

  /** Text as the catalog keeps it, with the settings that its meaning depends on. */
  static Code code(Context context, String text) {
    Dialect dialect = context.language().dialect();
    boolean settable = dialect == Dialect.TSQL;
    return new Code(
        dialect,
        text,
        settable && !(Boolean) context.setting(Setting.ANSI_NULLS),
        settable && !(Boolean) context.setting(Setting.QUOTED_IDENTIFIER));
  }

  public static Catalog catalog(Context context) {
    return context.uncached().session().catalog();
  }
}
