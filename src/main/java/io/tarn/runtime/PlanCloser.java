package io.tarn.runtime;

import io.tarn.ir.error.Reach;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.lake.FieldPushdown;
import io.tarn.runtime.lake.FileScans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plan fit for an engine, for one run: variables become constants, tables become their
 * files and rows, and what only the connection can compute becomes a call back into it.
 */
public final class PlanCloser extends Rewriter implements AutoCloseable {
  private static final long MOST_BRIEF_ROWS = 10_000_000;

  private final Frame frame;
  private final Connection connection;
  private final Callbacks callbacks;
  private final List<Relation> held = new ArrayList<>();
  private final Deque<FileScans> reading = new ArrayDeque<>();

  /** Counts the parts met so far whose value can differ from row to row. */
  private int varying;

  private final Map<Object, Relation> computedOnce = new HashMap<>();
  private @Nullable Plan root;
  private boolean acts;
  private @Nullable FileScans files;

  public PlanCloser(Frame frame) {
    this.frame = frame;
    frame.startMeter();
    this.connection = frame.connection();
    this.callbacks = new Callbacks(frame);
  }

  /** Whether the closed plan calls code that uses the connection. */
  public boolean callsBack() {
    return callbacks.isUsed();
  }

  /**
   * Runs a closed plan now, and returns one that reads its rows for as long as this closer is open.
   */
  public Plan.Held hold(Plan closed) {
    return new Plan.Held(keep(connection.engine().hold(closed)), closed.columns(), null);
  }

  /** A closed plan of rows from the JVM. */
  public Plan rows(List<Column> columns, List<@Nullable Object[]> rows) {
    return rows.isEmpty()
        ? new Plan.Values(columns, List.of())
        : new Plan.Held(
            keep(connection.engine().hold(columns.stream().map(Column::type).toList(), rows)),
            columns,
            null);
  }

  private Relation keep(Relation relation) {
    held.add(relation);
    return relation;
  }

  @Override
  public Expr expr(Expr original) {
    if (original instanceof Expr.Constant) {
      return original;
    }
    if (original instanceof Expr.Subquery(Plan.Project(Plan input, var outputs), _)
        && input.equals(Plan.ONE_ROW)) {
      // ORDER BY (SELECT NULL) asks for no sorting, and (SELECT NEWID()) for a value in each row.
      return expr(outputs.getFirst().value());
    }
    int before = varying;
    Expr expr = super.expr(original);
    if (variesByItself(expr)) {
      varying++;
    }
    if (varying == before && !(expr instanceof Expr.Fail)) {
      long volatileUses = connection.outcome().volatileUses();
      try {
        Object value =
            connection.transactions().withoutWrites(() -> Actions.compile(expr).evaluate(frame));
        if (connection.outcome().volatileUses() == volatileUses) {
          return new Expr.Constant(value, expr.type());
        }
      } catch (SqlException e) {
        if (e.wording().reach() == Reach.UNCATCHABLE) {
          throw e;
        }
        // The error counts only if a row reaches the expression.
      }
    }
    Expr closed = callbacks.replace(Elements.unrolled(expr));
    if (expr instanceof Expr.RoutineCall || expr instanceof Expr.SessionCall) {
      varying++;
    }
    return closed;
  }

  private boolean variesByItself(Expr expr) {
    boolean isVolatile =
        (expr instanceof Expr.Call call && call.function().isVolatile())
            || (expr instanceof Expr.SessionCall session && session.function().isVolatile())
            || (expr instanceof Expr.RoutineCall own && own.routine().hasEffects());
    if (isVolatile) {
      connection.outcome().usedVolatile();
    }
    return isVolatile
        || expr instanceof Column
        || expr instanceof Expr.Aggregate
        || expr instanceof Expr.Window
        || (expr instanceof Expr.RoutineCall call && isRunning(call.routine()));
  }

  /** A recursive call may be reached by no row, which is what ends the recursion. */
  private boolean isRunning(Routine routine) {
    return Stream.iterate(frame, Objects::nonNull, Frame::caller)
        .anyMatch(running ->
            running.module() != null
                && running.module().id() == routine.id()
                && running.module().name().equals(routine.name()));
  }

  @Override
  public Plan plan(Plan original) {
    if (root != null) {
      return close(original);
    }
    if (connection.tables().hasWaitingRows() && !isBrief(original)) {
      connection.transactions().commitWaitingRows();
    }
    Plan current = connection.views().resolve(original, frame, this);
    acts = CallOrder.acts(current);
    Plan pushed = FieldPushdown.apply(current);
    root = PartitionScans.expand(acts ? CallOrder.of(pushed) : pushed, connection.catalog());
    try {
      return close(acts ? new EarlyReading().plan(root) : root);
    } finally {
      root = null;
      computedOnce.clear();
      files = null;
    }
  }

