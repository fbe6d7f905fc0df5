package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Dependencies;
import io.tarn.analysis.ddl.Modules;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of stored code. */
public final class CodeViews {
  private record Parameter(Described routine, int position, ParameterDefinition definition) {}

  private record Reference(Described from, Name written, @Nullable Described target) {}

  private record Line(Described owner, String type, int number, String text) {}

  private CodeViews() {}

  static ObjectView<?> routines() {
    return new ObjectView<>(
        ObjectView.<Described>listing("routine", routine -> routine)
            .text("routine_type", Described::kind)
            .text("dialect", routine -> code(routine).dialect().name().toLowerCase(Locale.ROOT))
            .text("return_type", CodeViews::returnType)
            .time("created", routine -> routine.object().identity().createdMillis())
            .time("modified", routine -> routine.object().identity().modifiedMillis())
            .text("definition", Described::definition),
        CodeViews::routinesOf);
  }

  static ObjectView<?> parameters() {
    return new ObjectView<>(
        ObjectView.listing("routine", Parameter::routine)
            .text("parameter_name", parameter -> parameter.definition.name())
            .number("position", Parameter::position)
            .text("mode", parameter -> parameter.definition.mode().name())
            .text("data_type", parameter -> written(parameter.definition.type()))
            .flag("has_default", parameter -> parameter.definition.defaultValue() != null),
        (session, owner) ->
            routinesOf(session, owner)
                .flatMap(routine -> {
                  List<ParameterDefinition> all = parametersOf(routine);
                  return IntStream.range(0, all.size())
                      .mapToObj(i -> new Parameter(routine, i + 1, all.get(i)));
                }));
  }

  /** What code names in its own text. Dynamic SQL is not looked into. */
  static ObjectView<?> dependencies() {
    return new ObjectView<>(
        ObjectView.listing("object", Reference::from)
            .text("object_type", reference -> reference.from.kind())
            .text(
                "referenced_schema",
                reference ->
                    reference.target != null
                        ? reference.target.schema()
                        : reference.written.qualifier().isEmpty()
                            ? null
                            : reference.written.qualifier().getLast())
            .text(
                "referenced_name",
                reference ->
                    reference.target == null ? reference.written.last() : reference.target.name())
            .text(
                "referenced_type",
                reference -> reference.target == null ? null : reference.target.kind()),
        (session, owner) ->
            withMembers(session, owner)
                .filter(module -> Modules.codeOf(module.object()) != null)
                .flatMap(CodeViews::references));
  }

  private static Stream<Reference> references(Described owner) {
    if (owner.shown("") == null) {
      return Stream.empty();
    }
    Context inside = owner.context().inside(owner.object(), code(owner).dialect(), Variables.NONE);
    Function<Name, Reference> resolve =
        name ->
            new Reference(
                owner,
                name,
                name.parts().size() < 4 && find(inside, name) instanceof CatalogObject found
                    ? new Described(owner.context(), found)
                    : null);
    Statement tree = tree(owner);
    Stream<Reference> bareCalls =
        Nodes.within(tree, Expression.Call.class).stream()
            .map(Expression.Call::name)
            .map(resolve)
            .filter(call -> call.target != null && call.target.object() instanceof Routine);
    Set<Object> seen = new HashSet<>();
    return Stream.concat(Dependencies.namesIn(tree).stream().map(resolve), bareCalls)
        .filter(reference ->
            seen.add(
                reference.target == null
                    ? reference.written.toString()
                    : reference.target.object().id()));
  }

  private static @Nullable CatalogObject find(Context inside, Name name) {
    return inside.names().find(name, Namespace.OBJECT) instanceof CatalogObject found
        ? found
        : inside.names().callee(name);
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

  private static Stream<Described> routinesOf(SessionState session, Described owner) {
    return withMembers(session, owner).filter(member -> member.object() instanceof Routine);
  }

  private static Stream<Described> withMembers(SessionState session, Described owner) {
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
