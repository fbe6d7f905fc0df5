package io.tarn.ir.schema;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Code that runs when a statement changes a table. Its code is the whole CREATE statement.
 *
 * @param call null if the code holds the trigger's body, which runs once for a statement
 */
public record Trigger(
    Identity identity,
    long table,
    Set<Event> events,
    boolean insteadOf,
    boolean enabled,
    Code code,
    @Nullable Call call)
    implements CatalogObject {
  /** The kinds of change. */
  public enum Event {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  /**
   * When a trigger calls its function.
   *
   * @param columns the ids of those that an UPDATE must assign one of; empty for any
   */
  public record Call(
      long function,
      boolean before,
      boolean forEachRow,
      List<Integer> columns,
      Standing standing,
      Sessions sessions) {}

  /** Whether it is a constraint trigger, and if so whether its calls may wait for the commit. */
  public enum Standing {
    ORDINARY,
    NOT_DEFERRABLE,
    INITIALLY_IMMEDIATE,
    INITIALLY_DEFERRED;

    public boolean isDeferrable() {
      return this == INITIALLY_IMMEDIATE || this == INITIALLY_DEFERRED;
    }
  }

  /** The sessions in which it fires, by their session_replication_role. */
  public enum Sessions {
    ORIGIN,
    REPLICA,
    ALWAYS
  }

  public Trigger in(Sessions sessions) {
    return call == null
        ? this
        : new Trigger(
            identity,
            table,
            events,
            insteadOf,
            enabled,
            code,
            new Call(
                call.function(),
                call.before(),
                call.forEachRow(),
                call.columns(),
                call.standing(),
                sessions));
  }

  public Trigger with(Identity newIdentity, boolean isEnabled) {
    return new Trigger(newIdentity, table, events, insteadOf, isEnabled, code, call);
  }

  @Override
  public Namespace namespace() {
    return call == null ? Namespace.OBJECT : Namespace.TRIGGER;
  }

  @Override
  public String distinction() {
    return call == null ? "" : Long.toString(table);
  }
}
