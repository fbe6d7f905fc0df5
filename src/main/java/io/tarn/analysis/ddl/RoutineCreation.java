package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.access.Impersonations;
import io.tarn.analysis.program.Programs;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Creates procedures and functions. Their code is compiled now; the tables in it are looked for
 * when it runs.
 */
public final class RoutineCreation {
  private RoutineCreation() {}

  static Command procedure(Context context, Ddl.CreateProcedure statement) {
    Modules.checkName(context, statement.name(), "procedure");
    if (Placement.isSkipped(context, statement.name(), statement.creation())) {
      return Command.NOTHING;
    }
    Routine routine =
        new Routine(
            identity(
                context,
                statement.name(),
                statement.creation(),
                Routine.Kind.PROCEDURE,
                statement.options()),
            Routine.Kind.PROCEDURE,
            Modules.code(context, statement.text(), statement.position()));
    Context inside = context.inside(routine, routine.code().dialect(), Variables.NONE);
    statement.parameters().forEach(parameter -> checkTableParameter(inside, parameter));
    Programs.compile(inside, statement);
    return Command.Define.put(routine);
  }

  static Command function(Context context, Ddl.CreateFunction statement) {
    Modules.checkName(context, statement.name(), "function");
    if (Placement.isSkipped(context, statement.name(), statement.creation())) {
      return Command.NOTHING;
    }
    Routine.Kind kind =
        switch (statement.returns()) {
          case Ddl.Returns.Scalar _ -> Routine.Kind.SCALAR_FUNCTION;
          case Ddl.Returns.Inline _ -> Routine.Kind.INLINE_TABLE_FUNCTION;
          case Ddl.Returns.TableVariable _ -> Routine.Kind.TABLE_FUNCTION;
        };
    Routine routine =
        new Routine(
            identity(context, statement.name(), statement.creation(), kind, statement.options()),
            kind,
            Modules.code(context, statement.text(), statement.position()));
    Context inside = context.inside(routine, routine.code().dialect(), Variables.NONE);
    statement.parameters().forEach(parameter -> checkTableParameter(inside, parameter));
    if (kind != Routine.Kind.INLINE_TABLE_FUNCTION) {
      Programs.compile(inside, statement);
    }
    if (context.has(Language.Trait.FUNCTIONS_HAVE_NO_EFFECTS)) {
      checkPure(statement);
    }
    if (statement.returns() instanceof Ddl.Returns.TableVariable(_, TableDefinition definition)) {
      TableDefinitions.columns(inside, definition);
    } else if (inlineRows(context, routine, statement) instanceof Plan rows) {
      Modules.columnNames(statement.name(), List.of(), rows);
    }
    Modules.checkBinding(inside, routine, statement, "function");
    return Command.Define.put(routine);
  }

  /**
   * An inline function's rows, to learn their columns; null for another kind, or if they depend on
   * a table that a caller passes.
   */
  public static @Nullable Plan inlineRows(
      Context context, Routine routine, Ddl.CreateFunction definition) {
    if (!(definition.returns() instanceof Ddl.Returns.Inline(Query query))
        || definition.parameters().stream().anyMatch(ParameterDefinition::readOnly)) {
      return null;
    }
    Map<String, Variables.Variable> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Context inside = context.inside(routine, routine.code().dialect(), parameters::get);
    for (ParameterDefinition parameter : definition.parameters()) {
      Type type =
          TypeNames.resolve(
              inside, Objects.requireNonNull(parameter.type()), TypeRules.TypeUse.DECLARATION);
      parameters.put(
          parameter.name(), new Variables.Inlined(new Expr.Variable(parameters.size(), type)));
    }
    return new QueryBinder(inside).nested(query, Scope.EMPTY);
  }

  private static Identity identity(
      Context context, Name name, Creation creation, Routine.Kind kind, List<Option> options) {
    return Impersonations.declare(
        context,
        Modules.withOptions(
            Placement.ofModule(
                context,
                name,
                creation,
                existing -> existing instanceof Routine old && old.kind() == kind),
            options),
        options);
  }

  private static void checkTableParameter(Context inside, ParameterDefinition parameter) {
    boolean isTable =
        parameter.type() != null
            && TypeNames.userType(inside, parameter.type()) instanceof UserType type
            && type.isTable();
    if (isTable != parameter.readOnly() && parameter.type() != null) {
      if (!isTable) {
        TypeNames.resolve(inside, parameter.type(), TypeRules.TypeUse.DECLARATION);
      }
      throw (isTable
              ? DefinitionError.TABLE_PARAMETER_WRITABLE
              : DefinitionError.SCALAR_PARAMETER_READONLY)
          .error(parameter.name())
          .at(parameter.position());
    }
  }

  private static void checkPure(Ddl.CreateFunction statement) {
    Modules.refuseTemporaryTables(statement, DefinitionError.TEMPORARY_IN_FUNCTION);
    for (ParameterDefinition parameter : statement.parameters()) {
      if (parameter.mode() != ParameterDefinition.Mode.IN) {
        throw DefinitionError.FUNCTION_OUTPUT.error().at(parameter.position());
      }
    }
    if (!(statement.returns() instanceof Ddl.Returns.Inline) && !endsWithReturn(statement.body())) {
      throw DefinitionError.FUNCTION_WITHOUT_RETURN.error();
    }
  }

  private static boolean endsWithReturn(List<Statement> body) {
    return !body.isEmpty()
        && (body.getLast() instanceof Control.Block block
            ? endsWithReturn(block.body())
            : body.getLast() instanceof Control.Return);
  }
}
