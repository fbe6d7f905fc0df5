package io.tarn.analysis.dictionary;

import com.google.common.collect.Streams;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.Units;
import io.tarn.analysis.ddl.Modules;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of stored code. */
public final class CodeViews {
  /**
   * A routine that is an object, or one that a package declares in its own text.
   *
   * @param place that of the declaration among the package's, from 1; else 0
   */
  private record Callable(
      Described holder, UnitDeclaration.@Nullable Subprogram member, int place) {
    String name() {
      return holder.name() + (member == null ? "" : "." + member.name());
    }

    String kind() {
      return member == null ? holder.kind() : member.result() == null ? "PROCEDURE" : "FUNCTION";
    }

    Dialect dialect() {
      return holder.object() instanceof RoutinePackage owner
          ? owner.specification().dialect()
          : code(holder).dialect();
    }

    @Nullable String returnType() {
      return member == null
          ? CodeViews.returnType(holder)
          : member.pipelined() ? "TABLE" : written(member.result());
    }
  }

  private record Parameter(
      Callable routine,
      int position,
      String name,
      String mode,
      @Nullable TypeName type,
      boolean hasDefault) {}

  private record Line(Described owner, String type, int number, String text) {}

  private CodeViews() {}

  private static <T> Tabulation<T> listing(Function<T, Callable> routine) {
    return new Tabulation<T>()
        .text("schema_name", each -> routine.apply(each).holder.schema())
        .text("routine_name", each -> routine.apply(each).name());
  }

  static ObjectView<?> routines() {
    return new ObjectView<>(
        CodeViews.<Callable>listing(routine -> routine)
            .text("routine_type", Callable::kind)
            .text("dialect", routine -> routine.dialect().id())
            .text("return_type", Callable::returnType)
            .time("created", routine -> routine.holder.object().identity().createdMillis())
            .time("modified", routine -> routine.holder.object().identity().modifiedMillis())
            .text("definition", routine -> routine.holder.definition())
            .number("routine_id", routine -> routine.holder.object().id())
            .number("member_id", Callable::place),
        CodeViews::routinesOf);
  }

  static ObjectView<?> packages() {
    return new ObjectView<>(
        ObjectView.<Described>listing("package", each -> each)
            .text(
                "dialect", each -> ((RoutinePackage) each.object()).specification().dialect().id())
            .time("created", each -> each.object().identity().createdMillis())
            .time("modified", each -> each.object().identity().modifiedMillis())
            .text("definition", Described::definition),
        (_, owner) -> Stream.of(owner).filter(each -> each.object() instanceof RoutinePackage));
  }

  static ObjectView<?> parameters() {
    return new ObjectView<>(
        listing(Parameter::routine)
            .text("parameter_name", Parameter::name)
            .number("position", Parameter::position)
            .text("mode", Parameter::mode)
            .text("data_type", parameter -> written(parameter.type))
            .flag("has_default", Parameter::hasDefault)
            .number("routine_id", parameter -> parameter.routine.holder.object().id())
            .number("member_id", parameter -> parameter.routine.place),
        (session, owner) -> routinesOf(session, owner).flatMap(CodeViews::parameters));
  }

  private static Stream<Parameter> parameters(Callable routine) {
    if (routine.member == null && tree(routine.holder) instanceof RoutineStatement.Create create) {
      return Streams.mapWithIndex(
          create.parameters().stream().filter(each -> each.mode() != RoutineHeader.Mode.COLUMN),
          (each, i) ->
              new Parameter(
                  routine,
                  (int) i + 1,
                  each.name(),
                  each.mode().name(),
                  each.type(),
                  each.fallback() != null));
    }
    return Streams.mapWithIndex(
        (routine.member == null ? parametersOf(routine.holder) : routine.member.parameters())
            .stream(),
        (each, i) ->
            new Parameter(
                routine,
                (int) i + 1,
                each.name(),
                each.mode().name(),
                each.type(),
                each.defaultValue() != null));
  }

  /** Oracle's ALL_SOURCE. */
  static ObjectView<?> source() {
    return new ObjectView<>(
        new Tabulation<Line>()
            .text("owner", line -> line.owner.schema())
            .text("name", line -> line.owner.name())
            .text("type", Line::type)
            .number("line", Line::number)
            .text("text", Line::text),
        (_, owner) -> lines(owner));
  }

  private static Stream<Line> lines(Described owner) {
    if (owner.object() instanceof RoutinePackage routines) {
      return Stream.concat(
          lines(owner, "PACKAGE", routines.specification()),
          Stream.ofNullable(routines.body()).flatMap(body -> lines(owner, "PACKAGE BODY", body)));
    }
    return Modules.codeOf(owner.object()) instanceof Code code
        ? lines(owner, owner.kind(), code)
        : Stream.empty();
  }

  private static Stream<Line> lines(Described owner, String type, Code code) {
    List<String> lines = Objects.toString(owner.shown(code.text()), "").strip().lines().toList();
    return IntStream.range(0, lines.size())
        .mapToObj(i -> new Line(owner, type, i + 1, lines.get(i)));
  }

  private static Stream<Callable> routinesOf(SessionState session, Described owner) {
    if (owner.object() instanceof RoutinePackage routines
        && Language.of(routines.specification().dialect()).units() instanceof Units units) {
      return Streams.mapWithIndex(
          units.publicRoutines(routines).stream(),
          (member, i) -> new Callable(owner, member, (int) i + 1));
    }
    return withMembers(session, owner)
        .filter(member -> member.object() instanceof Routine)
        .map(routine -> new Callable(routine, null, 0));
  }

  static Stream<Described> withMembers(SessionState session, Described owner) {
    return Stream.concat(
        Stream.of(owner),
        session.catalog().children(owner.object().id(), Namespace.OBJECT).stream()
            .map(member -> new Described(owner.context(), member)));
  }

  public static List<ParameterDefinition> parametersOf(Described routine) {
    return tree(routine) instanceof Ddl.CreateFunction function
        ? function.parameters()
        : ((Ddl.CreateProcedure) tree(routine)).parameters();
  }

  public static @Nullable String returnType(Described routine) {
    if (tree(routine) instanceof RoutineStatement.Create create) {
      return create.returnsSet() ? "TABLE" : written(create.result());
    }
    if (!(tree(routine) instanceof Ddl.CreateFunction function)) {
      return null;
    }
    return function.returns() instanceof Ddl.Returns.Scalar(TypeName type)
        ? written(type)
        : "TABLE";
  }

  /** A type as its author named it, since it may be anchored to a table that is not there yet. */
  public static @Nullable String written(@Nullable TypeName type) {
    if (type == null) {
      return null;
    }
    String qualifier =
        String.join(".", type.qualifier())
            + (type.qualifier().isEmpty() || type.name().startsWith("%") ? "" : ".");
    String arguments =
        type.arguments().isEmpty() ? "" : "(" + String.join(",", type.arguments()) + ")";
    return qualifier + (type.name() + arguments).toUpperCase(Locale.ROOT);
  }

  private static Statement tree(Described module) {
    return Definitions.of(module.object(), code(module));
  }

  private static Code code(Described module) {
    return Objects.requireNonNull(Modules.codeOf(module.object()));
  }
}
