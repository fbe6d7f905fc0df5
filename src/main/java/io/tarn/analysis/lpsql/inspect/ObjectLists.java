package io.tarn.analysis.lpsql.inspect;

import com.google.common.base.Splitter;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.dictionary.CodeViews;
import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Inspect;
import io.tarn.syntax.tree.Name;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** SHOW DATABASES, TABLES, VIEWS and FUNCTIONS. */
final class ObjectLists {
  private ObjectLists() {}

  static Plan of(Context context, Inspect.ShowObjects show) {
    Tabulation<Described> names = new Tabulation<Described>().text("name", ObjectLists::name);
    return switch (show.kind()) {
      case DATABASES ->
          list(
              context,
              show,
              names.text("comment", schema -> Objects.toString(schema.note(Notes.COMMENT), "")),
              _ -> true);
      case TABLES -> list(context, show, names, Described::hasRows);
      case VIEWS -> list(context, show, names, object -> object.object() instanceof View);
      case FUNCTIONS ->
          list(
              context,
              show,
              new Tabulation<Described>()
                  .text("return type", CodeViews::returnType)
                  .text("signature", ObjectLists::signature)
                  .text("binary type", _ -> "SQL")
                  .text("is persistent", _ -> "true"),
              object -> object.kind().equals("FUNCTION"));
    };
  }

  private static Plan list(
      Context context,
      Inspect.ShowObjects show,
      Tabulation<Described> listing,
      Predicate<Described> kind) {
    boolean schemas = show.kind() == Inspect.ShowObjects.Kind.DATABASES;
    CatalogObject parent =
        schemas
            ? context.names().database()
            : context
                .names()
                .schemaFor(
                    new Name(List.of(Objects.toString(show.schema(), ""), ""), show.position()));
    return listing.scan(session ->
        session
            .rights()
            .visible()
            .children(parent.id(), schemas ? Namespace.SCHEMA : Namespace.OBJECT)
            .stream()
            .map(object -> new Described(context, object))
            .filter(kind)
            .filter(object ->
                show.pattern() == null
                    || matches(show.pattern().toLowerCase(Locale.ROOT), name(object)))
            .sorted(Comparator.comparing(ObjectLists::name)));
  }

  /** Impala keeps all names in lower case. */
  private static String name(Described object) {
    return (object.object() instanceof Schema
            ? Described.nameOf(object.context(), object.object())
            : object.name())
        .toLowerCase(Locale.ROOT);
  }

  private static String signature(Described function) {
    return CodeViews.parametersOf(function).stream()
        .map(parameter -> Objects.toString(CodeViews.written(parameter.type()), "ANY"))
        .collect(Collectors.joining(", ", name(function) + "(", ")"));
  }

  /** In Impala's patterns {@code *} is any text, and {@code |} separates alternatives. */
  private static boolean matches(String pattern, String name) {
    return Splitter.on('|')
        .splitToStream(pattern)
        .map(Splitter.on('*')::splitToList)
        .anyMatch(pieces -> holdsInOrder(name, pieces));
  }

  private static boolean holdsInOrder(String name, List<String> pieces) {
    if (pieces.size() == 1 || !name.startsWith(pieces.getFirst())) {
      return pieces.equals(List.of(name));
    }
    int from = 0;
    for (String piece : pieces.subList(0, pieces.size() - 1)) {
      int at = name.indexOf(piece, from);
      if (at < 0) {
        return false;
      }
      from = at + piece.length();
    }
    return name.substring(from).endsWith(pieces.getLast());
  }
}
