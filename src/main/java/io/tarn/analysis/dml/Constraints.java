package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.error.ViolationError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** States a table's own constraints as rules over one of its rows. */
final class Constraints {
  /** The statement that adds a constraint to existing rows. */
  static final String ALTER = "ALTER TABLE";

  private static final ScalarFunction KEY_TEXT =
      ScalarFunction.specialised(
              "key_text",
              call ->
                  values ->
                      IntStream.range(0, values.length)
                          .mapToObj(i ->
                              values[i] == null
                                  ? "<NULL>"
                                  : ValueText.of(values[i], call.arguments().get(i).type()))
                          .collect(Collectors.joining(", ")))
          .acceptingNulls();

  private final Context context;
  private final Table table;
  private final TableCode code;
  private final String verb;

  /** Null where errors are SQL Server's. */
  private final @Nullable Violations violations;

  /** Takes the kind of statement, as its errors name it. */
  Constraints(Context context, Table table, String verb) {
    this.context = context;
    this.table = table;
    this.code = new TableCode(context, table);
    this.verb = verb;
    this.violations =
        context.has(Language.Trait.DETAILED_VIOLATIONS) ? new Violations(context, table) : null;
  }

  static boolean isEnforced(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Default _ -> false;
      case Constraint.Check check -> check.enabled();
      case Constraint.Index index -> index.enforces();
      case Constraint.ForeignKey key -> key.enabled();
    };
  }

  /** Null for what constrains nothing. */
  @Nullable RowRule rule(Constraint constraint, List<Column> row) {
    return switch (constraint) {
      case Constraint.Default _ -> null;
      case Constraint.Check check -> check(check, row);
      case Constraint.Index index -> index.enforces() ? unique(index, row) : null;
      case Constraint.ForeignKey key -> References.of(context, table, key).parentRule(row, verb);
    };
  }

  /** The error for a NULL in a column, as a value of some type. */
  Expr.Fail nullFailure(Expr columnName, Type type) {
    String name =
        table.kind() == Table.Kind.VARIABLE ? table.name() : String.join(".", code.path());
    String failed = verb.equals("INSERT") ? verb : "UPDATE";
    return new Expr.Fail(
        TableError.NULL_NOT_ALLOWED,
        List.of(columnName, Expr.string(name), Expr.string(failed)),
        type);
  }

  /** All the NOT NULL constraints as one. */
  RowRule notNull(List<Column> row) {
    List<Expr.When> nulls = new ArrayList<>();
    for (int place = 0; place < row.size(); place++) {
      TableColumn column = table.columns().get(place);
      if (!column.nullable()) {
        nulls.add(new Expr.When(new Expr.IsNull(row.get(place)), Expr.string(column.name())));
      }
    }
    Expr none = Expr.nullOf(Type.STRING);
    Expr name = nulls.isEmpty() ? none : new Expr.Case(nulls, none, Type.STRING);
    return new RowRule(
        new RowTest(Expr.or(nulls.stream().map(Expr.When::condition).toList()), List.of()),
        violations == null
            ? nullFailure(name, Type.Simple.BOOLEAN)
            : violations.ofRow(
                verb.equals("UPDATE")
                    ? ViolationError.NULL_IN_UPDATED_ROW
                    : ViolationError.NULL_IN_NEW_ROW,
                name,
                row));
  }

  private RowRule check(Constraint.Check check, List<Column> row) {
    Expr condition = code.condition(check.condition(), row);
    if (violations != null) {
      Expr name = Expr.string(check.name());
      return new RowRule(
          new RowTest(new Expr.Not(condition), List.of()),
          verb.equals(ALTER)
              ? violations.failure(ViolationError.CHECK_OF_OLD_ROW, name, Expr.string(""))
              : violations.ofRow(ViolationError.CHECK_OF_NEW_ROW, name, row));
    }
    List<Integer> ids =
        Contents.of(condition).freeColumns().stream()
            .map(column -> table.columns().get(row.indexOf(column)).id())
            .toList();
    return new RowRule(
        new RowTest(new Expr.Not(condition), List.of()),
        conflict(ChangeError.CHECK_CONFLICT, "CHECK", check, ids));
  }

  /** Error 547, in this table. It names the column if there is just one. */
  Expr.Fail conflict(ChangeError error, String kind, Constraint constraint, List<Integer> columns) {
    String column =
        columns.size() == 1 ? ", column '" + table.column(columns.getFirst()).name() + "'" : "";
    return new Expr.Fail(
        error,
        Stream.of(
                verb, kind, constraint.name(), code.path().getFirst(), code.schemaAndName(), column)
            .<Expr>map(Expr::string)
            .toList(),
        Type.Simple.BOOLEAN);
  }

  /** That a partition's row lies within its bounds. */
  RowRule bounds(List<Column> row) {
    return new RowRule(
        new RowTest(new Expr.Not(PartitionKeys.admits(context, table, row)), List.of()),
        new Violations(context, table)
            .ofRow(ViolationError.BOUND_OF_NEW_ROW, Expr.string(""), row));
  }

  /** What lets a rule of this constraint wait for the commit, if anything does. */
  RowRule.@Nullable Deferral deferral(Constraint constraint) {
    if (!(table.deferralOf(constraint) instanceof Facet.Deferrable(long id, boolean initially))) {
      return null;
    }
    return new RowRule.Deferral(
        id,
        initially,
        context.defer(later ->
            later.names().byId(table.id()) instanceof Table now
                ? now.constraints().stream()
                    .filter(each -> each.id() == id)
                    .findFirst()
                    .map(each -> Changes.validate(later, now, each, verb))
                    .orElse(Command.NOTHING)
                : Command.NOTHING));
  }

  private RowRule unique(Constraint.Index index, List<Column> row) {
    if (violations != null) {
      List<String> names =
          Stream.concat(
                  index.columns().stream().map(id -> table.column(id).name()),
                  index.layout().expressions().stream().map(Code::text))
              .toList();
      boolean isOld = verb.equals(ALTER);
      return new RowRule(
          sameKey(index, row, RowTest.Count.SEVERAL),
          violations.ofKey(
              isOld ? repeatedIn(index) : ViolationError.KEY_OF_NEW_ROW,
              index,
              names,
              code.keyOf(index, row),
              isOld ? "is duplicated" : "already exists"));
    }
    ChangeError error =
        verb.equals(ALTER)
            ? ChangeError.EXISTING_DUPLICATE_KEY
            : index.kind() == Constraint.Index.Kind.UNIQUE_INDEX
                ? ChangeError.DUPLICATE_INDEX_KEY
                : ChangeError.DUPLICATE_KEY;
    List<Expr> arguments =
        List.of(
            Expr.string(
                index.kind() == Constraint.Index.Kind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE KEY"),
            Expr.string(index.name()),
            Expr.string(code.schemaAndName()),
            new Expr.Call(KEY_TEXT, code.keyOf(index, row), Type.STRING));
    return new RowRule(
        sameKey(index, row, RowTest.Count.SEVERAL),
        new Expr.Fail(error, arguments, Type.Simple.BOOLEAN));
  }

  private static ViolationError repeatedIn(Constraint.Index index) {
    return switch (index.kind()) {
      case PRIMARY_KEY -> ViolationError.PRIMARY_KEY_OF_OLD_ROW;
      case UNIQUE_CONSTRAINT -> ViolationError.UNIQUE_KEY_OF_OLD_ROW;
      case UNIQUE_INDEX, PLAIN -> ViolationError.KEY_OF_OLD_ROW;
    };
  }

  /** Whether an index covers a row, and so many of the table's rows have its key. */
  RowTest sameKey(Constraint.Index index, List<Column> row, RowTest.Count count) {
    Plan.Scan scan = Plan.Scan.of(table);
    boolean nullable =
        index.columns().isEmpty()
            || index.columns().stream().anyMatch(id -> table.column(id).nullable());
    boolean nullsClash =
        index.has(Constraint.Index.Trait.NULLS_CLASH)
            || code.authored(index.dialect()).has(Language.Trait.KEYS_TAKE_NULL_AS_A_VALUE);
    List<Expr> covered = new ArrayList<>();
    List<Expr> present = References.allPresent(code.keyOf(index, row));
    if (nullable
        && !nullsClash
        && present.size() > 1
        && code.authored(index.dialect()).has(Language.Trait.KEYS_SKIP_ONLY_EMPTY_ROWS)) {
      nullsClash = true;
      covered.add(Expr.or(present));
    } else if (nullable && !nullsClash) {
      covered.addAll(present);
    }
    if (index.filter() != null) {
      covered.add(code.condition(index.filter(), row));
    }
    return new RowTest(
        Expr.and(covered),
        List.of(
            new RowTest.Lookup(
                scan,
                key(index, scan.values()),
                key(index, row),
                nullable && nullsClash ? Comparison.NOT_DISTINCT : Comparison.EQUAL,
                count)));
  }

  /** A filter is part of the key, so a row that it leaves out clashes with none that it keeps. */
  private List<Expr> key(Constraint.Index index, List<Column> row) {
    TypeRules rules = code.authored(index.dialect()).rules();
    List<Expr> key = new ArrayList<>();
    code.keyOf(index, row).forEach(part -> key.add(rules.equalityKey(part)));
    if (index.filter() != null) {
      key.add(Expr.choose(code.condition(index.filter(), row), Expr.TRUE, Expr.FALSE));
    }
    return key;
  }
}
