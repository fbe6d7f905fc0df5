package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table with those that inherit from it. */
public final class Heirs {
  private static final String ONLY = "only";

  /**
   * The hint by which a statement's target stands for one of its descendants, whose id it holds.
   */
  private static final String MEMBER = "member";

  private Heirs() {}

  /** The tables whose rows an item gives, if any but its own table is among them. */
  public static List<Table> of(Context context, Table table, FromItem.Named item) {
    if (table.isPartitioned() || table.kind() == Table.Kind.VARIABLE || isAlone(item)) {
      return List.of();
    }
    List<Table> all =
        context.observeSession(session -> session.catalog().descendants(table).toList());
    if (Option.find(item.hints(), MEMBER).map(Option::text).orElse(null) instanceof String id) {
      // Only the table that is named has been checked, so the hint must not lead outside its
      // family.
      return all.stream().filter(member -> Long.toString(member.id()).equals(id)).toList();
    }
    return all.size() == 1 ? List.of() : all;
  }

  static boolean isAlone(FromItem.Named item) {
    return Option.find(item.hints(), ONLY).isPresent();
  }

  /** The item, with the rows of one table in the place of all. */
  public static FromItem.Named narrowed(FromItem.Named item, Table member) {
    Option hint = OptionGrammar.text(MEMBER, Long.toString(member.id()), item.position());
    return new FromItem.Named(
        item.name(),
        item.asOf(),
        item.alias(),
        Stream.concat(Stream.of(hint), item.hints().stream()).toList(),
        item.position());
  }

  /** The rows of the members, under the fields of the first input, which is their ancestor's. */
  static Input union(Input ancestor, List<Input> members) {
    Range range = ancestor.ranges().getFirst();
    List<List<Column>> rows =
        members.stream()
            .map(member ->
                range.fields().stream().map(field -> named(member, field.name())).toList())
            .toList();
    if (members.size() == 1) {
      return new Input(members.getFirst().plan(), over(range, rows.getFirst()));
    }
    List<Column> columns = range.fields().stream().map(field -> field.column().copy()).toList();
    List<Plan> inputs =
        IntStream.range(0, rows.size())
            .<Plan>mapToObj(i -> Plan.select(members.get(i).plan(), rows.get(i)))
            .toList();
    return new Input(new Plan.UnionAll(columns, inputs), over(range, columns));
  }

  private static Column named(Input member, String name) {
    return member.ranges().getFirst().fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow()
        .column();
  }

  private static Range over(Range range, List<Column> row) {
    List<Range.Field> fields = new ArrayList<>();
    range
        .fields()
        .forEach(field ->
            fields.add(new Range.Field(field.name(), row.get(fields.size()), field.visibility())));
    return new Range(range.path(), fields, range.methods(), range.whole());
  }
}
