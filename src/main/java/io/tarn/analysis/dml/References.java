package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.ViolationError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Finds foreign keys, from either end. */
final class References {
  private References() {}

  static Reference of(Context context, Table child, Constraint.ForeignKey key) {
    Table parent =
        key.parent() == child.id()
            ? child
            : (Table) Objects.requireNonNull(context.names().byId(key.parent()));
    return new Reference(context, child, key, parent);
  }

  /**
   * The keys that refer to a table or to one of which it is a partition, disabled ones included.
   */
  static List<Reference> to(Context context, Table parent) {
    List<Reference> found = new ArrayList<>();
    for (CatalogObject dependent : Triggers.dependents(context, parent)) {
      if (dependent instanceof Table child) {
        for (Constraint.ForeignKey key : child.constraints(Constraint.ForeignKey.class)) {
          if (key.parent() == parent.id() && !isInherited(context, child, key)) {
            found.add(new Reference(context, child, key, parent));
          }
        }
      }
    }
    if (parent.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place
        && context.names().byId(place.parent()) instanceof Table whole) {
      to(context, whole).forEach(reference -> found.add(reference.narrowedTo(parent)));
    }
    return found;
  }

  /**
   * A partition's copy of a key is followed through its parent, so that an action can move a row.
   */
  private static boolean isInherited(Context context, Table child, Constraint.ForeignKey key) {
    return child.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place
        && context.names().byId(place.parent()) instanceof Table whole
        && whole.constraints(Constraint.ForeignKey.class).stream()
            .anyMatch(other ->
                other.parent() == key.parent()
                    && Reference.names(whole, other.columns())
                        .equals(Reference.names(child, key.columns())));
  }

  static List<Expr> allPresent(List<? extends Expr> values) {
    return values.stream().<Expr>map(value -> new Expr.Not(new Expr.IsNull(value))).toList();
  }

  /** One foreign key, with the tables at its ends. */
  record Reference(Context context, Table child, Constraint.ForeignKey key, Table parent) {
    List<Column> inChild(List<Column> row) {
      return TableCode.pick(child, key.columns(), row);
    }

    List<Column> inParent(List<Column> row) {
      return TableCode.pick(parent, key.parentColumns(), row);
    }

    private Reference narrowedTo(Table partition) {
      List<Integer> columns =
          names(parent, key.parentColumns()).stream()
              .map(name -> partition.column(name).orElseThrow().id())
              .toList();
      return new Reference(
          context,
          child,
          new Constraint.ForeignKey(
              key.id(),
              key.name(),
              key.columns(),
              partition.id(),
              columns,
              key.onDelete(),
              key.onUpdate(),
              key.dialect(),
              key.enabled(),
              key.untrusted()),
          partition);
    }

    private boolean isWithinOneTable() {
      return child.id() == parent.id();
    }

    /** That a child's row must have a parent. */
    RowRule parentRule(List<Column> row, String verb) {
      Plan.Scan parents = Plan.Scan.of(parent);
      RowTest.Lookup lookup =
          lookup(parents, inParent(parents.values()), inChild(row), RowTest.Count.NONE);
      return new RowRule(
          new RowTest(Expr.and(allPresent(inChild(row))), List.of(lookup)),
          context.has(Language.Trait.DETAILED_VIOLATIONS)
              ? new Violations(context, child)
                  .ofKey(
                      verb.equals(Constraints.ALTER)
                          ? ViolationError.PARENT_OF_OLD_ROW
                          : ViolationError.PARENT_MISSING,
                      key,
                      names(child, key.columns()),
                      inChild(row),
                      "is not present in table \"" + parent.name() + "\"")
              : new Constraints(context, parent, verb)
                  .conflict(
                      ChangeError.REFERENCE_CONFLICT,
                      isWithinOneTable() ? "FOREIGN KEY SAME TABLE" : "FOREIGN KEY",
                      key,
                      key.parentColumns()));
    }

    /** Whether a parent's old row meets a condition and has children. */
    RowTest hasChildren(Expr condition, List<Column> oldRow) {
      Plan.Scan children = Plan.Scan.of(child);
      List<Expr> conditions = new ArrayList<>(List.of(condition));
      conditions.addAll(allPresent(inParent(oldRow)));
      return new RowTest(
          Expr.and(conditions),
          List.of(
              lookup(children, inChild(children.values()), inParent(oldRow), RowTest.Count.SOME)));
    }

    /** That a parent's old key must have no children, unless another row has that key now. */
    RowRule childRule(Expr condition, List<Column> oldRow, String verb, boolean restricts) {
      RowTest test = hasChildren(condition, oldRow);
      Plan.Scan parents = Plan.Scan.of(parent);
      RowTest.Lookup gone =
          lookup(parents, inParent(parents.values()), inParent(oldRow), RowTest.Count.NONE);
      return new RowRule(
          restricts
              ? test
              : new RowTest(test.condition(), List.of(test.lookups().getFirst(), gone)),
          context.has(Language.Trait.DETAILED_VIOLATIONS)
              ? Violations.naming(
                  new Violations(context, child)
                      .ofKey(
                          ViolationError.PARENT_NEEDED,
                          key,
                          names(parent, key.parentColumns()),
                          inParent(oldRow),
                          "is still referenced from table \"" + child.name() + "\""),
                  parent)
              : new Constraints(context, child, verb)
                  .conflict(
                      ChangeError.REFERENCE_CONFLICT,
                      isWithinOneTable() ? "SAME TABLE REFERENCE" : "REFERENCE",
                      key,
                      key.columns()),
          restricts ? null : new Constraints(context, child, verb).deferral(key));
    }

    private static List<String> names(Table table, List<Integer> columns) {
      return columns.stream().map(id -> table.column(id).name()).toList();
    }

    RowTest.Lookup lookup(
        Plan.Scan table, List<Column> columns, List<Column> values, RowTest.Count count) {
      TypeRules rules = new TableCode(context, child).authored(key.dialect()).rules();
      List<List<Expr>> pairs =
          IntStream.range(0, columns.size())
              .mapToObj(i -> rules.comparisonKeys(List.of(columns.get(i), values.get(i)), false))
              .toList();
      return new RowTest.Lookup(
          table,
          pairs.stream().map(List::getFirst).toList(),
          pairs.stream().map(List::getLast).toList(),
          Comparison.EQUAL,
          count);
    }
  }
}
