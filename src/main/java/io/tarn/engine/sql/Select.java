package io.tarn.engine.sql;

import io.tarn.ir.plan.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One SELECT block, which plan nodes fill in for as long as they fit into it. */
public final class Select {
  /** The clauses, in the order in which they take effect. */
  public enum Clause {
    FROM,
    WHERE,
    GROUP,
    WINDOW,
    LIMIT
  }

  /** A sort key, and the words that follow it. */
  public record Key(String value, String direction) {}

  /** The block's columns. */
  public Map<Column, String> columns = new LinkedHashMap<>();

  /** The columns that are more than the name of an input, and so must not be written twice. */
  public Set<Column> computed = new HashSet<>();

  public Clause last = Clause.FROM;
  public String from = "";
  public boolean isJoin;
  public final List<String> conditions = new ArrayList<>();
  public String grouping = "";

  /** The order that the rows must keep. It is written only where it takes effect. */
  public List<Key> order = List.of();

  public String limit = "";

  /** Reads a source whose columns have the names that {@link SqlText#name(Column)} gives. */
  public static Select from(String source, String alias, Collection<Column> columns) {
    Select select = new Select();
    select.from = source;
    for (Column column : columns) {
      select.columns.put(column, alias + "." + SqlText.name(column));
    }
    return select;
  }

  public void compute(Column column, String value) {
    columns.put(column, value);
    computed.add(column);
  }

  public boolean isPast(Clause clause) {
    return last.compareTo(clause) > 0;
  }

  /** Whether its FROM clause says everything. */
  public boolean isBare() {
    return last == Clause.FROM && computed.isEmpty() && !from.isEmpty();
  }

  /** Returns a new block that reads this one, and keeps its order. */
  public Select nest(String alias) {
    List<String> items = new ArrayList<>();
    columns.forEach((column, value) -> items.add(value + " AS " + SqlText.name(column)));
    List<Key> innerOrder = new ArrayList<>();
    List<Key> outerOrder = new ArrayList<>();
    for (Key key : order) {
      String name = "k" + items.size();
      items.add(key.value() + " AS " + name);
      innerOrder.add(new Key(name, key.direction()));
      outerOrder.add(new Key(alias + "." + name, key.direction()));
    }
    String sql = write(items, limit.isEmpty() ? List.of() : innerOrder);
    Select outer = from("(" + sql + ") AS " + alias, alias, columns.keySet());
    outer.order = outerOrder;
    return outer;
  }

  /** Lets the block forget an order that nothing above it keeps. */
  public Select unordered() {
    if (limit.isEmpty()) {
      order = List.of();
    }
    return this;
  }

  public String sql(List<String> items) {
    return write(items, order);
  }

  public List<String> items(List<Column> wanted) {
    Scope scope = Scope.NONE.with(columns);
    return wanted.stream().map(scope::sqlOf).toList();
  }

  private String write(List<String> items, List<Key> keys) {
    StringBuilder sql = new StringBuilder("SELECT ");
    sql.append(items.isEmpty() ? "TRUE AS nothing" : String.join(", ", items));
    if (!from.isEmpty()) {
      sql.append(" FROM ").append(from);
    }
    if (!conditions.isEmpty()) {
      sql.append(" WHERE ").append(String.join(" AND ", conditions));
    }
    sql.append(grouping);
    if (!keys.isEmpty()) {
      sql.append(" ORDER BY ").append(SqlText.list(keys, key -> key.value() + key.direction()));
    }
    return sql.append(limit).toString();
  }
}
