package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.OpenFields;
import io.tarn.analysis.query.Range;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views that one statement names, at any depth. A change is checked against each of
 * those that lie on the way from its target down to the table.
 */
public final class Uses {
  private final List<Use> uses = new ArrayList<>();
  private final IdentityHashMap<FromItem, Privilege> targets = new IdentityHashMap<>(2);

  private record Use(Context context, FromItem.Named item, CatalogObject object, Plan rows) {
    boolean leadsTo(Plan.Scan scan) {
      return Contents.of(rows)
          .plans()
          .anyMatch(part ->
              (part instanceof Plan.Locking locking ? locking.scan() : part)
                      instanceof Plan.Scan own
                  && own.values().equals(scan.values()));
    }

    void require(Privilege privilege) {
      context.permits().require(List.of(privilege), object, item.name());
    }
  }

  /**
   * Notes that an item is about to be bound as the target of a change, which need not be readable.
   */
  public void expectTarget(FromItem item, Set<Trigger.Event> events) {
    targets.put(item, Privilege.valueOf(events.iterator().next().name()));
  }

  /** Checks that a relation may be used, before binding it can tell anything of its columns. */
  public Input read(
      Context context, FromItem.Named item, CatalogObject object, Supplier<Input> binder) {
    context
        .permits()
        .require(List.of(targets.getOrDefault(item, Privilege.SELECT)), object, item.name());
    Input input = binder.get();
    uses.add(new Use(context, item, object, input.plan()));
    return input;
  }

  /** Takes the scan of the table that is changed, or null if the target's triggers take over. */
  public void change(FromItem target, Plan.@Nullable Scan scan, Set<Trigger.Event> events) {
    for (Use use : uses.reversed()) {
      if (use.item().equals(target) || (scan != null && use.leadsTo(scan))) {
        events.forEach(event -> use.require(Privilege.valueOf(event.name())));
      }
    }
  }

  /** FOR UPDATE and its like need UPDATE on what they lock. */
  public void lock(Plan rows) {
    Contents.of(rows)
        .plans()
        .forEach(part -> {
          if (part instanceof Plan.Locking(Plan.Scan scan, _)) {
            uses.reversed().stream()
                .filter(use -> use.leadsTo(scan))
                .forEach(use -> use.require(Privilege.UPDATE));
          }
        });
  }

  /** Checks that a target may be read. */
  public void readTarget(FromItem target) {
    uses.stream()
        .filter(use -> use.item().equals(target))
        .forEach(use -> use.require(Privilege.SELECT));
  }

  /** The same, if some clauses of its statement may name one of its columns. */
  public void readTarget(Context context, FromItem target, Range range, List<?> clauses) {
    if (context.permits().isAdministrator()) {
      return;
    }
    Set<String> rows = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    rows.addAll(List.of("inserted", "deleted"));
    rows.addAll(range.path().subList(Math.max(0, range.path().size() - 1), range.path().size()));
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    range.fields().forEach(field -> columns.add(field.name()));
    boolean names =
        Nodes.within(clauses, Name.class).stream()
            .anyMatch(name ->
                columns.contains(name.parts().getFirst())
                    || name.parts().stream().anyMatch(rows::contains));
    boolean namesField =
        OpenFields.holderOf(range) != null
            && !Nodes.within(clauses, Expression.Reference.class).isEmpty();
    if (names || namesField || !Nodes.within(clauses, SelectItem.Star.class).isEmpty()) {
      readTarget(target);
    }
  }
}
