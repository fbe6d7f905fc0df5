package io.tarn.runtime;

import io.tarn.analysis.Language;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Program;
import io.tarn.ir.result.Output;
import io.tarn.lake.remote.Requests;
import io.tarn.tables.StatementScope;
import io.tarn.tables.Transaction;

/**
 * Runs a connection's requests and their batches, and sends the errors that end them to the client.
 */
public final class Batches {
  private final Connection connection;
  private final Transaction tables;
  private final Transactions transactions;
  private final Results results;
  private final SharedVariables shared;

  Batches(Connection connection) {
    this.connection = connection;
    this.tables = connection.tables();
    this.transactions = connection.transactions();
    this.results = connection.results();
    this.shared = connection.shared();
  }

  /**
   * Runs a request, whose batches are committed in groups as its statements are, and returns
   * whether it had no unhandled error.
   */
  public boolean request(Source text, Output output, Runnable batches) {
    connection.cancellation().forget();
    connection.presence().begin(text.text());
    results.start(output);
    try {
      tables.refresh();
      connection.selection().beginRequest();
      batches.run();
    } catch (SqlException e) {
      results.error(e.at(text.at(0)));
    } finally {
      try {
        transactions.endRequest();
      } catch (SqlException e) {
        connection.blocks().abandon();
        results.error(e.at(text.at(0)));
      } finally {
        connection.presence().end(connection.client().status());
      }
    }
    return results.errorCount() == 0;
  }

  /** Runs one batch of a request, whole. */
  void run(Dialect dialect, Source batch) {
    reporting(batch, () -> runBatch(dialect, batch));
  }

  /** Does some work for a batch, and sends an error that ends it to the client. */
  void reporting(Source batch, Runnable work) {
    connection.cancellation().listen(true);
    try {
      Requests.polling(connection::poll, work);
    } catch (SqlException e) {
      connection.outcome().failed(e);
      results.error(e.at(batch.at(0)));
    } catch (RequestEnded _) {
      // Its error has been reported.
    } catch (StackOverflowError _) {
      results.error(
          GeneralError.LIMIT_EXCEEDED.error("nesting", "the size of the stack").at(batch.at(0)));
    } finally {
      connection.cancellation().listen(false);
      connection.enter(shared.script());
    }
    if (transactions.isDoomed()) {
      transactions.rollback();
      results.error(RoutineError.DOOMED_AT_END.error().at(batch.at(0)));
    }
  }

  private void runBatch(Dialect dialect, Source batch) {
    Declarations declarations = shared.ofScript();
    int kept = declarations.trim();
    long version = declarations.version();
    Program program;
    try (StatementScope _ = tables.beginStatement()) {
      program = Programs.batch(dialect, batch, declarations).bind(connection.frame()).value();
    } catch (SqlException e) {
      declarations.forgetFrom(kept);
      throw e;
    }
    Frame top = new Frame(connection, new Executable(program), null, null);
    boolean keeps = Language.of(dialect).has(Language.Trait.CONNECTION_VARIABLES);
    if (keeps) {
      shared.continueIn(top, kept);
      if (declarations.version() != version) {
        connection.invalidate();
      }
      connection.enter(top);
      Interpreter.run(top);
    } else {
      runAtTop(top);
    }
  }

  void runAtTop(Frame top) {
    connection.enter(top);
    try {
      Interpreter.run(top);
    } finally {
      top.release();
    }
  }
}
