package io.tarn.analysis.program;

import com.google.common.base.CaseFormat;
import io.tarn.ir.result.Completion;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.ScheduleDdl;
import io.tarn.syntax.tree.SessionStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeCommand;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The names by which PostgreSQL's clients are told what kind of statement has ended. */
public final class CommandNames {
  private CommandNames() {}

  public static Completion completion(Statement statement, long rows) {
    return counted(statement) instanceof String command
        ? new Completion(command, rows)
        : new Completion(uncounted(statement), Completion.UNCOUNTED);
  }

  private static @Nullable String counted(Statement statement) {
    return switch (statement) {
      case Statement.Select _ -> "SELECT";
      case Ddl.CreateTable table when table.query() != null -> "SELECT";
      case PostgresDdl.CreateTable table
          when table.filling() != null && table.filling().withData() ->
          "SELECT";
      case PostgresDdl.Copy _, LakeDdl.CopyInto _ -> "COPY";
      case Dml.Insert _, Dml.InsertAll _ -> "INSERT";
      case Dml.Update _ -> "UPDATE";
      case Dml.Delete _ -> "DELETE";
      case Dml.Merge _ -> "MERGE";
      case Control.Fetch _ -> "FETCH";
      case CursorStatement.Fetch fetch -> fetch.sends() ? "FETCH" : "MOVE";
      default -> null;
    };
  }

  private static String uncounted(Statement statement) {
    return switch (statement) {
      case SessionStatement session -> name(session);
      case AccessStatement.DefineLogin login -> login.creates() ? "CREATE ROLE" : "ALTER ROLE";
      case AccessStatement.DropLogins _ -> "DROP ROLE";
      case AccessStatement.Permit permit ->
          permit.defaults() == null ? permit.verb().name() : "ALTER DEFAULT PRIVILEGES";
      case AccessStatement.Enrol enrol -> enrol.adds() ? "GRANT ROLE" : "REVOKE ROLE";
      case AccessStatement.ChangeOwner change -> "ALTER " + change.subject().kind();
      case AccessStatement.Disown disown -> disown.heir() == null ? "DROP OWNED" : "REASSIGN OWNED";
      case Dml.Truncate _, PostgresDdl.Truncate _ -> "TRUNCATE TABLE";
      case PostgresDdl.CreateTable table when table.filling() != null ->
          table.filling().materializedText() == null
              ? "CREATE TABLE AS"
              : "CREATE MATERIALIZED VIEW";

      case PostgresDdl.Alter alter -> "ALTER " + alter.kind().words();
      case PostgresDdl.Drop drop -> "DROP " + drop.kind().words();
      case PostgresDdl.Maintain maintain -> maintain.verb();
      case ScheduleDdl.Define define ->
          define.creation() == Creation.ALTER ? "ALTER SCHEDULE" : "CREATE SCHEDULE";
      case ScheduleDdl.Run _ -> "ALTER SCHEDULE";
      case ScheduleDdl.Drop _ -> "DROP SCHEDULE";
      case PostgresDdl.Lock _ -> "LOCK TABLE";
      case PostgresDdl.OnType type -> name(type);
      case PostgresDdl.DropTypes drop -> drop.domain() ? "DROP DOMAIN" : "DROP TYPE";
      case Ddl.Drop drop -> "DROP " + drop.kind().words();
      case RoutineStatement.Create create -> "CREATE " + create.kind();
      case RoutineStatement.Alter alter -> "ALTER " + alter.kind();
      case RoutineStatement.Move move -> "ALTER " + move.kind();
      case RoutineStatement.Drop drop -> "DROP " + drop.kind();
      case RoutineStatement.TriggerComment _ -> "COMMENT";
      case CursorStatement.CloseCursor(String name, _) when name == null -> "CLOSE CURSOR ALL";
      case Ddl.DropIndexes _ -> "DROP INDEX";
      case Ddl.UpdateStatistics _ -> "ANALYZE";
      // Other records are named after their statements: CreateTable is CREATE TABLE.
      default ->
          CaseFormat.UPPER_CAMEL
              .to(CaseFormat.UPPER_UNDERSCORE, statement.getClass().getSimpleName())
              .replace('_', ' ');
    };
  }

  private static String name(PostgresDdl.OnType statement) {
    String kind = statement.domain() ? "DOMAIN" : "TYPE";
    return switch (statement.commands().getFirst()) {
      case TypeCommand.CreateEnum _, TypeCommand.CreateComposite _, TypeCommand.CreateDomain _ ->
          "CREATE " + kind;
      case TypeCommand.Comment _ -> "COMMENT";
      default -> "ALTER " + kind;
    };
  }

  private static String name(SessionStatement statement) {
    return switch (statement) {
      case SessionStatement.Begin begin -> begin.saysStart() ? "START TRANSACTION" : "BEGIN";
      case SessionStatement.End end -> end.commits() ? "COMMIT" : "ROLLBACK";
      case SessionStatement.Save _ -> "SAVEPOINT";
      case SessionStatement.Leave leave -> leave.undoes() ? "ROLLBACK" : "RELEASE";
      case SessionStatement.Configure _ -> "SET";
      case SessionStatement.Reset _ -> "RESET";
      case SessionStatement.Show _ -> "SHOW";
      case SessionStatement.Prepare _ -> "PREPARE";
      case SessionStatement.Execute _ -> "EXECUTE";
      case SessionStatement.Store store -> store.role() == null ? "ALTER DATABASE" : "ALTER ROLE";
      case SessionStatement.Deallocate deallocate ->
          deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
      case SessionStatement.Discard discard -> "DISCARD " + discard.what().toUpperCase(Locale.ROOT);
      case SessionStatement.Unlisten _ -> "UNLISTEN";
    };
  }
}