  /** Ended transactions may wait for a plan that reads only the present rows of small tables. */
  private boolean isBrief(Plan plan) {
    return Contents.of(plan)
        .plans()
        .allMatch(node ->
            switch (node) {
              case Plan.Scan scan ->
                  scan.asOf() == null
                      && !scan.table().isPartitioned()
                      && !scan.table().isMaterializedView()
                      && connection.tables().estimateRows(scan.table()) <= MOST_BRIEF_ROWS;
              case Plan.FileScan _, Plan.Changes _, Plan.SessionScan _ -> false;
              default -> true;
            });
  }

  /** Fixes what a statement reads before any function that it calls can change it. */
  private final class EarlyReading extends Rewriter {
    @Override
    public Plan plan(Plan part) {
      return switch (part) {
        case Plan.Scan _, Plan.Locking _, Plan.FileScan _ -> PlanCloser.this.close(part);
        case Plan.Join(var kind, Plan left, Plan right, Expr condition, boolean lateral)
            when CallChain.calls(part) ->
            new Plan.Join(kind, plan(left), right, condition, lateral);
        default -> super.plan(part);
      };
    }
  }

  private Plan close(Plan original) {
    varying++;
    if (acts && CallChain.at(original) instanceof CallChain chain) {
      return rows(chain.columns(), chain.rows(frame));
    }
    if (original instanceof Plan.Shared shared) {
      return once(shared);
    }
    if (original instanceof Plan.Locking(Plan.Scan scan, boolean waits)) {
      if (!waits) {
        connection.transactions().lockAtOnce(scan.table());
      }
      connection.transactions().beforeRead(scan.table(), true);
      return plan(scan);
    }
    Plan plan = super.plan(original);
    return switch (plan) {
      case Plan.Scan scan -> {
        connection.transactions().beforeRead(scan.table(), false);
        yield connection
            .tables()
            .read(
                scan.asOf() == null
                    ? scan
                    : new Plan.Scan(
                        scan.table(), scan.values(), scan.rowId(), constant(scan.asOf())),
                () -> files().wantedOf((Plan.Scan) original));
      }
      case Plan.Changes(Table table, var columns, Expr from, Expr to, boolean gained) -> {
        if (connection.tables().changesRowsOf(table)) {
          connection.transactions().flushBeforeReading(frame);
        }
        yield connection
            .tables()
            .committed()
            .read(new Plan.Changes(table, columns, constant(from), constant(to), gained));
      }
      case Plan.UnionAll union -> PartitionScans.withoutEmpty(union);
      case Plan.FileScan scan -> files().close(scan);
      case Plan.SessionScan scan ->
          computed(
              scan.arguments(),
              scan.columns(),
              false,
              arguments -> scan.table().rows(connection, arguments));
      case Plan.RoutineScan call ->
          computed(
              call.arguments(),
              call.columns(),
              isRunning(call.routine()),
              arguments -> Invocation.rows(frame, call, arguments));
      case Plan.Numbered numbered ->
          Numbering.number(frame, numbered, hold(numbered.input()).relation());
      default -> plan;
    };
  }

  private FileScans files() {
    if (files == null) {
      files = new FileScans(frame, Objects.requireNonNull(root));
      reading.add(files);
    }
    return files;
  }

  private Plan once(Plan.Shared shared) {
    if (!computedOnce.containsKey(shared.key())) {
      Plan closed = plan(shared.input());
      if (Contents.of(Objects.requireNonNull(root))
              .plans()
              .filter(other -> other instanceof Plan.Shared twin && twin.key().equals(shared.key()))
              .count()
          < 2) {
        return closed;
      }
      try {
        computedOnce.put(shared.key(), hold(closed).relation());
      } catch (SqlException e) {
        if (!e.isAboutValue()) {
          throw e;
        }
        // The error may lie in rows that every use filters out.
        return closed;
      }
    }
    return new Plan.Held(
        Objects.requireNonNull(computedOnce.get(shared.key())), shared.columns(), null);
  }

  private Expr constant(Expr expr) {
    return new Expr.Constant(Actions.compile(expr).evaluate(frame), expr.type());
  }

  private Plan computed(
      List<Expr> arguments, List<Column> columns, boolean lazily, TableFunction.RowsBody body) {
    if (!lazily && arguments.stream().allMatch(Expr.Constant.class::isInstance)) {
      return rows(
          columns,
          body.apply(
              arguments.stream().map(argument -> ((Expr.Constant) argument).value()).toArray()));
    }
    return callbacks.table(arguments, columns, body);
  }

  @Override
  public void close() {
    held.forEach(Relation::close);
    held.clear();
    while (!reading.isEmpty()) {
      reading.remove().close();
    }
  }
}
