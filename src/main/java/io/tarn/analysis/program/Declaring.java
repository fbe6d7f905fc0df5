package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.TableDefinitions;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.TriggerFunctions;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableDefinition;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives slots to a body's parameters and variables, and compiles their initial values. */
final class Declaring {
  private final Context context;
  private final Declarations declarations;
  private final Assembly code;
  private boolean impliesInBlock;
  private boolean hasCursor;
  private final List<Runnable> tables = new ArrayList<>();

  Declaring(Context context, Declarations declarations, Assembly code) {
    this.context = context;
    this.declarations = declarations;
    this.code = code;
  }

  Program.Parameter parameter(ParameterDefinition written) {
    Variables.Slot slot = declare(written.name(), written.type(), written.readOnly(), false);
    Expression fallback = written.defaultValue();
    Deferred<Expr> value =
        slot.holdsTable()
            ? Deferred.of(Expr.nullOf(slot.declared()))
            : fallback == null
                ? null
                : code.defer(later ->
                    slot.fit(rules(later), ExpressionBinder.procedural(later).bind(fallback)));
    return new Program.Parameter(
        written.name(),
        slot.target(rules(context)),
        written.mode() != ParameterDefinition.Mode.IN,
        value);
  }

  List<Program.Parameter> transitionTables() {
    return Stream.of(
            transitionTable("inserted"),
            transitionTable("deleted"),
            declarations.declare(
                TriggerFunctions.UPDATED_COLUMNS,
                TriggerFunctions.BITS,
                Variables.Slot.Kind.VALUE,
                false))
        .map(slot -> new Program.Parameter(slot.name(), slot.target(rules(context)), false, null))
        .toList();
  }

  private Variables.Slot transitionTable(String name) {
    return declarations.declare(
        name, Type.Simple.DYNAMIC, Variables.Slot.Kind.READ_ONLY_TABLE, false);
  }

  /** The slot of a function's result, or of a return code. */
  int result(Ddl.@Nullable Returns returns) {
    return switch (returns) {
      case Ddl.Returns.Scalar(TypeName type) -> declarations.unnamed(type(type));
      case Ddl.Returns.TableVariable(String name, TableDefinition definition) ->
          table(name, definition, definition.columns().getFirst().position()).index();
      case null, default -> declarations.unnamed(Type.Int.INT32);
    };
  }

  void variables(Control.Declare statement) {
    boolean batchWide = context.has(Language.Trait.BATCH_WIDE_VARIABLES);
    for (Control.Declare.Variable variable : statement.variables()) {
      Variables before = declarations.visible();
      if (variable.type() instanceof TypeName type && isAnchored(type)) {
        anchored(variable, type);
        continue;
      }
      Variables.Slot slot =
          declare(variable.name(), variable.type(), variable.constant(), !batchWide);
      Expression value = variable.value();
      if (value != null) {
        code.run(
            variable.position(),
            later ->
                new Command.Assign(
                    slot.index(),
                    slot.fit(
                        rules(later),
                        ExpressionBinder.procedural(later.seeing(before)).bind(value)),
                    true));
      } else if (!batchWide) {
        Type type = slot.declared() == Type.Simple.DYNAMIC ? Type.Simple.NULL : slot.declared();
        code.run(
            variable.position(), _ -> new Command.Assign(slot.index(), Expr.nullOf(type), false));
      }
    }
  }

  /** Whether a type is a record's, or that of a column of a table that is not there yet. */
  private boolean isAnchored(TypeName type) {
    List<String> anchor = type.qualifier();
    return type.name().equals("%rowtype")
        || (type.name().equals("%type")
            && anchor.size() > 1
            && context
                    .names()
                    .object(new Name(anchor.subList(0, anchor.size() - 1), type.position()))
                == null);
  }

  /** The table is looked for when the declaration runs, since the same code may create it. */
  private void anchored(Control.Declare.Variable variable, TypeName type) {
    Variables.Slot slot = declare(variable.name(), null, variable.constant(), true);
    code.run(
        variable.position(),
        later -> {
          Expr value =
              variable.value() == null
                  ? Expr.nullOf(Type.Simple.NULL)
                  : ExpressionBinder.procedural(later).bind(variable.value());
          Type resolved =
              TypeNames.resolve(later.procedural(true), type, TypeRules.TypeUse.DECLARATION);
          return new Command.Assign(
              slot.index(),
              value.type() == Type.Simple.NULL
                  ? Expr.nullOf(resolved)
                  : rules(later).convert(value, resolved, TypeRules.Conversion.ASSIGN),
              false);
        });
  }

