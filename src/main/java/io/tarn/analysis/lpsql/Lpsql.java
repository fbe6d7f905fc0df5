package io.tarn.analysis.lpsql;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.OwnStatements;
import io.tarn.analysis.dictionary.ActivityViews;
import io.tarn.analysis.lpsql.function.LpsqlFunctions;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.rules.FunctionLibrary;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.type.Type;
import io.tarn.syntax.lpsql.ImpalaOptions;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** LPSQL: Apache Hive's HPL/SQL over Impala's SQL. */
public final class Lpsql implements Language, OwnStatements {
  public static final Lpsql LANGUAGE = new Lpsql();

  private static final Set<Trait> TRAITS =
      EnumSet.of(
          Trait.NAMES_COLUMNS_BY_TEXT,
          Trait.GROUPS_BY_SELECT_LIST,
          Trait.BARE_VARIABLES,
          Trait.PRINTS_NULL,
          Trait.PLAIN_TEMPORARY_NAMES,
          Trait.CONNECTION_VARIABLES,
          Trait.DATABASE_IS_SCHEMA);
  private static final Program.Policy POLICY = new Program.Policy(false, false, false, 1000);

  /**
   * The options that would change results, with the value that Tarn follows; the others only steer
   * a cluster.
   */
  private static final Map<String, Set<String>> FIXED_OPTIONS =
      Map.of(
          "decimal_v2",
          Set.of("true", "1"),
          "utf8_mode",
          Set.of("true", "1"),
          "timezone",
          Set.of("utc"),
          "parquet_fallback_schema_resolution",
          Set.of(),
          "num_rows_produced_limit",
          Set.of("0"),
          "hplsql.onerror",
          Set.of("exception"),
          "plhql.onerror",
          Set.of("exception"));

  private final TypeRules sql = new ImpalaTypes();
  private final TypeRules procedural = new ProceduralTypes();
  private final FunctionLibrary functions = new LpsqlFunctions();

  private Lpsql() {}

  @Override
  public Dialect dialect() {
    return Dialect.LPSQL;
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
    return sql;
  }

  @Override
  public TypeRules proceduralRules(Context context) {
    return procedural;
  }

  @Override
  public FunctionLibrary functions() {
    return functions;
  }

  @Override
  public OwnStatements statements() {
    return this;
  }

  @Override
  public Command setOptions(Context context, Control.SetOptions statement) {
    String name = statement.names().getFirst();
    String value = ((Expression.Literal) statement.value()).text();
    if (FIXED_OPTIONS.get(name) instanceof Set<String> followed
        ? !followed.contains(value.toLowerCase(Locale.ROOT))
        : !isKnownOption(name)) {
      throw GeneralError.UNSUPPORTED.error("the option " + name + " = " + value);
    }
    return new Command.Evaluate(
        ActivityViews.RECORD_OPTION.call(Type.Simple.NULL, Expr.string(name), Expr.string(value)));
  }

  private static boolean isKnownOption(String name) {
    return ImpalaOptions.NAMES.contains(name)
        || Stream.of("hive.exec.", "mapreduce.", "tez.").anyMatch(name::startsWith);
  }

  @Override
  public @Nullable Command systemCall(
      Context context, Name procedure, List<Command.Argument> arguments, @Nullable Target status) {
    if (procedure.qualifier().stream().anyMatch("utl_file"::equalsIgnoreCase)) {
      throw GeneralError.UNSUPPORTED.error("UTL_FILE");
    }
    if (!procedure.toString().equalsIgnoreCase("dbms_output.put_line")) {
      return null;
    }
    Expr text = arguments.isEmpty() ? null : arguments.getFirst().value();
    return new Command.Print(text == null ? Expr.string("") : Statements.printed(context, text));
  }
}
