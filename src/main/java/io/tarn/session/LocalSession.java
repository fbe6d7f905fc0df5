package io.tarn.session;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.session.NamedValue;
import io.tarn.ir.session.Peer;
import io.tarn.ir.session.ProfiledText;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.session.Requests;
import io.tarn.runtime.Connection;
import io.tarn.runtime.RemoteClient;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Includes;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.script.Typing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A session on a home that this process owns. */
public final class LocalSession implements Session {
  private final Connection connection;

  private final Map<String, String> scriptVariables;
  private final ScriptTerminal terminal;

  LocalSession(Connection connection, Dialect dialect, Map<String, String> scriptVariables) {
    this.connection = connection;
    connection.client().speak(dialect);
    this.scriptVariables = scriptVariables;
    this.terminal = new ScriptTerminal(connection, scriptVariables);
  }

  @Override
  public boolean run(Source source, Path folder, boolean goOn, Output output) {
    return connection
            .batches()
            .request(
                source,
                terminal.watching(output, folder),
                () -> runBatches(source, ScriptFiles.includes(folder), goOn))
        && !connection.isCancelled();
  }

  private void runBatches(Source source, Includes includes, boolean goOn) {
    Dialect dialect = dialect();
    Script script = Script.of(dialect, source, scriptVariables, includes, terminal::sqlPlus);
    boolean stopsOnError = !goOn;
    while (!connection.isCancelled()) {
      if (dialect != dialect()) {
        dialect = dialect();
        script = Script.of(dialect, script.rest(), scriptVariables, includes, terminal::sqlPlus);
      }
      try {
        if (!(script.next().orElse(null) instanceof Batch batch)) {
          return;
        }
        stopsOnError =
            batch.onError() == Batch.OnError.UNSTATED
                ? !goOn
                : batch.onError() == Batch.OnError.EXIT;
        int earlierErrors = connection.results().errorCount();
        for (int turn = 0; turn < batch.repeat() && !connection.isCancelled(); turn++) {
          connection.results().supply(batch.data());
          connection.client().batch(dialect, batch.source());
          connection.results().supply(null);
          if (connection.results().errorCount() > earlierErrors) {
            if (script.afterError().orElse(null) instanceof Source undoing) {
              connection.client().batch(dialect, undoing);
            }
            if (stopsOnError) {
              return;
            }
          }
        }
      } catch (SqlException e) {
        connection.results().error(e);
        if (stopsOnError) {
          return;
        }
      }
    }
  }

  /**
   * Runs what a network client has sent: a script that can include no files and stops after a batch
   * with an error, or, if there are values for parameters, one batch.
   */
  public void submit(Source text, List<NamedValue> values, Output output) {
    if (values.isEmpty()) {
      connection
          .batches()
          .request(
              text,
              terminal.watching(output, null),
              () -> {
                runBatches(text, Includes.NONE, false);
                if (connection.results().errorCount() == 0) {
                  connection.poll();
                }
              });
    } else {
      connection.client().request(text, values, output);
    }
  }

  /** Makes requests, and tells what each line of the code that the user may see has taken. */
  public List<ProfiledText> profile(Runnable requests) {
    return connection.client().profile(requests);
  }

  public Inspector inspector() {
    return new Inspector(connection);
  }

  /** Goes on in another dialect. */
  public void speak(Dialect dialect) {
    connection.client().speak(dialect);
  }

  /** The number by which other sessions know this one. */
  public int id() {
    return connection.connectionId();
  }

  /** Hands the session to a client of a server. */
  public void belongTo(Peer peer) {
    connection.presence().belongTo(peer);
    connection.impersonation().logIn(peer.login());
    connection.client().takeStoredSettings();
  }

  /** Makes a database the current one; false if there is none of this name. */
  public boolean startIn(String database) {
    return connection.client().useDatabase(database);
  }

  /** What a network client asks of the connection. */
  public Requests requests() {
    return connection.client();
  }

  /** Starts to take a network client's typed calls. The present state is that of its login. */
  public RemoteCalls remoteCalls() {
    return new RemoteClient(connection);
  }

  @Override
  public Dialect dialect() {
    return connection.dialect();
  }

  @Override
  public boolean isComplete(String text) {
    return Typing.isComplete(dialect(), text);
  }

  @Override
  public List<String> completions(String text, int cursor) {
    return inspector().candidates(text, cursor).stream().map(Candidate::text).toList();
  }

  @Override
  public void cancel() {
    connection.cancel();
  }

  @Override
  public double progress() {
    return connection.engine().progress();
  }

  @Override
  public boolean inTransaction() {
    return connection.transactionDepth() > 0;
  }

  @Override
  public void close() {
    try {
      terminal.close();
    } finally {
      connection.close();
    }
  }
}
