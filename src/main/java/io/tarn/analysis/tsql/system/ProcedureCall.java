package io.tarn.analysis.tsql.system;

import io.tarn.analysis.Context;
import io.tarn.analysis.Names;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.ProcedureError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import io.tarn.syntax.tree.Name;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a system procedure, once the values of its arguments are known. Parameters are named
 * without their sign.
 */
record ProcedureCall(
    Context context,
    Name procedure,
    Map<String, Expr.Constant> arguments,
    @Nullable Target status) {
  SessionState session() {
    return context.uncached().session();
  }

  /** The database that the procedure's name gives, or else the current one. */
  Inventory inventory() {
    Long database = Inventory.databaseOf(context, procedure);
    if (database == null) {
      throw NameError.UNKNOWN_DATABASE.error(procedure.parts().getFirst());
    }
    return new Inventory(session(), database);
  }

  @Nullable String text(String parameter) {
    return (String) value(parameter, SystemView.DEFINITION);
  }

  String required(String parameter) {
    return Optional.ofNullable(text(parameter)).orElseThrow(() -> invalid(parameter));
  }

  /** An option in lower case; empty if it is NULL or left out. */
  String word(String parameter) {
    return Objects.toString(text(parameter), "").strip().toLowerCase(Locale.ROOT);
  }

  long number(String parameter) {
    return Optional.ofNullable((Long) value(parameter, Type.Int.INT64))
        .orElseThrow(() -> invalid(parameter));
  }

  boolean isOn(String parameter) {
    return Objects.equals(value(parameter, Type.Simple.BIT), true);
  }

  @Nullable Variant variant(String parameter) {
    return (Variant) value(parameter, Type.Simple.ANY);
  }

  /** The object that an argument names. */
  SystemObject object(String parameter) {
    String name = required(parameter);
    return inventory()
        .object(name)
        .orElseThrow(() -> ProcedureError.NO_OBJECT.error(name, inventory().name()));
  }

  /** Whether it was called by the name that it has had since SQL Server 2008. */
  boolean isNewer() {
    return procedure.last().endsWith("_100");
  }

  boolean takesPatterns() {
    return text("fusepattern") == null || isOn("fusepattern");
  }

  /** Tests a name against an argument. One that is NULL or left out lets every name pass. */
  Predicate<String> matcher(String parameter, boolean isPattern) {
    if (!(text(parameter) instanceof String wanted)) {
      return _ -> true;
    }
    TypeRules rules = context.rules();
    Expr given = rules.text(wanted, true);
    return name ->
        Objects.equals(
            true,
            Evaluator.constant(
                isPattern
                    ? rules.match(TypeRules.Match.LIKE, rules.text(name, true), given, null)
                    : rules.compare(Comparison.EQUAL, rules.text(name, true), given)));
  }

  /**
   * The objects that the arguments PREFIX_name, PREFIX_owner and PREFIX_qualifier ask for, in order
   * of name.
   */
  Stream<SystemObject> objects(String prefix, boolean patterns, ObjectKind... kinds) {
    requireOwnDatabase(prefix + "_qualifier");
    Predicate<String> schema = matcher(prefix + "_owner", patterns);
    Predicate<String> name = matcher(prefix + "_name", patterns);
    return inventory()
        .objects(kinds)
        .filter(o ->
            (name.test(o.name()) || (o.owner() instanceof Routine && name.test(o.name() + ";1")))
                && schema.test(o.schema()))
        .sorted(
            Comparator.comparing(SystemObject::schema, String.CASE_INSENSITIVE_ORDER)
                .thenComparing(SystemObject::name, String.CASE_INSENSITIVE_ORDER));
  }

  void requireOwnDatabase(String parameter) {
    String named = Objects.toString(text(parameter), "");
    if (!named.isEmpty()
        && !Names.endsWith(List.of(inventory().name(), "", ""), List.of(named, "", ""))) {
      throw ProcedureError.OTHER_DATABASE.error();
    }
  }

  /** Sends a view's rows to the client. */
  Command result(SystemView<?> view) {
    return new Command.Query(view.scan(inventory().databaseId(), 0));
  }

  /** Does some work, and then gives the caller a return code. */
  Command returning(int code, Command work) {
    return status == null
        ? work
        : new Command.Steps(
            List.of(
                Deferred.of(work),
                Deferred.of(
                    new Command.Assign(
                        status.slot(), status.conversion().apply(Expr.integer(code)), false))));
  }

  SqlException invalid(String parameter) {
    return ProcedureError.INVALID_PROCEDURE_PARAMETER
        .error(procedure.last())
        .withHint("Check the value of @" + parameter + ".");
  }

  private @Nullable Object value(String parameter, Type type) {
    Expr.Constant given = arguments.get(parameter);
    return given == null || given.value() == null
        ? null
        : Evaluator.constant(context.rules().convert(given, type, TypeRules.Conversion.ASSIGN));
  }
}
