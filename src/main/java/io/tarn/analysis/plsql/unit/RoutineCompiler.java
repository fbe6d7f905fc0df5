package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Procedural;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the ways into and out of procedures, functions and anonymous blocks. */
final class RoutineCompiler {
  private final Member member;
  private final Procedural.Block body;
  private final UnitCode out;
  private final UnitCompiler compiler;
  private final List<Program.Parameter> parameters = new ArrayList<>();
  private final List<Expr> variables = new ArrayList<>();

  private RoutineCompiler(Context context, Member member, @Nullable List<SqlException> mistakes) {
    this.member = member;
    this.body = Objects.requireNonNull(member.definition().body());
    this.out =
        new UnitCode(
            context,
            member.scope().inner(member.heading().name()),
            member.definition().position(),
            1,
            mistakes);
    this.compiler = new UnitCompiler(out);
  }

  static Program compile(Context context, Member member, Member.Ending ending) {
    return Mistakes.compiling(
        member.definition().position(),
        () -> new RoutineCompiler(context, member, null).program(ending));
  }

  /** Binds all of a routine's statements, and collects what is wrong with them. */
  static void check(Context context, Member member, List<SqlException> mistakes) {
    try {
      Mistakes.compiling(
          member.definition().position(),
          () -> new RoutineCompiler(context, member, mistakes).program(Member.Ending.PLAIN));
    } catch (SqlException e) {
      mistakes.add(e);
    }
  }

  private Program program(Member.Ending ending) {
    IntStream.range(0, member.heading().parameters().size()).forEach(this::parameter);
    out.at(member.definition().position());
    if (!member.isNested() && out.scope().owner() instanceof RoutinePackage owner) {
      OpenPackage.of(owner).enter(out);
    }
    Program.Work work = UnitCompiler.workOf(body, Program.Work.SHARED);
    if (!member.isFunction()) {
      compiler.contents(body);
      return compiler.finish(parameters, work);
    }
    Expr.Variable result = function(ending == Member.Ending.FOR_SQL);
    if (ending == Member.Ending.WITH_OUTPUTS) {
      Expr all = Composites.row(Stream.concat(Stream.of(result), variables.stream()).toList());
      result = out.temporary(all.type());
      out.set(result, all);
    }
    return compiler.finish(parameters, result, work);
  }

  /** PL/SQL's callers pass a value of the right type for each. Those of other dialects may not. */
  private void parameter(int index) {
    Heading heading = member.heading();
    Context context = out.context();
    ParameterDefinition written = heading.parameters().get(index);
    DeclaredType type = context.typing(() -> heading.type(context, index));
    Expr.Variable slot = out.declare(written.name(), type, !heading.isOutput(index)).slot(context);
    variables.add(slot);
    boolean isOptional = written.defaultValue() != null || heading.isOutput(index);
    parameters.add(
        new Program.Parameter(
            written.name(),
            new Target(
                slot.slot(),
                value ->
                    value.type().equals(type.type())
                        ? value
                        : written.mode() == ParameterDefinition.Mode.OUT
                            ? Expr.nullOf(type.type())
                            : Fitting.fit(context, value, type)),
            heading.isOutput(index),
            isOptional ? context.defer(later -> heading.value(later, index, null)) : null));
  }

  private Expr.Variable function(boolean forgivesNoData) {
    boolean pipes = member.definition().pipelined();
    Expr.Variable result =
        compiler.returning(out.context().typing(() -> member.result(out.context())), pipes);
    if (ObjectType.isConstructor(member)) {
      compiler.construct();
    }
    Assembly.Label from = out.code().here();
    compiler.contents(body);
    if (!pipes) {
      out.at(body.position());
      out.fail(() -> BlockError.MISSING_RETURN.error("function"));
    }
    Assembly.Label to = out.code().here();
    if (forgivesNoData) {
      out.code().handle(from, to, to, to, out.errorSlot().slot(), Failures::isNoData);
    }
    compiler.placeExit();
    return result;
  }

  /**
   * A client's block. It sees the variables of its batch. A placeholder that is none of those can
   * stand for a cursor, whose rows the client then gets.
   */
  static Program anonymous(
      Context context,
      Procedural.Block block,
      Position start,
      Variables ofBatch,
      @Nullable List<SqlException> mistakes) {
    UnitScope outside = UnitScope.of(null);
    Set<String> unbound = new LinkedHashSet<>();
    for (Expression.Variable placeholder : Nodes.within(block, Expression.Variable.class)) {
      if (ofBatch.find(placeholder.name()) instanceof Variables.Slot slot) {
        outside = outside.with(placeholder.name(), slot);
      } else if (BindVariables.find(context, placeholder.name()) == null) {
        unbound.add(placeholder.name());
      }
    }
    UnitCode out = new UnitCode(context, outside.withNesting(1), start, start.line(), mistakes);
    List<Symbol.Variable> cursors =
        unbound.stream().map(name -> out.declare(name, DeclaredType.CURSOR, false)).toList();
    UnitCompiler compiler = new UnitCompiler(out);
    compiler.block(block);
    compiler.placeExit();
    cursors.forEach(
        cursor -> out.run(later -> new CursorCommand.Send(CursorSteps.handle(later, cursor))));
    return compiler.finish(
        List.of(), out.temporary(Type.Int.INT32), UnitCompiler.workOf(block, Program.Work.WHOLE));
  }
}
