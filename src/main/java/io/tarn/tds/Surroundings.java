package io.tarn.tds;

import io.tarn.ir.schema.Database;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.session.Requests;
import io.tarn.ir.session.Setting;
import io.tarn.session.LocalSession;
import io.tarn.tds.value.CodePage;
import io.tarn.tds.value.WireTypes;

/** A session's database, collation and transaction, as its client was last told them. */
final class Surroundings {
  private static final int DATABASE_CHANGED = 5701;

  private final LocalSession session;
  private final RemoteCalls calls;
  private final ServerCursors cursors;
  private Database database;
  private WireTypes types;
  private long transactionsBegun;
  private boolean inTransaction;

  Surroundings(LocalSession session, RemoteCalls calls, boolean takesUtf8) {
    this.session = session;
    this.calls = calls;
    this.cursors = new ServerCursors(calls);
    this.database = calls.database();
    this.types = new WireTypes(CodePage.of(database.collation()), takesUtf8);
  }

  Requests requests() {
    return session.requests();
  }

  RemoteCalls calls() {
    return calls;
  }

  ServerCursors cursors() {
    return cursors;
  }

  WireTypes types() {
    return types;
  }

  /** Without a collation, some drivers fail on their first text. */
  void announce(Tokens tokens) {
    tokens.change(Tokens.Change.DATABASE, database.name(), Database.FIRST);
    tokens.changeCollation(types.announced());
    tokens.change(Tokens.Change.LANGUAGE, requests().settings().text(Setting.LANGUAGE), "");
  }

  boolean hasChanged() {
    return inTransaction != session.inTransaction()
        || !calls.database().name().equals(database.name());
  }

  /** Tells the client what has changed. */
  void update(Tokens tokens) {
    if (inTransaction != session.inTransaction()) {
      inTransaction = !inTransaction;
      transactionsBegun += inTransaction ? 1 : 0;
      Tokens.Change end =
          calls.lastTransactionUndone() ? Tokens.Change.ROLLBACK : Tokens.Change.COMMIT;
      tokens.changeTransaction(
          inTransaction ? Tokens.Change.BEGIN : end,
          (long) calls.connectionId() << Integer.SIZE | transactionsBegun);
    }
    Database before = database;
    database = calls.database();
    if (!database.name().equals(before.name())) {
      types = new WireTypes(CodePage.of(database.collation()), types.takesUtf8());
      tokens.change(Tokens.Change.DATABASE, database.name(), before.name());
      tokens.info(DATABASE_CHANGED, "Changed database context to '" + database.name() + "'.");
      tokens.changeCollation(types.announced());
    }
  }

  /** A client that asks for a reset knows what it does, and is told nothing more. */
  void reset(Tokens tokens, boolean keepsTransaction) {
    cursors.close();
    calls.reset(keepsTransaction);
    inTransaction = session.inTransaction();
    database = calls.database();
    types = new WireTypes(CodePage.of(database.collation()), types.takesUtf8());
    tokens.change(Tokens.Change.RESET, "", "");
  }
}
