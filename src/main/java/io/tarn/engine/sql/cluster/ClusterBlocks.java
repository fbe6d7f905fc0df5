package io.tarn.engine.sql.cluster;

import io.tarn.engine.rewrite.Narrowing;
import io.tarn.engine.rewrite.Subqueries;
import io.tarn.engine.sql.BlockWriter;
import io.tarn.engine.sql.NamedRelation;
import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.Select.Clause;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.TermWriter;
import io.tarn.engine.sql.form.Forms;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.maths.Series;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Writes a closed plan as SELECT blocks. */
final class ClusterBlocks extends BlockWriter {
  private final Grammar grammar;
  private final ClusterTerms terms;

  ClusterBlocks(Grammar grammar, Forms forms, Deferrals deferrals) {
    this.grammar = grammar;
    terms = new ClusterTerms(this, grammar, forms, deferrals);
  }

  /** A whole query, whose items are made from each column's position and SQL. */
  String query(Plan plan, boolean keepsOrder, BiFunction<Integer, String, String> item) {
    Plan restated = Narrowing.of(Subqueries.of(Restatements.of(plan, grammar)));
    Select rows = select(restated, Scope.NONE);
    // An item may use its value more than once.
    if (rows.computed.stream()
        .anyMatch(
            column -> ClusterTerms.isNested(column.type()) || column.type() instanceof Type.Time)) {
      rows = nest(rows);
    }
    return query(keepsOrder ? rows : rows.unordered(), plan.columns(), item);
  }

  @Override
  protected ClusterTerms terms() {
    return terms;
  }

  @Override
  public Select select(Plan plan, Scope outer) {
    return switch (plan) {
      case Plan.Values values -> values(values, outer);
      case Plan.Held held -> held(held, new HashSet<>(held.values()));
      case Plan.Project(Plan.Held held, var outputs)
          when outputs.stream().allMatch(each -> each.column().equals(each.value())) ->
          held(held, new HashSet<>(plan.columns()));
      case Plan.TableCall call -> series(call);
      case Plan.Filter(var input, var condition) ->
          filter(input, condition, scope -> terms.write(condition, scope), outer);
      case Plan.Project project -> project(project, outer);
      case Plan.Join join -> join(join, outer);
      case Plan.Aggregate aggregate -> aggregate(aggregate, outer);
      case Plan.Window window -> window(window, outer);
      case Plan.Expand expand -> expand(expand, outer);
      case Plan.Sort sort -> {
        terms.requireOrdered(sort.keys());
        yield sort(sort, outer);
      }
      case Plan.Limit limit -> limit(limit, outer);
      case Plan.UnionAll(var columns, var inputs) -> named(union(inputs, outer), columns);
      case Plan.Recursive _, Plan.PreviousRows _ ->
          throw grammar.refusal("a recursive query as one statement");
      case Plan.DataFiles _, Plan.ParquetFiles _, Plan.TextFiles _ ->
          throw grammar.refusal("files that are not registered with it as a table");
      case Plan.Open _ -> throw new IllegalArgumentException("not closed: " + plan.getClass());
    };
  }

  private Select held(Plan.Held held, Set<Column> read) {
    if (!(held.relation() instanceof NamedRelation relation) || read.contains(held.position())) {
      throw grammar.refusal("rows that another engine holds");
    }
    String alias = alias();
    Select select = Select.from(relation.sqlName() + " AS " + alias, alias, List.of());
    Storage storage = new Storage(grammar);
    for (int i = 0; i < held.values().size(); i++) {
      Column column = held.values().get(i);
      if (read.contains(column)) {
        String stored = alias + ".v" + i;
        String value = storage.read(stored, column.type());
        if (value.equals(stored)) {
          select.columns.put(column, stored);
        } else {
          select.compute(column, value);
        }
      }
    }
    return select;
  }

