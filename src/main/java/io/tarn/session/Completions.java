package io.tarn.session;

import io.tarn.analysis.Language;
import io.tarn.analysis.Names;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.runtime.Connection;
import io.tarn.syntax.script.Typing;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Suggests what could be typed next: keywords, functions, objects, and the columns of the tables
 * that the text names.
 */
final class Completions {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_#@$]+");
  private static final Pattern LAST_NAME =
      Pattern.compile("(?:([\\p{L}\\p{N}_#@$]++)\\.)?+([\\p{L}\\p{N}_#@$]*+)\\z");

  private final Connection connection;
  private final Dialect dialect;

  Completions(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  List<String> at(String text, int cursor) {
    Matcher last = LAST_NAME.matcher(text.substring(0, cursor));
    if (!last.find()) {
      return List.of();
    }
    String typed = last.group(2);
    return candidates(text, last.group(1))
        .filter(name -> name.regionMatches(true, 0, typed, 0, typed.length()))
        .distinct()
        .toList();
  }

  private Stream<String> candidates(String text, @Nullable String qualifier) {
    List<CatalogObject> schemas =
        connection.catalog().children(connection.database().id(), Namespace.SCHEMA);
    if (qualifier != null) {
      return schemas.stream()
          .filter(schema -> Names.endsWith(List.of(schema.name(), ""), List.of(qualifier, "")))
          .findFirst()
          .map(schema -> objects(schema).map(CatalogObject::name))
          .orElseGet(() -> columns(text, schemas));
    }
    return Stream.of(
            columns(text, schemas),
            objects(connection.schema()).map(CatalogObject::name),
            schemas.stream().map(CatalogObject::name),
            Typing.keywords(dialect).stream(),
            Language.of(dialect).functions().names().stream().sorted())
        .flatMap(names -> names);
  }

  private Stream<CatalogObject> objects(CatalogObject schema) {
    return connection.rights().visible().children(schema.id(), Namespace.OBJECT).stream();
  }

  private Stream<String> columns(String text, List<CatalogObject> schemas) {
    return WORD.matcher(text)
        .results()
        .map(MatchResult::group)
        .distinct()
        .flatMap(word ->
            Stream.concat(
                Stream.ofNullable(connection.temporaryTable(word)),
                schemas.stream()
                    .map(schema ->
                        connection.rights().visible().find(schema.id(), Namespace.OBJECT, word))))
        .flatMap(object ->
            object instanceof Table table
                ? table.columns().stream().map(TableColumn::name)
                : Stream.empty());
  }
}
