package io.tarn.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterators;
import io.tarn.analysis.program.RemotePrograms;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ClientError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.AwaitedRows;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.result.Output;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.CallArgument;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.type.Type;
import io.tarn.tables.StatementScope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a network client's typed calls, each of which is compiled once for its arguments' types. */
public final class RemoteClient implements RemoteCalls {
  private static final int MOST_CALLS = 500;

  /** Fewer rows than this are loaded without the engine. */
  private static final int FEW_ROWS = 500;

  private final Connection connection;
  private final Dialect dialect;
  private final Cache<Shape, Site<Program, Executable>> calls =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_CALLS).build();
  private Schema firstSchema;

  private record Shape(String routine, List<CallArgument> arguments) {}

  public RemoteClient(Connection connection) {
    this.connection = connection;
    this.dialect = connection.dialect();
    this.firstSchema = connection.schema();
  }

  @Override
  public @Nullable Returned call(
      String routine, List<CallArgument> arguments, List<@Nullable Object> values, Output output) {
    @Nullable Returned[] returned = {null};
    request(
        output,
        () -> {
          Frame top =
              frame(
                  Routines.cached(
                      calls,
                      new Shape(routine, arguments),
                      () -> Routines.site(RemotePrograms.call(dialect, routine, arguments))));
          for (int i = 0; i < values.size(); i++) {
            top.set(i, values.get(i), top.typeOf(i));
          }
          connection.batches().runAtTop(top);
          returned[0] = returned(top, values.size());
        });
    return returned[0];
  }

  /** The result has no type until the routine has returned. */
  private static @Nullable Returned returned(Frame top, int count) {
    int result = top.program().result();
    if (top.typeOf(result) == Type.Simple.DYNAMIC && top.worstSeverity() > 0) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(top.variable(i));
    }
    return new Returned(top.variable(result), top.typeOf(result), values);
  }

  @Override
  public void load(List<Type> types, Iterator<@Nullable Object[]> rows, Output output) {
    request(
        output,
        () -> {
          if (!(connection.context().remove(AwaitedRows.KEY) instanceof AwaitedRows awaited)) {
            throw ClientError.ROWS_NOT_AWAITED.error();
          }
          List<Column> columns = types.stream().map(type -> Column.fresh("", type)).toList();
          List<@Nullable Object[]> first = new ArrayList<>();
          Iterators.limit(rows, FEW_ROWS).forEachRemaining(first::add);
          if (!rows.hasNext()) {
            perform(awaited.taking(new Plan.SessionScan((_, _) -> first, List.of(), columns)));
            return;
          }
          Path file = connection.engine().stage(types, Iterators.concat(first.iterator(), rows));
          try {
            List<Integer> ids = IntStream.rangeClosed(1, types.size()).boxed().toList();
            perform(awaited.taking(new Plan.DataFiles(List.of(file), columns, ids, null, null)));
          } finally {
            var _ = file.toFile().delete();
          }
        });
  }

  private void perform(Deferred<Command> command) {
    connection.batches().runAtTop(frame(Routines.site(RemotePrograms.running(dialect, command))));
  }

  @Override
  public boolean transact(Command.Transact.Action action, String name, Output output) {
    return run(RemotePrograms.transact(dialect, action, name), output);
  }

  @Override
  public boolean configure(String option, String value, Output output) {
    return run(RemotePrograms.configure(dialect, option, value), output);
  }

  @Override
  public boolean startIn(String database, Output output) {
    connection.preset(_ -> connection.settings());
    boolean entered = run(RemotePrograms.use(dialect, database), output);
    firstSchema = connection.schema();
    return entered;
  }

  private boolean run(Deferred<Program> program, Output output) {
    return request(output, () -> connection.batches().runAtTop(frame(Routines.site(program))));
  }

  private boolean request(Output output, Runnable work) {
    return connection.client().step(RemotePrograms.SOURCE, output, work);
  }

  private Frame frame(Site<Program, Executable> program) {
    try (StatementScope _ = connection.tables().beginStatement()) {
      return new Frame(connection, program.resolve(connection.frame()), null, null);
    }
  }

  @Override
  public void reset(boolean keepsTransaction) {
    if (keepsTransaction) {
      connection.forget();
    } else {
      connection.client().reset();
    }
    connection.use(firstSchema);
  }

  @Override
  public Database database() {
    return connection.database();
  }

  @Override
  public int connectionId() {
    return connection.connectionId();
  }

  @Override
  public boolean lastTransactionUndone() {
    return connection.transactions().lastWasUndone();
  }
}