  private Variables.Slot declare(
      String name, @Nullable TypeName type, boolean constant, boolean local) {
    if (type != null && (type.name().equals("cursor") || type.name().equals("sys_refcursor"))) {
      return declarations.declare(name, Type.Simple.DYNAMIC, Variables.Slot.Kind.CURSOR, local);
    }
    if (type != null
        && !isBuiltIn(type)
        && TypeNames.userType(context, type) instanceof UserType named
        && Definitions.of(named, named.code()) instanceof Ddl.CreateTableType tableType) {
      return table(
          name,
          tableType.definition(),
          type.position(),
          constant ? Variables.Slot.Kind.READ_ONLY_TABLE : Variables.Slot.Kind.TABLE);
    }
    return declarations.declare(
        name,
        type == null || isAnchored(type) ? Type.Simple.DYNAMIC : type(type),
        constant ? Variables.Slot.Kind.CONSTANT : Variables.Slot.Kind.VALUE,
        local);
  }

  private boolean isBuiltIn(TypeName type) {
    return type.qualifier().isEmpty()
        && (!type.arguments().isEmpty()
            || rules(context).type(type.name(), List.of(), TypeRules.TypeUse.DECLARATION) != null);
  }

  Variables.Slot table(String name, TableDefinition definition, Position position) {
    return table(name, definition, position, Variables.Slot.Kind.TABLE);
  }

  private Variables.Slot table(
      String name, TableDefinition definition, Position position, Variables.Slot.Kind kind) {
    Variables.Slot slot = declarations.declare(name, Type.Simple.DYNAMIC, kind, false);
    tables.add(() ->
        code.runAlways(
            position,
            later ->
                new Command.DeclareTable(
                    slot.index(), TableDefinitions.variable(later, name, definition))));
    return slot;
  }

  void createTables() {
    tables.forEach(Runnable::run);
  }

  /**
   * Declares what a statement brings into being by naming it: cursors, and variables that need no
   * DECLARE.
   */
  void implied(Statement statement, boolean inBlock) {
    impliesInBlock = inBlock;
    if ((statement instanceof Dml.Update update && update.where() instanceof Expression.CurrentOf)
        || (statement instanceof Dml.Delete delete
            && delete.where() instanceof Expression.CurrentOf)) {
      imply(CursorTracking.POSITIONED, Variables.Slot.Kind.CONSTANT);
    }
    hasCursor |= statement instanceof Control.DeclareCursor;
    if (hasCursor && context.has(Language.Trait.NAMED_CURSORS)) {
      CursorTracking.marksOf(statement).forEach(mark -> imply(mark, Variables.Slot.Kind.CONSTANT));
    }
    if (!context.has(Language.Trait.BARE_VARIABLES)) {
      return;
    }
    switch (statement) {
      case Control.DeclareCursor cursor ->
          declarations.declare(
              cursor.name(), Type.Simple.DYNAMIC, Variables.Slot.Kind.CURSOR, true);
      case Control.Open open -> imply(open.cursor().name(), Variables.Slot.Kind.CURSOR);
      case Control.Assign assign -> imply(List.of(assign.target()));
      case Control.Fetch fetch -> imply(fetch.into());
      case Control.Execute execute -> imply(execute.into());
      case Control.GetDiagnostics diagnostics -> imply(List.of(diagnostics.target()));
      case Statement.Select select -> imply(select.intoVariables());
      case Control.Call call ->
          imply(
              call.arguments().stream()
                  .flatMap(argument ->
                      argument.value() instanceof Expression.Reference reference
                          ? Stream.of(reference.name())
                          : Stream.empty())
                  .toList());
      default -> {}
    }
  }

  private void imply(List<Name> names) {
    names.stream()
        .filter(name -> name.qualifier().isEmpty())
        .forEach(name -> imply(name.last(), Variables.Slot.Kind.VALUE));
  }

  private void imply(String name, Variables.Slot.Kind kind) {
    if (context.seeing(declarations.visible()).variables().find(name) == null) {
      Variables.Slot slot = declarations.declare(name, Type.Simple.DYNAMIC, kind, false);
      if (impliesInBlock) {
        declarations.withhold(slot);
      }
    }
  }

  private Type type(TypeName name) {
    return TypeNames.resolve(
        context.seeing(declarations.visible()).procedural(true),
        name,
        TypeRules.TypeUse.DECLARATION);
  }

  private static TypeRules rules(Context context) {
    return context.procedural(true).rules();
  }
}
