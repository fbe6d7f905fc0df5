package io.tarn.analysis.plsql;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.OwnStatements;
import io.tarn.analysis.Units;
import io.tarn.analysis.plsql.catalog.DataDictionary;
import io.tarn.analysis.plsql.function.OracleFunctions;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.plsql.unit.BindVariables;
import io.tarn.analysis.plsql.unit.PlsqlUnits;
import io.tarn.analysis.rules.FunctionLibrary;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Oracle's SQL and PL/SQL. */
public final class Plsql implements Language, OwnStatements {
  public static final Plsql LANGUAGE = new Plsql();

  private static final Set<Trait> TRAITS =
      EnumSet.of(
          Trait.NAMED_ARGUMENTS,
          Trait.LOGIN_NAMES_DEFAULT_SCHEMA,
          Trait.LOOSE_COLUMN_NAMES,
          Trait.PSEUDOCOLUMNS,
          Trait.FILES_HAVE_NO_EMPTY_TEXT,
          Trait.HIDES_MUTATING_TABLES,
          Trait.WITH_DRAWS_ONCE,
          Trait.LENIENT_LIMITS,
          Trait.RECURSION_FINDS_CYCLES,
          Trait.USERS_HAVE_SCHEMAS,
          Trait.PUBLIC_SYNONYMS,
          Trait.DETAILED_VIOLATIONS,
          Trait.NAMES_COLUMNS_IN_CAPITALS,
          Trait.LOOSE_KEYS,
          Trait.AGGREGATES_NEST,
          Trait.NO_EMPTY_GROUPS,
          Trait.KEYS_SKIP_ONLY_EMPTY_ROWS,
          Trait.ORACLE_DEFINITIONS,
          Trait.DATABASE_IS_SCHEMA,
          Trait.CASE_COMPUTES_ONCE,
          Trait.STANDARD_JOINS,
          Trait.STANDARD_SETS,
          Trait.STANDARD_WINDOWS,
          Trait.STANDARD_LIMITS,
          Trait.TARGET_STANDS_APART,
          Trait.RETURNING_SEES_TARGET,
          Trait.MODULES_PREFER_OWN_SCHEMA,
          Trait.PLAIN_TEMPORARY_NAMES);

  private static final Program.Policy POLICY =
      new Program.Policy(false, false, false, true, false, true, 1000);

  private static final Units UNITS = new PlsqlUnits();

  private Plsql() {}

  @Override
  public String parameterSign() {
    return ":";
  }

  @Override
  public Dialect dialect() {
    return Dialect.PLSQL;
  }

  @Override
  public boolean has(Trait trait) {
    return TRAITS.contains(trait);
  }

  @Override
  public Program.Policy policy() {
    return POLICY;
  }

  @Override
  public TypeRules rules(Context context) {
    return new OracleTypes(context, false);
  }

  @Override
  public TypeRules proceduralRules(Context context) {
    return new OracleTypes(context, true);
  }

  @Override
  public FunctionLibrary functions() {
    return OracleFunctions.LIBRARY;
  }

  @Override
  public Units units() {
    return UNITS;
  }

  @Override
  public OwnStatements statements() {
    return this;
  }

  @Override
  public Command setOptions(Context context, Control.SetOptions statement) {
    return SessionParameters.set(
        statement.names().getFirst(), ((Expression.Literal) statement.value()).text());
  }

  @Override
  public @Nullable Object resolved(SessionState session, @Nullable Object value, Type type) {
    return "".equals(value) ? null : value;
  }

  @Override
  public void declareBindVariable(SessionState session, String name, String type) {
    BindVariables.declare(session, name, type);
  }

  @Override
  public @Nullable Plan systemView(Context context, Name name) {
    return DataDictionary.view(context, name);
  }

  @Override
  public @Nullable Command systemCall(
      Context context, Name procedure, List<Command.Argument> arguments, @Nullable Target status) {
    return OracleFunctions.LIBRARY.procedure(context, procedure, arguments);
  }
}
