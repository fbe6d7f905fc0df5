package io.tarn.analysis.plsql.unit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.UnitStatement;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a trigger, with a routine for each time at which it has code to run. */
final class OpenTrigger {
  private static final Cache<Code, OpenTrigger> OPENED =
      CacheBuilder.newBuilder().weakKeys().softValues().build();
  static final Type COLUMN_NAMES = new Type.Array(Type.STRING);
  static final String EVENT = "%EVENT";
  static final String ASSIGNED = "%ASSIGNED";

  private final Trigger trigger;
  private final UnitStatement.CreateTrigger definition;
  private final @Nullable OpenPackage shared;
  private final IdentityHashMap<UnitStatement.Section, Routine> routines = new IdentityHashMap<>();
  private final List<UnitStatement.Section> sections;

  private OpenTrigger(Trigger trigger) {
    this.trigger = trigger;
    this.definition = (UnitStatement.CreateTrigger) Definitions.of(trigger, trigger.code());
    this.shared =
        definition.shared().isEmpty()
            ? null
            : OpenPackage.of(new RoutinePackage(trigger.identity(), trigger.code(), null));
    List<UnitStatement.Section> all = new ArrayList<>(definition.sections());
    if (shared != null && all.stream().noneMatch(OpenTrigger::comesFirst)) {
      Position position = definition.position();
      all.add(
          new UnitStatement.Section(
              RoutineStatement.Timing.BEFORE,
              false,
              new Procedural.Block(null, List.of(), List.of(), List.of(), position)));
    }
    this.sections = List.copyOf(all);
    for (UnitStatement.Section section : sections) {
      routines.put(
          section,
          Member.routine(
              trigger,
              trigger.name(),
              Routine.Kind.SCALAR_FUNCTION,
              true,
              true,
              context -> compile(context, section, null)));
    }
  }

  /** A trigger keeps its code when it is turned off or on, but a new name needs new routines. */
  static OpenTrigger of(Trigger trigger) {
    return OPENED
        .asMap()
        .compute(
            trigger.code(),
            (_, known) ->
                known != null && known.trigger.name().equals(trigger.name())
                    ? known
                    : new OpenTrigger(trigger));
  }

  /** The parameters are the first slots, and these two follow the rows. */
  static int slotOf(String parameter) {
    return parameter.equals(EVENT) ? 2 : 3;
  }

  private static boolean comesFirst(UnitStatement.Section section) {
    return section.timing() == RoutineStatement.Timing.BEFORE && !section.forEachRow();
  }

  UnitStatement.CreateTrigger definition() {
    return definition;
  }

  static Trigger.Call callOf(UnitStatement.Section section, List<Integer> columns) {
    return new Trigger.Call(
        0,
        section.timing() == RoutineStatement.Timing.BEFORE,
        section.forEachRow(),
        columns,
        Trigger.Standing.ORDINARY,
        Trigger.Sessions.ORIGIN);
  }

  List<Trigger> timings(Trigger current) {
    List<Integer> columns = Objects.requireNonNull(current.call()).columns();
    return sections.stream()
        .map(section ->
            new Trigger(
                current.identity(),
                current.table(),
                current.events(),
                section.timing() == RoutineStatement.Timing.INSTEAD_OF,
                current.enabled(),
                current.code(),
                callOf(section, columns)))
        .toList();
  }

  Routine routine(Trigger timing) {
    Trigger.Call call = Objects.requireNonNull(timing.call());
    return sections.stream()
        .filter(section -> callOf(section, call.columns()).equals(call))
        .map(routines::get)
        .findFirst()
        .orElseThrow();
  }

  void check(Context context, List<SqlException> mistakes) {
    sections.forEach(section -> compile(context, section, mistakes));
    if (shared != null) {
      shared.members().forEach(member -> RoutineCompiler.check(context, member, mistakes));
    }
  }

  static Type.Row rowOf(Context context, CatalogObject relation) {
    return DeclaredType.record(
        relation.name(), context.typing(() -> TypeNames.rowOf(context, relation)).fields());
  }

  /**
   * Its parameters are the old row, the new one, the event and the assigned columns. It gives the
   * row to go on with.
   */
  private Program compile(
      Context context, UnitStatement.Section section, @Nullable List<SqlException> mistakes) {
    return Mistakes.compiling(
        definition.position(),
        () -> {
          Procedural.Block body = section.body();
          UnitScope outside = shared == null ? UnitScope.of(trigger) : shared.specification();
          UnitCode out =
              new UnitCode(context, outside.inner(trigger.name()), body.position(), 1, mistakes);
          DeclaredType row =
              DeclaredType.of(
                  rowOf(context, Objects.requireNonNull(context.names().byId(trigger.table()))));
          List<Expr.Variable> given =
              Stream.of(
                      out.declare(":" + definition.oldName(), row, true),
                      out.declare(
                          ":" + definition.newName(),
                          row,
                          section.timing() != RoutineStatement.Timing.BEFORE),
                      out.declare(EVENT, DeclaredType.of(Type.STRING), true),
                      out.declare(ASSIGNED, DeclaredType.of(COLUMN_NAMES), true))
                  .map(variable -> variable.slot(out.context()))
                  .toList();
          UnitCompiler compiler = new UnitCompiler(out);
          if (shared != null && comesFirst(section)) {
            compiler.start(shared.starts(), true);
          }
          compiler.block(body);
          compiler.placeExit();
          Expr.Variable result = out.temporary(row.type());
          out.set(result, new Expr.Coalesce(List.of(given.get(1), given.getFirst()), row.type()));
          return compiler.finish(
              given.stream()
                  .map(slot ->
                      new Program.Parameter(
                          "", new Target(slot.slot(), UnaryOperator.identity()), false, null))
                  .toList(),
              result,
              UnitCompiler.workOf(body, Program.Work.SHARED));
        });
  }
}
