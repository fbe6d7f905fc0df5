package io.tarn.session;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleCodes;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.result.ForwardingOutput;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.runtime.Connection;
import io.tarn.syntax.script.SqlPlus;
import io.tarn.syntax.script.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Does for a session what its SQL*Plus scripts ask, and copies its output to the file that they
 * spool.
 */
final class ScriptTerminal implements Terminal {
  private final Connection connection;
  private final SqlPlus sqlPlus;
  private @Nullable Path folder;
  private @Nullable Spool spool;

  ScriptTerminal(Connection connection, Map<String, String> variables) {
    this.connection = connection;
    this.sqlPlus = new SqlPlus(variables, this);
  }

  SqlPlus sqlPlus() {
    return sqlPlus;
  }

  /** The output for a request, whose files are in a folder; with null, it may write none. */
  Output watching(Output output, @Nullable Path scriptFolder) {
    folder = scriptFolder;
    return new Watched(output);
  }

  @Override
  public boolean runs() {
    return true;
  }

  @Override
  public void say(String line) {
    connection.results().message(line);
  }

  @Override
  public void spool(@Nullable String path, boolean appends) {
    if (folder == null) {
      throw GeneralError.UNSUPPORTED.error("SPOOL in a script that is not a file");
    }
    connection.rights().requireAdministrator("spool to a file");
    connection.commitFinished();
    close();
    spool =
        path == null ? null : new Spool(folder.resolve(path.replace('\\', '/')), appends, sqlPlus);
  }

  @Override
  public void showServerOutput(boolean shown) {
    connection.change(settings -> settings.with(Setting.SERVER_OUTPUT, shown), false);
  }

  @Override
  public void declare(String name, String type) {
    Language.of(connection.dialect()).statements().declareBindVariable(connection, name, type);
  }

  void close() {
    if (spool instanceof Spool open) {
      spool = null;
      open.close();
    }
  }

  /** Gives a row's values as the connection's models write them. */
  private Rows watched(List<Type.Field> fields, Rows rows) {
    if (spool == null && !sqlPlus.watchesColumns()) {
      return rows;
    }
    TypeRules rules = Context.outsideStatements(connection, connection.dialect()).rules();
    List<Column> columns =
        fields.stream().map(field -> Column.fresh(field.name(), field.type())).toList();
    List<Evaluation> writers =
        columns.stream().map(column -> Evaluator.compile(rules.output(column), columns)).toList();
    if (spool != null) {
      spool.heading(fields);
    }
    return rows.peeking(() -> {
      @Nullable Object[] row = rows.row(fields.size());
      List<String> texts =
          writers.stream()
              .map(writer -> Objects.toString(writer.evaluate(Bindings.NONE, row), ""))
              .toList();
      IntStream.range(0, texts.size())
          .forEach(i -> sqlPlus.saw(fields.get(i).name(), texts.get(i)));
      if (spool != null) {
        spool.row(fields, texts);
      }
    });
  }

  private void spooled(String line) {
    if (spool != null) {
      spool.line(line);
    }
  }

  private final class Watched extends ForwardingOutput {
    Watched(Output client) {
      super(client);
    }

    @Override
    public void resultSet(Heading heading, Rows rows) {
      super.resultSet(heading, watched(heading.fields(), rows));
    }

    @Override
    public void message(String text) {
      spooled(text);
      super.message(text);
    }

    @Override
    public void error(SqlException error) {
      spooled(OracleCodes.message(error));
      super.error(error);
    }
  }
}
