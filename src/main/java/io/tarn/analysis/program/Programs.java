package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.Units;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.DynamicText;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.routine.Instances;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.NamedValue;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The way from procedural text to a program. */
public final class Programs {
  private Programs() {}

  /**
   * A client's batch. Where the dialect keeps variables between batches, they are in {@code kept}.
   */
  public static Deferred<Program> batch(Dialect dialect, Source source, Declarations kept) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> batch(context, parse(context, source, kept.names()), kept));
  }

  public static Deferred<Program> batch(
      Dialect dialect, List<Statement> statements, Declarations kept) {
    return Context.defer(
        Language.of(dialect), Variables.NONE, null, context -> batch(context, statements, kept));
  }

  /** A batch that shares no variables with others. Its first slots take the given values. */
  public static Deferred<Program> batchWith(
      Dialect dialect, Source source, List<NamedValue> values) {
    Language language = Language.of(dialect);
    return Context.defer(
        language,
        Variables.NONE,
        null,
        context -> {
          Declarations declarations = new Declarations();
          for (NamedValue value : values) {
            declarations.declare(
                language.parameterSign() + value.name(),
                value.type(),
                Variables.Slot.Kind.VALUE,
                false);
          }
          return new ControlFlow(context, declarations, Body.BATCH)
              .compile(List.of(), parse(context, source, Set.copyOf(declarations.names())));
        });
  }

  private static Program batch(Context context, List<Statement> statements, Declarations kept) {
    return new ControlFlow(
            context,
            context.has(Language.Trait.CONNECTION_VARIABLES) ? kept : new Declarations(),
            Body.BATCH)
        .compile(List.of(), unlessParseOnly(context, statements));
  }

  /** SET PARSEONLY acts as its batch is parsed, so the last one decides for the whole batch. */
  private static List<Statement> unlessParseOnly(Context context, List<Statement> statements) {
    for (Statement statement : statements.reversed()) {
      if (statement instanceof Control.SetOptions(var names, Expression.Literal value, _)
          && names.contains("parseonly")) {
        return value.text().equals("on") ? List.of(statement) : statements;
      }
    }
    return (Boolean) context.setting(Setting.PARSE_ONLY) ? List.of() : statements;
  }

  /** The routine or trigger that a definition has made; a trigger lies in its table's schema. */
  public static Deferred<Optional<CatalogObject>> find(
      Dialect dialect, Name name, Statement definition) {
    List<String> schema =
        definition instanceof Ddl.CreateTrigger trigger
            ? trigger.table().qualifier()
            : name.qualifier();
    Name placed =
        new Name(Stream.concat(schema.stream(), Stream.of(name.last())).toList(), name.position());
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> Optional.ofNullable(context.names().object(placed)));
  }

  /** What the dialect's {@link Units} find wrong with a statement's code; empty if it has none. */
  public static Deferred<Optional<List<SqlException>>> mistakes(
      Dialect dialect, Statement statement) {
    Language language = Language.of(dialect);
    return Context.defer(
        language,
        Variables.NONE,
        null,
        context ->
            Optional.ofNullable(language.units()).map(units -> units.mistakes(context, statement)));
  }

  /** The body of a routine or trigger, with the positions that it has in a script. */
  public static Deferred<Program> definition(
      Dialect dialect, CatalogObject module, Statement definition) {
    return Context.defer(
        Language.of(dialect), Variables.NONE, module, context -> compile(context, definition));
  }

  /** A table with the columns of a trigger's new and old rows. */
  public static Deferred<Table> transitionShape(Trigger trigger) {
    return Context.defer(
        Language.of(trigger.code().dialect()),
        Variables.NONE,
        trigger,
        context -> {
          CatalogObject target = Objects.requireNonNull(context.names().byId(trigger.table()));
          Name name =
              new Name(
                  context.names().path(target), Definitions.of(trigger, trigger.code()).position());
          List<Range.Field> fields =
              new FromBinder(context)
                  .bind(
                      new FromItem.Named(name, null, null, List.of(), name.position()), Scope.EMPTY)
                  .ranges()
                  .getFirst()
                  .fields();
          List<TableColumn> columns =
              IntStream.range(0, fields.size())
                  .mapToObj(i ->
                      TableColumn.plain(
                          i + 1, fields.get(i).name(), fields.get(i).column().type(), ""))
                  .toList();
          return new Table(
              Identity.of(-1, -1, target.name()),
              Table.Kind.VARIABLE,
              columns,
              List.of(),
              List.of());
        });
  }

  /** Dynamic SQL, with the text that declares its parameters. */
  public static Deferred<Program> dynamic(Dialect dialect, Source source, String parameterList) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> {
          List<ParameterDefinition> parameters =
              parameterList.isBlank()
                  ? List.of()
                  : Parser.parameters(dialect, new Source(source.name(), parameterList));
          Set<String> names =
              parameters.stream().map(ParameterDefinition::name).collect(Collectors.toSet());
          List<Statement> statements = parse(context, source, names);
          Program program =
              new ControlFlow(context, new Declarations(), Body.BATCH)
                  .compile(parameters, statements);
          return context.language().policy().runsInTransaction()
              ? DynamicText.confined(program, source, statements)
              : program;
        });
  }

  private static List<Statement> parse(Context context, Source source, Set<String> variables) {
    Dialect dialect = context.language().dialect();
    return dialect == Dialect.TSQL && !(Boolean) context.setting(Setting.QUOTED_IDENTIFIER)
        ? Parser.batchWithDoubleQuotedStrings(source, variables)
        : Parser.batch(dialect, source, variables);
  }

  /** A statement whose literals have become its first variables, with the rules that type them. */
  public record Lifted(Program program, TypeRules rules) {}

  public static Deferred<Lifted> lifted(Dialect dialect, Source source, List<String> variables) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> {
          Declarations declarations = new Declarations();
          variables.forEach(name ->
              declarations.declare(name, Type.Simple.DYNAMIC, Variables.Slot.Kind.CONSTANT, false));
          List<Statement> statements = parse(context, source, Set.copyOf(variables));
          if (statements.size() != 1) {
            throw GeneralError.UNSUPPORTED.error("literals taken out of several statements");
          }
          return new Lifted(
              new ControlFlow(context, declarations, Body.BATCH).compile(List.of(), statements),
              context.rules());
        });
  }

  public static Deferred<Program> routine(Routine routine) {
    if (routine.program() != null) {
      return routine.program();
    }
    return routine.header() == null
        ? module(routine, routine.code())
        : Context.defer(
            Language.of(routine.code().dialect()),
            Variables.NONE,
            routine,
            context -> Instances.compile(context, routine));
  }

  /** A trigger's program takes the new rows, the old ones, and the bits of the updated columns. */
  public static Deferred<Program> trigger(Trigger trigger) {
    return module(trigger, trigger.code());
  }

  private static Deferred<Program> module(CatalogObject module, Code code) {
    return Context.defer(
        Language.of(code.dialect()),
        Variables.NONE,
        module,
        context -> compile(context, Definitions.of(module, code)));
  }

  /**
   * Compiles the CREATE statement of a routine or trigger, which finds the errors that need no
   * table.
   */
  public static Program compile(Context context, Statement definition) {
    if (context.language().units() instanceof Units units) {
      return units.program(context);
    }
    return switch (definition) {
      case Ddl.CreateProcedure procedure ->
          new ControlFlow(context, new Declarations(), Body.PROCEDURE)
              .compile(procedure.parameters(), procedure.body());
      case Ddl.CreateFunction function ->
          new ControlFlow(context, new Declarations(), Body.FUNCTION)
              .returning(function.returns())
              .compile(function.parameters(), body(function));
      case Ddl.CreateTrigger trigger ->
          new ControlFlow(context, new Declarations(), Body.TRIGGER)
              .compile(List.of(), trigger.body());
      default -> throw new IllegalArgumentException("not a routine: " + definition);
    };
  }

  /** RETURNS NULL ON NULL INPUT is a test before the body. */
  private static List<Statement> body(Ddl.CreateFunction function) {
    if (Option.find(function.options(), "returns null on null input").isEmpty()
        || function.parameters().isEmpty()
        || !(function.returns() instanceof Ddl.Returns.Scalar)) {
      return function.body();
    }
    Position at = function.position();
    List<Expression> nulls =
        function.parameters().stream()
            .filter(parameter -> !parameter.readOnly())
            .<Expression>map(parameter ->
                new Expression.IsNull(new Expression.Variable(parameter.name(), at), at))
            .toList();
    Statement leave =
        new Control.Return(new Expression.Literal(Expression.Literal.Kind.NULL, "null", at), at);
    return List.of(
        new Control.If(
            List.of(new Control.If.Branch(new Expression.Or(nulls, at), List.of(leave))),
            function.body(),
            at));
  }
}
