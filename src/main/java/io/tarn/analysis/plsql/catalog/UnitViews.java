package io.tarn.analysis.plsql.catalog;

import com.google.common.collect.Streams;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.plsql.unit.Validity;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.OracleCodes;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.UnitDeclaration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of all objects, and of stored code. */
final class UnitViews {
  private static final Pattern CREATE =
      Pattern.compile("(?is)\\A.*?\\bcreate\\s++(or\\s++replace\\s++)?((non)?editionable\\s++)?");

  /** An object, a package's body, or one of a table's indexes. */
  private record Part(Owned owner, String name, String type, @Nullable Code code) {
    List<SqlException> errors() {
      return code == null || owner.text(code) == null
          ? List.of()
          : Validity.errors(owner.context(), owner.object()).stream().filter(this::holds).toList();
    }

    private boolean holds(SqlException error) {
      if (!(Validity.inTwoParts(owner.object()) instanceof RoutinePackage routines)
          || routines.body() == null) {
        return true;
      }
      boolean isInSpecification =
          error.position() instanceof Position place
              && place.source().text().equals(routines.specification().text());
      return isInSpecification != type.endsWith(" BODY");
    }

    boolean isValid() {
      return owner.object() instanceof View
          ? new Described(owner.context(), owner.object()).presentFields().findAny().isPresent()
          : errors().isEmpty();
    }

    long changed() {
      return owner.object().identity().modifiedMillis();
    }
  }

  private record Numbered<T>(Part part, int number, T item) {}

  private record Entry(Owned owner, @Nullable String member) {}

  private UnitViews() {}

  private static Stream<Part> parts(Owned owner) {
    if (Validity.inTwoParts(owner.object()) instanceof RoutinePackage routines) {
      String kind = owner.object() instanceof UserType ? "TYPE" : "PACKAGE";
      return Stream.concat(
          Stream.of(new Part(owner, owner.name(), kind, routines.specification())),
          Stream.ofNullable(routines.body())
              .map(body -> new Part(owner, owner.name(), kind + " BODY", body)));
    }
    Code code =
        owner.object() instanceof UserType type
            ? type.code()
            : owner.object() instanceof View ? null : Modules.codeOf(owner.object());
    return Streams.concat(
        Stream.of(new Part(owner, owner.name(), owner.kind(), code)),
        owner
            .materializedQuery()
            .map(_ -> new Part(owner, owner.name(), "MATERIALIZED VIEW", null)),
        KeyViews.indexNames(owner).map(index -> new Part(owner, index, "INDEX", null)));
  }

  private static <T> DictionaryView<Numbered<T>> numbered(
      boolean withOwner, Function<Part, List<T>> items) {
    return new DictionaryView<Numbered<T>>(owner ->
        parts(owner)
            .flatMap(part ->
                Streams.mapWithIndex(
                    items.apply(part).stream(),
                    (item, i) -> new Numbered<>(part, (int) i + 1, item))))
        .owner("owner", withOwner)
        .name("name")
        .text("type", each -> each.part.type);
  }

  static DictionaryView<?> objects(boolean withOwner) {
    return new DictionaryView<>(UnitViews::parts)
        .owner("owner", withOwner)
        .text("object_name", Part::name)
        .text("subobject_name", _ -> null)
        .number("object_id", part -> part.owner.object().id())
        .text("object_type", Part::type)
        .date("created", part -> part.owner.object().identity().createdMillis())
        .date("last_ddl_time", Part::changed)
        .text(
            "timestamp",
            part ->
                DateTimeFormatter.ofPattern("uuuu-MM-dd:HH:mm:ss.SSS")
                    .format(Instant.ofEpochMilli(part.changed()).atOffset(ZoneOffset.UTC)))
        .flag("status", "VALID/INVALID", Part::isValid);
  }

  /** The text starts after CREATE OR REPLACE, and each line but the last keeps its end. */
  static DictionaryView<?> source(boolean withOwner) {
    return numbered(withOwner, UnitViews::lines)
        .number("line", Numbered::number)
        .text("text", Numbered::item);
  }

  private static List<String> lines(Part part) {
    return part.code != null && part.owner.text(part.code) instanceof String text
        ? List.of(CREATE.matcher(text.strip()).replaceFirst("").split("(?<=\n)"))
        : List.of();
  }

  static DictionaryView<?> errors(boolean withOwner) {
    return numbered(withOwner, Part::errors)
        .number("sequence", Numbered::number)
        .number("line", error -> error.item.position() instanceof Position place ? place.line() : 0)
        .number(
            "position",
            error -> error.item.position() instanceof Position place ? place.offsetInLine() + 1 : 0)
        .text("text", error -> textOf(error.item))
        .text("attribute", _ -> "ERROR");
  }

  private static String textOf(SqlException error) {
    String text = error.text(Dialect.PLSQL);
    int start = Math.max(text.indexOf("PLS-"), text.indexOf("PL/SQL: "));
    return start < 0 ? "PL/SQL: " + OracleCodes.message(error) : text.substring(start);
  }

  static DictionaryView<?> procedures(boolean withOwner) {
    return new DictionaryView<>(UnitViews::entries)
        .owner("owner", withOwner)
        .name("object_name")
        .text("procedure_name", Entry::member)
        .number("object_id", entry -> entry.owner.object().id())
        .ofOwner("object_type", Owned::kind);
  }

  private static Stream<Entry> entries(Owned owner) {
    Stream<Entry> own = Stream.of(new Entry(owner, null));
    return switch (owner.object()) {
      case Routine _, Trigger _ -> own;
      case RoutinePackage routines ->
          Stream.concat(
              own, members(owner, routines).map(name -> new Entry(owner, Owned.shown(name))));
      default -> Stream.empty();
    };
  }

  private static Stream<String> members(Owned owner, RoutinePackage routines) {
    return routines.specification().dialect() == Dialect.PLSQL
        ? Validity.publicRoutines(routines).stream().map(UnitDeclaration.Subprogram::name)
        : owner.session().catalog().children(routines.id(), Namespace.OBJECT).stream()
            .map(CatalogObject::name);
  }

  static DictionaryView<?> triggers(boolean withOwner) {
    return new DictionaryView<Map.Entry<Owned, Trigger>>(
            owner -> owner.as(Trigger.class).map(trigger -> Map.entry(owner, trigger)))
        .owner("owner", withOwner)
        .name("trigger_name")
        .text("trigger_type", each -> timing(each.getValue()))
        .text(
            "triggering_event",
            each ->
                each.getValue().events().stream()
                    .sorted()
                    .map(Enum::name)
                    .collect(Collectors.joining(" OR ")))
        .ofOwner("table_owner", Owned::owner)
        .text(
            "table_name",
            each ->
                each.getKey().session().catalog().byId(each.getValue().table())
                        instanceof CatalogObject table
                    ? Owned.shown(table.name())
                    : null)
        .flag("status", "ENABLED/DISABLED", each -> each.getValue().enabled());
  }

  private static String timing(Trigger trigger) {
    Trigger.Call call = trigger.call();
    return trigger.insteadOf()
        ? "INSTEAD OF"
        : (call != null && call.before() ? "BEFORE" : "AFTER")
            + (call != null && call.forEachRow() ? " EACH ROW" : " STATEMENT");
  }
}
