package io.tarn.analysis.postgres;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.OwnStatements;
import io.tarn.analysis.ddl.standard.Removal;
import io.tarn.analysis.postgres.catalog.ObjectNames;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.rules.FunctionLibrary;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Name;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL and PL/pgSQL, with Greenplum's additions. */
public final class Postgres implements Language, OwnStatements {
  public static final Postgres LANGUAGE = new Postgres();

  private static final Set<Trait> TRAITS =
      EnumSet.of(
          Trait.SEARCH_PATH,
          Trait.FOLDS_NAMES,
          Trait.SCHEMAS_NEED_USAGE,
          Trait.OVERLOADED_ROUTINES,
          Trait.VIEWS_PIN_NAMES,
          Trait.SEQUENCE_FUNCTIONS,
          Trait.DETAILED_VIOLATIONS,
          Trait.TARGET_STANDS_APART,
          Trait.RETURNING_SEES_TARGET,
          Trait.STANDARD_INSERT,
          Trait.UPDATE_TAKES_ANY_MATCH,
          Trait.NAMES_COLUMNS_BY_KIND,
          Trait.LOOSE_COLUMN_NAMES,
          Trait.STANDARD_KEYS,
          Trait.CASE_COMPUTES_ONCE,
          Trait.STANDARD_JOINS,
          Trait.STANDARD_SETS,
          Trait.STANDARD_WINDOWS,
          Trait.STANDARD_LIMITS,
          Trait.STANDARD_WITH,
          Trait.PLAIN_TEMPORARY_NAMES,
          Trait.NUMBERS_SHOW_THEIR_SCALES,
          Trait.ROWS_ARE_VALUES,
          Trait.NAMED_ARGUMENTS,
          Trait.POSTGRES_CATALOG);

  private static final Program.Policy POLICY = new Program.Policy(false, false, true, 1000);

  private Postgres() {}

  @Override
  public String parameterSign() {
    return "$";
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRES;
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
    return new PostgresTypes(context);
  }

  @Override
  public TypeRules proceduralRules(Context context) {
    return rules(context);
  }

  @Override
  public FunctionLibrary functions() {
    return PostgresFunctions.LIBRARY;
  }

  @Override
  public OwnStatements statements() {
    return this;
  }

  @Override
  public @Nullable Object resolved(SessionState session, @Nullable Object value, Type type) {
    return ObjectNames.lookedUp(session, value, type);
  }

  @Override
  public Command expire(Context context, Table table) {
    return Removal.silently(context, table);
  }

  @Override
  public Command setOptions(Context context, Control.SetOptions statement) {
    throw GeneralError.UNSUPPORTED.error("SET " + statement.names().getFirst());
  }

  @Override
  public @Nullable Command systemCall(
      Context context, Name procedure, List<Command.Argument> arguments, @Nullable Target status) {
    return null;
  }
}
