package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.query.OpenFields;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.plan.Column;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.type.Type;
import io.tarn.syntax.script.Typing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes, in the caller's dialect, the CREATE VIEW that gives each field of an open table its
 * suggested type.
 */
final class TypedView {
  private final Context context;
  private final Dialect dialect;
  private final CatalogObject table;
  private final Range range;
  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  TypedView(Context context, CatalogObject table, Range range) {
    this.context = context;
    this.dialect = context.language().dialect();
    this.table = table;
    this.range = range;
  }

  static String declaration(Context context, Type type) {
    TypeRules rules = context.rules();
    if (type instanceof Type.Document document) {
      return switch (document.shape()) {
        case ANY -> "ANY";
        case MAP -> "MAP(VARCHAR, ANY)";
        case ARRAY -> "ARRAY(ANY)";
      };
    }
    boolean hasOffsets =
        Stream.of("timestamptz", "datetimeoffset")
            .anyMatch(name -> rules.type(name, List.of(), TypeRules.TypeUse.CAST) != null);
    return rules.declarationOf(
        type instanceof Type.Instant(int scale)
            ? (hasOffsets ? new Type.TimestampWithOffset(scale) : Type.STRING)
            : type);
  }

  String text(FieldProfile profile) {
    List<String> items = new ArrayList<>();
    Set<String> declared = new HashSet<>();
    for (Range.Field column : range.fields()) {
      if (column.visibility() == Range.Visibility.EVERYWHERE
          && !Openness.holdsFields(column.name(), column.column().type())) {
        declared.add(column.name());
        items.add(Typing.name(dialect, column.name()));
      }
    }
    names.addAll(declared);
    if (OpenFields.holderOf(range) instanceof Column holder) {
      columnsOf(profile)
          .filter(field -> !declared.contains(field.path().getFirst()))
          .forEach(field ->
              items.add(
                  "CAST("
                      + access(holder, field.path())
                      + " AS "
                      + declaration(context, field.type())
                      + ") AS "
                      + freeName(field)));
    }
    List<String> path = context.names().path(table);
    String schema =
        path.size() < 2 || table.parent() < 0
            ? ""
            : Typing.name(dialect, path.get(path.size() - 2)) + ".";
    return "CREATE VIEW %s%s AS\nSELECT\n  %s\nFROM %s%s"
        .formatted(
            schema,
            Typing.name(dialect, table.name() + "_typed"),
            items.isEmpty() ? "*" : String.join(",\n  ", items),
            schema,
            Typing.name(dialect, table.name()));
  }

  /** A field that is always a map gives way to its members, and any other container stays whole. */
  private static Stream<FieldProfile.Field> columnsOf(FieldProfile profile) {
    List<FieldProfile.Field> fields =
        profile.fields().stream()
            .filter(field -> !field.isInArray() && !field.path().contains(""))
            .toList();
    Set<List<String>> parents =
        fields.stream()
            .map(field -> field.path().subList(0, field.path().size() - 1))
            .collect(Collectors.toSet());
    Set<List<String>> spread =
        fields.stream()
            .filter(
                field -> field.type().equals(Type.Document.MAP) && parents.contains(field.path()))
            .map(FieldProfile.Field::path)
            .collect(Collectors.toSet());
    return fields.stream()
        .filter(field -> !spread.contains(field.path()))
        .filter(field ->
            IntStream.range(1, field.path().size())
                .allMatch(length -> spread.contains(field.path().subList(0, length))));
  }

  /** A dialect that folds names may also shorten them, so there keys are written as strings. */
  private String access(Column holder, List<String> path) {
    return path.stream()
        .map(key ->
            context.has(Language.Trait.FOLDS_NAMES)
                ? "[" + Quoting.literal(key) + "]"
                : "." + Typing.name(dialect, key))
        .collect(Collectors.joining("", Typing.name(dialect, holder.name()), ""));
  }

  private String freeName(FieldProfile.Field field) {
    String base = String.join("_", field.path());
    String name = base;
    for (int copy = 2; !names.add(name); copy++) {
      name = base + "_" + copy;
    }
    return Typing.name(dialect, name);
  }
}
