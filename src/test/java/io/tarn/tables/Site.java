package io.tarn.tables;

import io.tarn.catalog.Metastores;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import io.tarn.engine.duckdb.DuckDbEngine;
import io.tarn.ir.lake.Network;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.lake.Mounts;
import io.tarn.lake.remote.ObjectStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A warehouse on a real engine, with short ways to use it. */
final class Site implements AutoCloseable {
  private final Path home;
  private final Engine engine;
  private final EngineConnection reader;
  private final List<Transaction> transactions = new ArrayList<>();
  private Warehouse warehouse;

  Site(Path home) {
    this.home = home;
    this.warehouse = openWarehouse(home);
    this.engine = DuckDbEngine.start(home.resolve("spill"));
    this.reader = engine.connect();
  }

  Engine engine() {
    return engine;
  }

  Warehouse warehouse() {
    return warehouse;
  }

  Transaction connect() {
    transactions.add(warehouse.connect(engine.connect(), 51 + transactions.size()));
    return transactions.getLast();
  }

  /** Stops cleanly and starts again, so that nothing is remembered but what is on disk. */
  Transaction reopen() {
    closeWarehouse();
    warehouse = openWarehouse(home);
    return connect();
  }

  static long schema(Transaction transaction) {
    Catalog catalog = transaction.catalog();
    long main = catalog.children(CatalogObject.ROOT, Namespace.DATABASE).getFirst().id();
    return Objects.requireNonNull(catalog.find(main, Namespace.SCHEMA, "dbo")).id();
  }

  static Table define(
      Transaction transaction,
      String name,
      Table.Kind kind,
      List<Table.Partition> partitioning,
      Type... types) {
    return new Table(
        Identity.of(
            transaction.newObjectId(), kind == Table.Kind.STORED ? schema(transaction) : -1, name),
        kind,
        IntStream.range(0, types.length)
            .mapToObj(i -> TableColumn.plain(i + 1, "c" + (i + 1), types[i], "any"))
            .toList(),
        List.of(),
        partitioning);
  }

  static Table create(Transaction transaction, String name, Type... types) {
    Table table = define(transaction, name, Table.Kind.STORED, List.of(), types);
    transaction.put(table);
    transaction.commit();
    return table;
  }

  static Table withColumns(Table table, TableColumn... columns) {
    return new Table(
        table.identity(), table.kind(), List.of(columns), List.of(), table.partitioning());
  }

  static void insert(Transaction transaction, Table table, @Nullable Object... row) {
    transaction.insert(table, Collections.<@Nullable Object[]>singletonList(row));
  }

  /** Inserts rows through the engine. */
  void load(Transaction transaction, Table table, List<@Nullable Object[]> rows) {
    Plan.Scan scan = Plan.Scan.of(table);
    try (var _ = transaction.beginStatement();
        Relation held = reader.hold(scan.values().stream().map(Column::type).toList(), rows)) {
      transaction.insert(table, new Plan.Held(held, scan.values(), null));
    }
  }

  static List<@Nullable Object[]> numbers(long from, long to) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (long i = from; i < to; i++) {
      rows.add(new Object[] {i});
    }
    return rows;
  }

  /** Removes the rows whose first column lies in a range, through the engine. */
  static long remove(Transaction transaction, Table table, long from, long to) {
    Column id = Column.fresh("", Type.Int.INT64);
    Plan.Scan scan = new Plan.Scan(table, Plan.Scan.of(table).values(), id, null);
    Column first = scan.values().getFirst();
    Expr within =
        Expr.and(
            List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, first, Expr.bigint(from)),
                new Expr.Compare(Comparison.LESS, first, Expr.bigint(to))));
    try (var _ = transaction.beginStatement()) {
      transaction.lockForWrite(table, false, Transaction.FOREVER);
      return transaction.remove(
          table, Plan.select(new Plan.Filter(transaction.read(scan), within), List.of(id)));
    }
  }

  List<List<@Nullable Object>> rows(Transaction transaction, Table table) {
    return rows(transaction, Plan.Scan.of(table));
  }

  List<List<@Nullable Object>> rows(Transaction transaction, Plan.Scan scan) {
    try (var _ = transaction.beginStatement()) {
      return rows(transaction.read(scan));
    }
  }

  List<List<@Nullable Object>> rows(Plan plan) {
    List<List<@Nullable Object>> found = new ArrayList<>();
    try (Rows rows = reader.query(plan)) {
      while (rows.next()) {
        found.add(Arrays.asList(rows.row(plan.columns().size())));
      }
    }
    return found;
  }

  /** The first column's values, in order. */
  List<Long> keys(Transaction transaction, Table table) {
    return rows(transaction, table).stream()
        .map(row -> (Long) Objects.requireNonNull(row.getFirst()))
        .sorted()
        .toList();
  }

  List<Path> files(String ending) throws IOException {
    try (Stream<Path> files = Files.walk(home.resolve("tables"))) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.toString().endsWith(ending))
          .toList();
    }
  }

  private void closeWarehouse() {
    transactions.forEach(Transaction::close);
    transactions.clear();
    warehouse.close();
  }

  @Override
  public void close() {
    closeWarehouse();
    engine.close();
  }

  private static Warehouse openWarehouse(Path home) {
    Metastores.choose(home);
    return Warehouse.open(
        home, Mounts.of(List.of(), ObjectStores.of(home, Network.NONE, Map.of())), () -> {});
  }
}
