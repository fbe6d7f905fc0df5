package io.tarn.engine.sql.cluster;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.engine.rewrite.Extent;
import io.tarn.engine.rewrite.FixedPoint;
import io.tarn.engine.rewrite.Narrowing;
import io.tarn.engine.rewrite.Tallies;
import io.tarn.engine.sql.NamedRelation;
import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.SqlStatement;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.SqlWriter;
import io.tarn.engine.sql.form.Forms;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a closed plan into one statement of an engine's SQL. One writer serves all connections. */
public abstract class ClusterWriter implements SqlWriter {
  private static final int MOST_REMEMBERED = 10_000;

  private final Grammar grammar;
  private final Supplier<Forms> forms;
  private final Cache<List<Object>, Extent> extents =
      CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build();

  private record Statement(String sql, Finish finish, Deferrals deferrals) implements SqlStatement {
    @Override
    public Rows rows(ResultSet result) {
      return finish.rows(new ResultRows(result, finish.remote().columns(), deferrals));
    }

    @Override
    public SqlException explain(SQLException failure) {
      return deferrals.explain(failure);
    }
  }

  protected ClusterWriter(Grammar grammar) {
    this.grammar = grammar;
    this.forms = Suppliers.memoize(() -> new Forms(grammar));
  }

  final Grammar grammar() {
    return grammar;
  }

  @Override
  public final SqlStatement query(Plan plan, Asker asker) {
    return query(prepared(plan, asker));
  }

  private SqlStatement query(Plan prepared) {
    Finish finish = new Finish(prepared, this::isAlwaysExact);
    List<Column> columns = finish.remote().columns();
    Transfer transfer = new Transfer(grammar);
    Deferrals deferrals = new Deferrals(grammar);
    String sql =
        new ClusterBlocks(grammar, forms.get(), deferrals)
            .query(
                finish.remote(),
                true,
                (i, value) -> transfer.item(value, columns.get(i).type()) + " AS v" + i);
    return new Statement(sql, finish, deferrals);
  }

  @Override
  public final SqlStatement insert(Plan plan, String table, Asker asker) {
    List<Column> columns = plan.columns();
    Storage storage = new Storage(grammar);
    Deferrals deferrals = new Deferrals(grammar);
    String rows =
        new ClusterBlocks(grammar, forms.get(), deferrals)
            .query(
                prepared(plan, asker),
                false,
                (i, value) -> storage.store(value, columns.get(i).type()) + " AS v" + i);
    return new Statement(
        "INSERT INTO " + table + " " + rows, new Finish(Plan.ONE_ROW, _ -> true), deferrals);
  }

  private Plan prepared(Plan plan, Asker asker) {
    return FixedPoint.of(
        Narrowing.of(Tallies.of(plan)), (leaf, column) -> extent(leaf, column, asker));
  }

  private boolean isAlwaysExact(Expr value) {
    if (Contents.of(value)
        .exprs()
        .anyMatch(part -> part instanceof Expr.Call call && !forms.get().isAlwaysExact(call))) {
      return false;
    }
    Map<Column, String> names = new HashMap<>();
    Contents.of(value).freeColumns().forEach(column -> names.put(column, SqlText.name(column)));
    try {
      new ClusterBlocks(grammar, forms.get(), new Deferrals(grammar))
          .terms()
          .write(value, Scope.NONE.with(names));
      return true;
    } catch (SqlException e) {
      if (e.condition() != GeneralError.INEXPRESSIBLE) {
        throw e;
      }
      return false;
    }
  }

  private @Nullable Extent extent(Plan leaf, Column column, Asker asker) {
    if (!(leaf instanceof Plan.Held held && held.relation() instanceof NamedRelation relation)) {
      return null;
    }
    List<Object> key = List.of(relation.version(), held.values().indexOf(column));
    Extent known = extents.getIfPresent(key);
    if (known == null) {
      try (Rows digits = asker.ask(query(Narrowing.of(Extent.measuring(held, column))))) {
        digits.next();
        known = Extent.measured(digits);
      }
      extents.put(key, known);
    }
    return known;
  }
}
