package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.program.Explanation;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.EngineStatement;
import io.tarn.syntax.tree.Inspect;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.ScheduleDdl;
import io.tarn.syntax.tree.SessionStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableAlteration;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;

/**
 * Says which statements others than administrators may run at all. A kind that is not listed is
 * refused. Those that are listed are checked further by what they read, write and define.
 */
public final class StatementGate {
  private StatementGate() {}

  public static void check(Context context, Statement statement) {
    if (!isOpen(statement) && !context.permits().isAdministrator() && !admits(context, statement)) {
      throw AccessError.NOT_PERMITTED
          .error("run this statement")
          .withHint("Only an administrator may.");
    }
  }

  private static boolean isOpen(Statement statement) {
    return switch (statement) {
      case EngineStatement.Choose choose -> !choose.forServer() && choose.procedure() == null;
      case Statement.Explain explain -> explain.kind() != Explanation.Kind.PROFILE;
      case Statement.Select _,
          Statement.Unsupported _,
          Dml.Insert _,
          Dml.InsertAll _,
          Dml.Update _,
          Dml.Delete _,
          Dml.Merge _ ->
          true;
      case Control.Assign _,
          Control.Print _,
          Control.Evaluate _,
          Control.Call _,
          Control.Shaped _,
          Control.Execute _,
          Control.Embedded _,
          Control.Throw _,
          Control.Rethrow _,
          Control.RaiseError _,
          Control.Signal _,
          Control.GetDiagnostics _,
          Control.DeclareCursor _,
          Control.Open _,
          Control.Fetch _,
          Control.Close _,
          Control.Deallocate _,
          Control.Transaction _,
          Control.SetOptions _,
          Control.Use _,
          Control.WaitFor _,
          RoutineStatement.Call _,
          RoutineStatement.Do _,
          UnitStatement.Anonymous _,
          UnitStep _,
          CursorStatement _ ->
          true;
      case SessionStatement.Begin _,
          SessionStatement.End _,
          SessionStatement.Save _,
          SessionStatement.Leave _,
          SessionStatement.Configure _,
          SessionStatement.Reset _,
          SessionStatement.Show _,
          SessionStatement.Prepare _,
          SessionStatement.Execute _,
          SessionStatement.Store _,
          SessionStatement.Deallocate _,
          SessionStatement.Discard _,
          SessionStatement.Unlisten _,
          PostgresDdl.SetConstraints _ ->
          true;
      default -> false;
    };
  }

  /**
   * What changes a table is checked before it is bound, since its errors may show the table's rows.
   */
  private static boolean admits(Context context, Statement statement) {
    return switch (statement) {
      case Ddl.AlterTable alter ->
          requires(context, Privilege.ALTER, alter.name())
              && Nodes.within(alter, TableAlteration.Switch.class).stream()
                  .allMatch(each -> requires(context, Privilege.ALTER, each.target()));
      case Ddl.CreateIndex index -> requires(context, Privilege.ALTER, index.table());
      case Ddl.AlterIndex index -> requires(context, Privilege.ALTER, index.table());
      case Ddl.CreateStatistics statistics ->
          requires(context, Privilege.ALTER, statistics.table());
      case Ddl.UpdateStatistics statistics ->
          requires(context, Privilege.ALTER, statistics.table());
      case Ddl.CreateTable create ->
          create.like() == null || requires(context, Privilege.SELECT, create.like());
      case Dml.Restore restore -> requires(context, Privilege.CONTROL, restore.table());
      case Control.SetIdentityInsert setting -> requires(context, Privilege.ALTER, setting.table());
      case PostgresDdl.CreateTable create ->
          (create.parent() == null || requires(context, Privilege.ALTER, create.parent()))
              && create.storage().inherited().stream()
                  .allMatch(parent -> requires(context, Privilege.ALTER, parent))
              && Nodes.within(create.elements(), TableElement.Like.class).stream()
                  .allMatch(like -> requires(context, Privilege.SELECT, like.model()));
      case PostgresDdl.CreateIndex index -> requires(context, Privilege.ALTER, index.table());
      case Ddl.RefreshMaterializedView refresh ->
          requires(context, Privilege.ALTER, refresh.name());
      case Ddl.AlterMaterializedView alter -> requires(context, Privilege.ALTER, alter.name());
      case PostgresDdl.Alter alter -> admits(context, alter);
      case PostgresDdl.Lock lock ->
          lock.tables().stream()
              .allMatch(table -> requires(context, privilegeToLock(lock.mode()), table));
      case Inspect.ShowTable show ->
          requires(
              context,
              show.kind() == Inspect.ShowTable.Kind.CREATE
                  ? Privilege.VIEW_DEFINITION
                  : Privilege.SELECT,
              show.table());
      case Inspect.ComputeStats compute -> requires(context, Privilege.ALTER, compute.table());
      case Inspect.DropStats drop -> requires(context, Privilege.ALTER, drop.table());
      default -> isCheckedByItsEffects(statement);
    };
  }