  private Select values(Plan.Values values, Scope outer) {
    List<Column> columns = values.columns();
    List<List<Expr>> rows = values.rows();
    if (columns.isEmpty() && rows.size() == 1) {
      return new Select();
    }
    if (rows.isEmpty()) {
      String nulls = SqlText.list(columns, column -> grammar.literal(null, column.type()));
      return named(
          "(SELECT " + (columns.isEmpty() ? "1 AS nothing" : nulls) + " WHERE FALSE)", columns);
    }
    if (columns.isEmpty()) {
      return named("(" + grammar.series(1, rows.size(), 1) + ")", columns);
    }
    return named(
        "(VALUES "
            + SqlText.list(
                rows,
                row -> grammar.valuesRow(SqlText.list(row, value -> terms.write(value, outer))))
            + ")",
        columns);
  }

  /** {@link Restatements} has left only series of constant integers that have rows. */
  private Select series(Plan.TableCall call) {
    if (!call.function().equals(Series.NUMBERS) || !Restatements.isConstantSeries(call)) {
      throw grammar.refusal("the table function " + call.function().name());
    }
    long[] bounds =
        call.arguments().stream()
            .mapToLong(each -> (Long) Objects.requireNonNull(Evaluator.constant(each)))
            .toArray();
    Column number = Column.fresh("", Type.Int.INT64);
    Select select =
        named("(" + grammar.series(bounds[0], bounds[1], bounds[2]) + ")", List.of(number));
    String sql = Objects.requireNonNull(select.columns.remove(number));
    Column column = call.columns().getFirst();
    select.compute(column, grammar.cast(sql, column.type()));
    select.order = List.of(new Select.Key(sql, bounds[2] < 0 ? " DESC NULLS LAST" : " NULLS LAST"));
    return select;
  }

  private Select join(Plan.Join join, Scope outer) {
    return switch (join.kind()) {
      case SEMI, ANTI -> join(join, "LEFT " + join.kind(), outer);
      default -> join(join, join.kind().name(), outer);
    };
  }

  private Select limit(Plan.Limit limit, Scope outer) {
    Select select = open(select(limit.input(), outer), Clause.WINDOW, List.of());
    Long offset = limit.offset() == null ? null : (Long) Evaluator.constant(limit.offset());
    select.limit =
        grammar.limit(
            offset == null ? 0 : offset,
            limit.count() == null ? null : (Long) Evaluator.constant(limit.count()));
    select.last = Clause.LIMIT;
    return select;
  }

  /** One array of scalars is unnested; any others are read at each of their places. */
  private Select expand(Plan.Expand expand, Scope outer) {
    Select input = nest(select(expand.input(), outer));
    Scope scope = outer.with(input.columns);
    List<Column> held = new ArrayList<>();
    for (Computed array : expand.arrays()) {
      held.add(Column.fresh("", array.value().type()));
      input.compute(held.getLast(), terms.write(array.value(), scope));
    }
    boolean isSorted = !input.order.isEmpty();
    if (isSorted) {
      // Rows with equal keys must not mix their elements.
      input.order =
          List.of(new Select.Key(terms.window(ROW_NUMBER, input.order, scope), " NULLS LAST"));
    }
    Select select = nest(input);
    List<String> arrays = held.stream().map(select.columns::remove).toList();
    boolean isPlain =
        arrays.size() == 1 && !(expand.arrays().getFirst().column().type() instanceof Type.Row);
    String length =
        "greatest(0, "
            + SqlText.list(arrays, array -> "COALESCE(cardinality(" + array + "), 0)")
            + ")";
    String alias = alias();
    select.from +=
        grammar.unnest(
            isPlain
                ? arrays.getFirst()
                : "CASE WHEN %s > 0 THEN %s END"
                    .formatted(length, grammar.word(Word.COUNT_UP, length)),
            alias,
            "element",
            "place");
    String place = grammar.cast(alias + ".place + " + (1 - grammar.firstPlace()), Type.Int.INT64);
    for (int i = 0; i < arrays.size(); i++) {
      select.compute(
          expand.arrays().get(i).column(),
          isPlain ? alias + ".element" : grammar.word(Word.ELEMENT, arrays.get(i), place));
    }
    if (expand.ordinal() != null) {
      select.compute(expand.ordinal(), place);
    }
    if (isSorted || TermWriter.hasAtMostOneRow(expand.input())) {
      select.order =
          Stream.concat(select.order.stream(), Stream.of(new Select.Key(place, " NULLS LAST")))
              .toList();
    }
    return nest(select);
  }
}
