package io.tarn.session;

import com.google.common.base.Splitter;
import io.tarn.analysis.Language;
import io.tarn.analysis.Names;
import io.tarn.analysis.dictionary.FieldViews;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.runtime.Connection;
import io.tarn.syntax.script.Typing;
import io.tarn.syntax.tree.Name;
import io.tarn.tables.StatementScope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Suggests what could be typed next, the likeliest first: the columns and fields of the tables that
 * the text names, objects, keywords and functions.
 */
final class Completions {
  static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_#@$]+");
  private static final Pattern LAST_NAME =
      Pattern.compile(
          "(?<![\\p{L}\\p{N}_#@$])((?:[\\p{L}\\p{N}_#@$]++\\.){0,16}+)([\\p{L}\\p{N}_#@$]*+)\\z");

  private final Connection connection;
  private final Dialect dialect;

  Completions(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  List<Candidate> at(String text, int cursor) {
    Matcher last = LAST_NAME.matcher(text.substring(0, cursor));
    if (!last.find()) {
      return List.of();
    }
    Set<String> seen = new HashSet<>();
    String typed = last.group(2);
    List<String> qualifier = Splitter.on('.').omitEmptyStrings().splitToList(last.group(1));
    return candidates(text.substring(0, last.start(2)) + " " + text.substring(cursor), qualifier)
        .filter(each ->
            each.text()
                .regionMatches(true, isQuoted(each.text()) ? 1 : 0, typed, 0, typed.length()))
        .filter(each -> seen.add(each.text()))
        .toList();
  }

  private static boolean isQuoted(String name) {
    return name.startsWith("\"") || name.startsWith("[") || name.startsWith("`");
  }

  private Stream<Candidate> candidates(String text, List<String> qualifier) {
    List<CatalogObject> schemas =
        connection.catalog().children(connection.database().id(), Namespace.SCHEMA);
    if (!qualifier.isEmpty()) {
      return schemas.stream()
          .filter(schema ->
              Names.endsWith(List.of(schema.name(), ""), List.of(qualifier.getLast(), "")))
          .findFirst()
          .map(schema -> objects(schema))
          .orElseGet(() -> columns(text, qualifier, schemas));
    }
    return Stream.of(
            columns(text, qualifier, schemas),
            objects(connection.schema()),
            all(schemas.stream().map(CatalogObject::name), Candidate.Kind.SCHEMA),
            all(Typing.keywords(dialect).stream(), Candidate.Kind.KEYWORD),
            all(
                Language.of(dialect).functions().names().stream().sorted(),
                Candidate.Kind.FUNCTION))
        .flatMap(names -> names);
  }

  private static Stream<Candidate> all(Stream<String> names, Candidate.Kind kind) {
    return names.map(name -> new Candidate(name, kind));
  }

  private Stream<Candidate> objects(CatalogObject schema) {
    return Stream.of(Namespace.OBJECT, Namespace.ROUTINE)
        .flatMap(space -> connection.rights().visible().children(schema.id(), space).stream())
        .map(object ->
            new Candidate(
                object.name(),
                object instanceof Routine || object instanceof RoutinePackage
                    ? Candidate.Kind.ROUTINE
                    : Candidate.Kind.TABLE));
  }

  private Stream<Candidate> columns(
      String text, List<String> qualifier, List<CatalogObject> schemas) {
    List<String> words = WORD.matcher(text).results().map(MatchResult::group).toList();
    Catalog visible = connection.rights().visible();
    List<CatalogObject> tables =
        words.stream()
            .distinct()
            .flatMap(word ->
                Stream.concat(
                    Stream.<CatalogObject>ofNullable(connection.temporaryTable(word)),
                    schemas.stream()
                        .map(schema -> visible.find(schema.id(), Namespace.OBJECT, word))))
            .filter(object -> object instanceof Table || object instanceof ExternalTable)
            .distinct()
            .toList();
    List<CatalogObject> named =
        tables.stream()
            .filter(table -> !qualifier.isEmpty() && isCalled(table, qualifier.getFirst(), words))
            .toList();
    List<String> path = named.isEmpty() ? qualifier : qualifier.subList(1, qualifier.size());
    return (named.isEmpty() ? tables : named).stream().flatMap(table -> namesIn(table, path, text));
  }

  /** Whether a word is a table's name, or follows that name as an alias does. */
  private static boolean isCalled(CatalogObject table, String word, List<String> words) {
    List<String> lower =
        words.stream()
            .map(each -> each.toLowerCase(Locale.ROOT))
            .filter(each -> !each.equals("as"))
            .toList();
    return table.name().equalsIgnoreCase(word)
        || Collections.indexOfSubList(
                lower,
                List.of(table.name().toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT)))
            >= 0;
  }

  private Stream<Candidate> namesIn(CatalogObject table, List<String> path, String text) {
    List<TableColumn> columns =
        table instanceof Table own ? own.columns() : ((ExternalTable) table).columns();
    Stream<Candidate> declared =
        all(columns.stream().map(TableColumn::name), Candidate.Kind.COLUMN);
    if (!Openness.isOpen(columns)) {
      return declared;
    }
    boolean startsWithHolder =
        !path.isEmpty()
            && columns.stream()
                .anyMatch(column ->
                    column.name().equals(path.getFirst())
                        && Openness.holdsFields(column.name(), column.type()));
    Stream<Candidate> fields =
        all(
            fields(table, startsWithHolder ? path.subList(1, path.size()) : path, text),
            Candidate.Kind.FIELD);
    return path.isEmpty() ? Stream.concat(fields, declared) : fields;
  }

  private Stream<String> fields(CatalogObject table, List<String> path, String text) {
    List<String> parts = new ArrayList<>(List.of(table.name()));
    if (connection.catalog().byId(table.parent()) instanceof Schema schema) {
      parts.addFirst(schema.name());
    }
    try (StatementScope _ = connection.tables().beginStatement()) {
      Name name = new Name(parts, new Source("completion", table.name()).at(0));
      FieldProfile profile =
          FieldViews.glance(dialect, name).bind(connection.environment()).value();
      return new FieldRanking(table.name(), profile, text, connection.queries())
          .under(path)
          .filter(key -> !key.isEmpty())
          .map(key -> Typing.name(dialect, key));
    } catch (SqlException _) {
      // The query will say what is wrong with the table, or that it may not be read.
      return Stream.empty();
    }
  }
}
