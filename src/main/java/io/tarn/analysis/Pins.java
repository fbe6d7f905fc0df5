package io.tarn.analysis;

import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.SequenceCalls;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.View;
import io.tarn.ir.session.Setting;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL resolves the names in a view or a default once. Tarn keeps such code as text, so it
 * keeps beside it what each name stood for.
 */
public final class Pins {
  private Pins() {}

  /** Code with the relations and sequences that its tree names now. */
  public static Code code(Context context, String text, Object tree) {
    Map<List<String>, Code.Pin> pins = new LinkedHashMap<>();
    for (Name name : namesIn(tree)) {
      if (context.names().object(name) instanceof CatalogObject object) {
        pins.putIfAbsent(name.parts(), new Code.Pin(name.parts(), object.id(), columnsOf(object)));
      }
    }
    for (Name name : callsIn(tree)) {
      List<Routine> namesakes = Namesakes.of(context, name);
      if (namesakes.size() == 1 && context.language().functions().find(name.last()) == null) {
        pins.putIfAbsent(
            called(name).parts(),
            new Code.Pin(called(name).parts(), namesakes.getFirst().id(), List.of()));
      }
    }
    List<Code.Pin> all = new ArrayList<>(pins.values());
    if (tree instanceof Query) {
      all.addAll(RowPins.of(context));
    }
    return withLiterals(context, text).withPins(List.copyOf(all));
  }

  /** Code whose literals keep the values that they have now. */
  public static Code withLiterals(Context context, String text) {
    return new Code(context.language().dialect(), text)
        .withReading(
            new Code.Reading(
                context.uncached().session().transactionStart().toInstant().toString(),
                (String) context.setting(Setting.TIME_ZONE),
                (String) context.setting(Setting.DATE_ORDER)));
  }

  /** All the code of an object that can have pins. */
  public static Stream<Code> codeOf(@Nullable CatalogObject object) {
    return switch (object) {
      case View view -> Stream.of(view.code());
      case Table table ->
          Stream.concat(
              table.constraints().stream().map(StoredExpressions::of).filter(Objects::nonNull),
              table.facets(Facet.Materialized.class).stream().map(Facet.Materialized::query));
      case null, default -> Stream.empty();
    };
  }

  static Code.@Nullable Pin find(@Nullable CatalogObject module, Name name) {
    return module == null
        ? null
        : codeOf(module)
            .flatMap(code -> code.pins().stream())
            .filter(pin -> pin.written().equals(name.parts()))
            .findFirst()
            .orElse(null);
  }

  /** The fields of a relation as the code being bound knew them, given those that it has now. */
  public static List<Range.Field> fields(
      Context context, Name name, CatalogObject relation, List<Range.Field> present) {
    Code.Pin pin = find(context.module(), name);
    if (pin == null || pin.object() != relation.id() || pin.columns().isEmpty()) {
      return present;
    }
    List<Integer> ids = columnsOf(relation).stream().map(Code.PinnedColumn::id).toList();
    List<Range.Field> fields = new ArrayList<>();
    for (Code.PinnedColumn column : pin.columns()) {
      int place = ids.indexOf(column.id());
      if (place >= 0) {
        fields.add(
            new Range.Field(
                column.name(), present.get(place).column(), present.get(place).visibility()));
      }
    }
    present.stream()
        .filter(field -> field.visibility() == Range.Visibility.NAMED)
        .forEach(fields::add);
    return fields;
  }

  public static List<Code.PinnedColumn> columnsOf(CatalogObject object) {
    return switch (object) {
      case Table table ->
          table.columns().stream()
              .map(column -> new Code.PinnedColumn(column.id(), column.name()))
              .toList();
      case View view ->
          IntStream.range(0, view.columns().size())
              .mapToObj(i -> new Code.PinnedColumn(i + 1, view.columns().get(i)))
              .toList();
      default -> List.of();
    };
  }

  /**
   * The function that a call in the code being bound stood for; null unless it was the only one of
   * its name.
   */
  public static @Nullable Routine function(Context context, Name name) {
    return find(context.module(), called(name)) instanceof Code.Pin pin
            && context.names().byId(pin.object()) instanceof Routine pinned
        ? pinned
        : null;
  }

  /** A function may share its name with a relation. */
  private static Name called(Name name) {
    return new Name(
        Stream.concat(name.parts().stream(), Stream.of("()")).toList(), name.position());
  }

  private static List<Name> callsIn(Object tree) {
    return Stream.concat(
            Nodes.within(tree, Expression.Call.class).stream().map(Expression.Call::name),
            Nodes.within(tree, FromItem.TableFunction.class).stream()
                .map(FromItem.TableFunction::name))
        .toList();
  }

  private static List<Name> namesIn(Object tree) {
    List<Name> names =
        new ArrayList<>(relationsIn(tree).stream().map(FromItem.Named::name).toList());
    for (Expression.Call call : Nodes.within(tree, Expression.Call.class)) {
      if (SequenceCalls.sequenceOf(call) instanceof Name name) {
        names.add(name);
      }
    }
    return names;
  }

  /** The entries of FROM that name relations, and not entries of WITH. */
  public static List<FromItem.Named> relationsIn(Object tree) {
    List<Query.CommonTable> common = Nodes.within(tree, Query.CommonTable.class);
    return Nodes.within(tree, FromItem.Named.class).stream()
        .filter(named -> common.stream().noneMatch(entry -> hides(entry, named)))
        .toList();
  }

  private static boolean hides(Query.CommonTable entry, FromItem.Named item) {
    return item.name().parts().equals(List.of(entry.name()))
        && entry.position().offset() < item.position().offset()
        && !Nodes.within(entry.query()).contains(item);
  }
}