  private static boolean admits(Context context, PostgresDdl.Alter alter) {
    return alter.kind() == PostgresDdl.Kind.SCHEMA
        || alter.kind() == PostgresDdl.Kind.DATABASE
        || (requires(context, Privilege.ALTER, alter.name())
            && Nodes.within(alter, Alteration.Attach.class).stream()
                .allMatch(each -> requires(context, Privilege.CONTROL, each.table()))
            && Nodes.within(alter, Alteration.Inherit.class).stream()
                .filter(Alteration.Inherit::starts)
                .allMatch(each -> requires(context, Privilege.ALTER, each.parent()))
            && Nodes.within(alter, Alteration.Exchange.class).stream()
                .allMatch(each -> requires(context, Privilege.CONTROL, each.table())));
  }

  private static boolean isCheckedByItsEffects(Statement statement) {
    return switch (statement) {
      case Ddl.CreateDatabase _,
          Ddl.AlterDatabase _,
          Ddl.CreateSchema _,
          Ddl.Transfer _,
          Ddl.DropIndexes _,
          Ddl.CreateView _,
          Ddl.CreateMaterializedView _,
          Ddl.CreateProcedure _,
          Ddl.CreateFunction _,
          Ddl.CreatePackage _,
          UnitStatement.CreateType _,
          UnitStatement.CreateTypeBody _,
          UnitStatement.DefineLoaded _,
          UnitStatement.CreateTrigger _,
          UnitStatement.Alter _,
          UnitStatement.Drop _,
          Ddl.CreateTrigger _,
          Ddl.EnableTriggers _,
          Ddl.DefineSequence _,
          Ddl.CreateSynonym _,
          Ddl.CreateAliasType _,
          Ddl.CreateTableType _,
          Ddl.Drop _,
          Dml.Truncate _ ->
          true;
      case PostgresDdl.CreateExternalTable _,
          PostgresDdl.Copy _,
          PostgresDdl.CreateSequence _,
          PostgresDdl.CreateSchema _,
          PostgresDdl.CreateDatabase _,
          PostgresDdl.CreateExtension _,
          PostgresDdl.Drop _,
          PostgresDdl.OnType _,
          PostgresDdl.DropTypes _,
          PostgresDdl.Truncate _,
          PostgresDdl.Comment _,
          PostgresDdl.Maintain _ ->
          true;
      case RoutineStatement.Create _,
          RoutineStatement.Alter _,
          RoutineStatement.Move _,
          RoutineStatement.Drop _,
          RoutineStatement.Comment _,
          RoutineStatement.CreateTrigger _,
          RoutineStatement.AlterTrigger _,
          RoutineStatement.DropTrigger _,
          RoutineStatement.TriggerComment _ ->
          true;
      case LakeDdl.Define define -> define.kind() == LakeDdl.Kind.FILE_FORMAT;
      case LakeDdl.Drop drop ->
          drop.kind() == LakeDdl.Kind.FILE_FORMAT || drop.kind() == LakeDdl.Kind.EXTERNAL_TABLE;
      case LakeDdl.CreateExternalTable _,
          LakeDdl.CreateExternalTableAs _,
          LakeDdl.BulkInsert _,
          LakeDdl.InsertBulk _,
          LakeDdl.CopyInto _,
          ScheduleDdl _,
          Inspect.ShowObjects _,
          Inspect.Refresh _ ->
          true;
      case AccessStatement.DefineLogin _,
          AccessStatement.DropLogins _,
          AccessStatement.Kill _,
          AccessStatement.DefineUser _,
          AccessStatement.DropUser _,
          AccessStatement.Permit _,
          AccessStatement.Enrol _,
          AccessStatement.ChangeOwner _,
          AccessStatement.Disown _,
          AccessStatement.ExecuteAs _,
          AccessStatement.Revert _ ->
          true;
      default -> false;
    };
  }

  private static Privilege privilegeToLock(String mode) {
    return mode.equals("access share")
        ? Privilege.SELECT
        : mode.equals("row exclusive") ? Privilege.INSERT : Privilege.UPDATE;
  }

  /** Throws, or else returns true. An unknown name is left for the statement's binder to report. */
  private static boolean requires(Context context, Privilege privilege, Name name) {
    if (context.names().object(name) instanceof CatalogObject object) {
      context.permits().requireOwn(privilege, object);
    }
    return true;
  }
}
