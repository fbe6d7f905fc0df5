package io.tarn.analysis.postgres.catalog;

import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A row of pg_trigger. */
record TriggerEntry(RelationEntry table, Trigger trigger) {
  private static final List<Trigger.Event> IN_ORDER =
      List.of(
          Trigger.Event.INSERT, Trigger.Event.DELETE, Trigger.Event.UPDATE, Trigger.Event.TRUNCATE);

  static Stream<TriggerEntry> of(RelationEntry table) {
    return table.triggers().map(trigger -> new TriggerEntry(table, trigger));
  }

  static Optional<TriggerEntry> withOid(Survey survey, long oid) {
    return survey
        .object(oid, Trigger.class)
        .flatMap(trigger ->
            survey
                .relation(TypeIdentity.oidOfObject(trigger.table()))
                .map(table -> new TriggerEntry(table, trigger)));
  }

  Stream<Trigger.Event> events() {
    return IN_ORDER.stream().filter(trigger.events()::contains);
  }

  boolean isForEachRow() {
    return trigger.call() instanceof Trigger.Call call && call.forEachRow();
  }

  String timing() {
    return trigger.insteadOf()
        ? "INSTEAD OF"
        : trigger.call() instanceof Trigger.Call call && call.before() ? "BEFORE" : "AFTER";
  }

  /**
   * Its tgtype, whose bits from the lowest are ROW, BEFORE, the events in order, and INSTEAD OF.
   */
  int type() {
    return (isForEachRow() ? 1 : 0)
        + (timing().equals("BEFORE") ? 2 : 0)
        + events().mapToInt(event -> 4 << IN_ORDER.indexOf(event)).sum()
        + (trigger.insteadOf() ? 64 : 0);
  }

  long function() {
    return trigger.call() instanceof Trigger.Call call
        ? TypeIdentity.oidOfObject(call.function())
        : 0;
  }

  List<Integer> columns() {
    return trigger.call() instanceof Trigger.Call call ? call.columns() : List.of();
  }

  String action() {
    return trigger.code().text();
  }
}
