package io.tarn.analysis.plsql.function;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.standard.Upkeep;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.UnitStatement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces of SYS_CONTEXT that CREATE CONTEXT makes. The database keeps each as a note, and
 * only the unit that it trusts may set its values.
 */
public final class ApplicationContexts {
  private static final String NOTE = "context ";
  private static final String GLOBAL = "global ";

  private record Attribute(long database, String namespace, String name, @Nullable Object client) {}

  /** Those of one connection. */
  private record Own(Map<Object, String> values) {}

  private ApplicationContexts() {}

  public static Command define(Context context, UnitStatement.DefineContext statement) {
    Database database = context.names().database();
    String key = NOTE + upper(statement.name());
    boolean exists = database.identity().properties().containsKey(key);
    if (!(statement.trusted() instanceof Name unit)) {
      if (!exists) {
        throw UnitError.MISSING_UNIT.error(statement.name());
      }
      return Upkeep.noting(database, key, null);
    } else if (exists && statement.creation() == Creation.CREATE) {
      throw NameError.OBJECT_EXISTS.error(statement.name());
    }
    return Upkeep.noting(
        database,
        key,
        (statement.isGlobal() ? GLOBAL : "")
            + trust(context.names().schemaFor(unit).id(), unit.last()));
  }

  private static String trust(long schema, String unit) {
    return schema + "." + upper(unit);
  }

  static void define(Declarations all) {
    all.procedure(
        "dbms_session.set_context(namespace, attribute, value, username?, client_id?)",
        call ->
            change(
                call,
                4,
                (values, chosen, a) -> {
                  if (a[3] != null) {
                    throw GeneralError.UNSUPPORTED.error("the value of a context for one user");
                  }
                  values.compute(chosen.apply(a[1]), (_, _) -> (String) a[2]);
                }));
    all.procedure(
        "dbms_session.clear_context(namespace, client_id?, attribute?)",
        call ->
            change(
                call,
                1,
                (values, chosen, a) ->
                    values
                        .keySet()
                        .removeIf(key ->
                            key instanceof Attribute each
                                && each.equals(chosen.apply(a[2] == null ? each.name() : a[2])))));
    all.procedure(
        "dbms_session.clear_all_context(namespace)",
        call ->
            change(
                call,
                1,
                (values, chosen, _) ->
                    values
                        .keySet()
                        .removeIf(key ->
                            key instanceof Attribute each
                                && each.database() == chosen.apply("").database()
                                && each.namespace().equals(chosen.apply("").namespace()))));
  }

  private interface Change {
    /**
     * Takes what gives the attribute of a name, in the namespace and for the client of the call.
     */
    void apply(
        Map<Object, String> values,
        Function<@Nullable Object, Attribute> chosen,
        @Nullable Object[] arguments);
  }

  private static Command change(Given call, int client, Change change) {
    SessionFunction function =
        new SessionFunction(
            call.name(),
            true,
            true,
            (session, a) -> {
              String namespace = upper(a[0]);
              String note = Strings.nullToEmpty(noteOf(session, namespace));
              boolean isGlobal = note.startsWith(GLOBAL);
              if (session.runningModules().stream()
                  .map(module -> session.catalog().byId(module.id()))
                  .noneMatch(unit ->
                      (unit instanceof RoutinePackage || unit instanceof Routine)
                          && note.equals(
                              (isGlobal ? GLOBAL : "") + trust(unit.parent(), unit.name())))) {
                throw OracleError.CONTEXT_DENIED.error();
              }
              change.apply(
                  values(session, isGlobal),
                  name ->
                      new Attribute(
                          session.database().id(),
                          namespace,
                          upper(name),
                          isGlobal ? a[client] : null),
                  a);
              return null;
            });
    return new Command.Evaluate(
        new Expr.SessionCall(
            function, IntStream.range(0, 5).mapToObj(call::text).toList(), Type.Simple.NULL));
  }

  /** A value for the connection's client identifier comes before one for all. */
  static @Nullable String read(SessionState session, String namespace, String name) {
    if (!(noteOf(session, namespace) instanceof String note)) {
      return null;
    }
    Map<Object, String> values = values(session, note.startsWith(GLOBAL));
    long database = session.database().id();
    return values.getOrDefault(
        new Attribute(database, namespace, name, EnvironmentFunctions.clientIdentifier(session)),
        values.get(new Attribute(database, namespace, name, null)));
  }

  private static @Nullable String noteOf(SessionState session, String namespace) {
    return session.catalog().byId(session.database().id()) instanceof Database database
        ? database.identity().properties().get(NOTE + namespace)
        : null;
  }

  private static Map<Object, String> values(SessionState session, boolean isGlobal) {
    return isGlobal
        ? session.sessions().shared()
        : ((Own) session.context().computeIfAbsent("\0contexts", _ -> new Own(new HashMap<>())))
            .values();
  }

  private static String upper(@Nullable Object name) {
    return String.valueOf(name).toUpperCase(Locale.ROOT);
  }
}
