package io.tarn.analysis.tsql.system;

import io.tarn.analysis.ddl.Views;
import io.tarn.analysis.tsql.function.SystemFunctions;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ProcedureError;
import io.tarn.ir.error.Source;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.View;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import io.tarn.syntax.Parser;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The small system procedures that change something. */
final class Maintenance {
  private Maintenance() {}

  static Command setContext(ProcedureCall call) {
    String name = call.required("key");
    String key = SystemFunctions.sessionContextKey(name);
    String lock = "read only " + key;
    Map<String, Object> context = call.session().context();
    if (context.containsKey(lock)) {
      throw ProcedureError.CONTEXT_READ_ONLY.error(name);
    }
    Variant value = call.variant("value");
    boolean readOnly = call.isOn("read_only");
    return new Command.Evaluate(
        SessionFunction.of(
                "set_session_context",
                (session, _) -> {
                  if (readOnly) {
                    session.context().put(lock, true);
                  }
                  return session.context().compute(key, (_, _) -> value);
                })
            .call(Type.Simple.ANY));
  }

  /** Only a view remembers anything of the tables under it. */
  static Command refresh(ProcedureCall call, String parameter) {
    String name = call.required(parameter);
    SystemObject module =
        call.inventory()
            .object(name)
            .filter(object -> object.code() != null)
            .orElseThrow(() -> ProcedureError.NO_MODULE.error(name));
    return module.owner() instanceof View view
        ? Command.Define.put(Views.refreshed(call.context(), view))
        : Command.NOTHING;
  }

  /** A statement is bound again by itself whenever what it names has changed. */
  static Command recompile(ProcedureCall call) {
    String name = call.required("objname");
    if (call.inventory().object(name).isEmpty()) {
      throw ProcedureError.NO_MODULE.error(name);
    }
    return new Command.Print(
        Expr.string("Object '" + name + "' was successfully marked for recompilation."));
  }

  static Command addType(ProcedureCall call) {
    Source base = new Source("sp_addtype", call.required("phystype"));
    String nullability =
        Set.of("not null", "nonull").contains(call.word("nulltype")) ? " NOT NULL" : "";
    Parser.type(Dialect.TSQL, base);
    return run(
        "CREATE TYPE dbo."
            + quoted(call.required("typename"))
            + " FROM "
            + base.text()
            + "\n"
            + nullability);
  }

  static Command dropType(ProcedureCall call) {
    return run("DROP TYPE dbo." + quoted(call.required("typename")));
  }

  /** Runs each command for each table, whose name stands where the command has a question mark. */
  static Command forEachTable(ProcedureCall call) {
    String mark = Pattern.quote(Objects.requireNonNullElse(call.text("replacechar"), "?"));
    Pattern marks = Pattern.compile("\\[" + mark + "]|" + mark);
    List<String> commands =
        Stream.of("command1", "command2", "command3")
            .map(call::text)
            .filter(Objects::nonNull)
            .toList();
    return new DefinitionCommand.Each(
        call.inventory()
            .objects(ObjectKind.USER_TABLE)
            .sorted(Comparator.comparingLong(SystemObject::id))
            .map(table -> quoted(table.schema()) + "." + quoted(table.name()))
            .flatMap(table ->
                commands.stream()
                    .map(command ->
                        Deferred.of(
                            run(
                                marks
                                    .matcher(command)
                                    .replaceAll(Matcher.quoteReplacement(table))))))
            .toList());
  }

  static String quoted(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  private static Command run(String batch) {
    return new Command.Call(
        new Command.Text(Dialect.TSQL, Expr.string(batch), Expr.string("")),
        List.of(),
        null,
        List.of());
  }
}
