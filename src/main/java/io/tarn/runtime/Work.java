package io.tarn.runtime;

import io.tarn.tables.Transaction;

/** A transaction, with all that a connection keeps about it. */
record Work(Transaction tables, Transactions transactions, Blocks blocks, CommitWork commitWork) {
  /** Runs a frame in a transaction of its own, while the present one waits. */
  static void autonomously(Frame callee) {
    Connection connection = callee.connection();
    connection.commitFinished();
    Work outer =
        new Work(
            connection.tables(),
            connection.transactions(),
            connection.blocks(),
            connection.commitWork());
    Transaction branch = outer.tables().branch();
    CommitWork commitWork = new CommitWork(connection);
    Transactions transactions = new Transactions(branch, connection::settings, commitWork);
    connection.takeUp(
        new Work(branch, transactions, new Blocks(connection, transactions), commitWork));
    try {
      transactions.toItsEnd(() -> Interpreter.run(callee));
    } finally {
      connection.takeUp(outer);
    }
  }
}
