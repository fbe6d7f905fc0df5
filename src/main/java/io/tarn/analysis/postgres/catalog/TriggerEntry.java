package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Strings;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /** Empty for a trigger of another dialect. */
  Optional<RoutineStatement.CreateTrigger> statement() {
    return Definitions.of(trigger, trigger.code()) instanceof RoutineStatement.CreateTrigger create
        ? Optional.of(create)
        : Optional.empty();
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

  List<String> arguments() {
    return statement().map(RoutineStatement.CreateTrigger::arguments).orElse(List.of());
  }

  /** The text between WHEN and EXECUTE. */
  @Nullable String condition() {
    if (!(statement().orElse(null) instanceof RoutineStatement.CreateTrigger create
        && create.when() instanceof Expression when)) {
      return null;
    }
    String text = trigger.code().text();
    int first =
        Nodes.within(when, Expression.class).stream()
            .mapToInt(part -> part.position().offset())
            .min()
            .orElseThrow();
    String written =
        text.substring(
            ExpressionTexts.lastIndexOf(text, "when", first) + "when".length(),
            ExpressionTexts.lastIndexOf(text, "execute", create.function().position().offset()));
    return "(" + ExpressionText.bare(written) + ")";
  }

  String action() {
    return RoutineEntry.withOid(table.survey().unrestricted(), function())
        .map(function ->
            "EXECUTE FUNCTION "
                + (function.isVisible()
                    ? Quoting.identifier(function.name())
                    : function.space().qualify(function.name()))
                + arguments().stream()
                    .map(ExpressionTexts::quoted)
                    .collect(Collectors.joining(", ", "(", ")")))
        .orElseGet(this::code);
  }

  /** Another dialect's trigger has its body in its text. */
  private String code() {
    return Strings.nullToEmpty(
        table.survey().session().rights().shown(trigger, trigger.code().text()));
  }

  Trigger.Standing standing() {
    return trigger.call() instanceof Trigger.Call call
        ? call.standing()
        : Trigger.Standing.ORDINARY;
  }

  Trigger.Sessions sessions() {
    return trigger.call() instanceof Trigger.Call call ? call.sessions() : Trigger.Sessions.ORIGIN;
  }

  private String deferral() {
    return switch (standing()) {
      case ORDINARY -> "";
      case NOT_DEFERRABLE -> " NOT DEFERRABLE INITIALLY IMMEDIATE";
      case INITIALLY_IMMEDIATE -> " DEFERRABLE INITIALLY IMMEDIATE";
      case INITIALLY_DEFERRED -> " DEFERRABLE INITIALLY DEFERRED";
    };
  }

  String definition(boolean pretty) {
    if (!(statement().orElse(null) instanceof RoutineStatement.CreateTrigger create)) {
      return code();
    }
    String transitions =
        (create.oldTable() instanceof String name
                ? " OLD TABLE AS " + Quoting.identifier(name)
                : "")
            + (create.newTable() instanceof String name
                ? " NEW TABLE AS " + Quoting.identifier(name)
                : "");
    return "CREATE %sTRIGGER %s %s %s ON %s%s FOR EACH %s %s%s"
        .formatted(
            standing() == Trigger.Standing.ORDINARY ? "" : "CONSTRAINT ",
            Quoting.identifier(trigger.name()),
            timing(),
            events()
                .map(event ->
                    event
                        + (event == Trigger.Event.UPDATE && !columns().isEmpty()
                            ? " OF " + table.namesOf(columns())
                            : ""))
                .collect(Collectors.joining(" OR ")),
            pretty ? table.shortName() : table.space().qualify(table.name()),
            transitions.isEmpty() ? deferral() : " REFERENCING" + transitions,
            isForEachRow() ? "ROW" : "STATEMENT",
            condition() instanceof String condition
                ? "WHEN (" + ExpressionTexts.shown(condition, pretty) + ") "
                : "",
            action());
  }
}
