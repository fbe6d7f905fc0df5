package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Variables;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Statement;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's view of what code names in its own text. Dynamic SQL is not looked into. */
final class DependencyView {
  /** The type is null if there is no such object. */
  private record Referent(@Nullable String schema, String name, @Nullable String type) {}

  private record Reference(Described from, Referent to, Set<NameUses.Kind> kinds) {}

  private DependencyView() {}

  static ObjectView<?> view() {
    return new ObjectView<>(
        ObjectView.listing("object", Reference::from)
            .text("object_type", reference -> reference.from.kind())
            .text("referenced_schema", reference -> reference.to.schema)
            .text("referenced_name", reference -> reference.to.name)
            .text("referenced_type", reference -> reference.to.type)
            .text(
                "usage",
                reference ->
                    reference.kinds.stream()
                        .map(NameUses.Kind::name)
                        .collect(Collectors.joining(" "))),
        (session, owner) ->
            CodeViews.withMembers(session, owner)
                .filter(module -> module.shown("") != null)
                .flatMap(DependencyView::references));
  }

  private static Stream<Reference> references(Described owner) {
    Map<Referent, Set<NameUses.Kind>> found = new LinkedHashMap<>();
    BiConsumer<Referent, NameUses.Kind> note =
        (referent, kind) ->
            found.computeIfAbsent(referent, _ -> EnumSet.noneOf(NameUses.Kind.class)).add(kind);
    for (Code code : codeOf(owner)) {
      Context inside = owner.context().inside(owner.object(), code.dialect(), Variables.NONE);
      Statement tree = Definitions.of(owner.object(), code);
      NameUses.in(tree)
          .forEach(use ->
              note.accept(referent(owner, use.name(), find(inside, use.name())), use.kind()));
      for (Expression.Call call : Nodes.within(tree, Expression.Call.class)) {
        if (find(inside, call.name()) instanceof Routine routine) {
          note.accept(referent(owner, call.name(), routine), NameUses.Kind.CALL);
        }
      }
      NameUses.pathsIn(tree)
          .forEach(path ->
              note.accept(new Referent(null, Secrets.masked(path), "FILES"), NameUses.Kind.READ));
    }
    return found.entrySet().stream()
        .map(each -> new Reference(owner, each.getKey(), each.getValue()));
  }

  /** A package whose routines are objects of their own leaves its code to them. */
  private static List<Code> codeOf(Described owner) {
    if (owner.object() instanceof RoutinePackage whole
        && owner
            .context()
            .uncached()
            .session()
            .catalog()
            .children(whole.id(), Namespace.OBJECT)
            .isEmpty()) {
      return whole.parts();
    }
    return owner.code() instanceof Code code ? List.of(code) : List.of();
  }

  private static Referent referent(Described owner, Name written, @Nullable CatalogObject object) {
    if (object == null) {
      return new Referent(
          written.qualifier().isEmpty() ? null : written.qualifier().getLast(),
          written.last(),
          null);
    }
    Described target = new Described(owner.context(), object);
    return new Referent(target.schema(), target.name(), target.kind());
  }

  private static @Nullable CatalogObject find(Context inside, Name name) {
    if (name.parts().size() > 3) {
      return null;
    }
    return Stream.concat(
            Stream.ofNullable(inside.names().find(name, Namespace.OBJECT)),
            Dictionary.callees(inside, name))
        .findFirst()
        .orElseGet(() -> packageOf(inside, name));
  }

  private static @Nullable CatalogObject packageOf(Context inside, Name member) {
    return !member.qualifier().isEmpty()
            && inside
                    .names()
                    .find(new Name(member.qualifier(), member.position()), Namespace.OBJECT)
                instanceof RoutinePackage found
        ? found
        : null;
  }
}
