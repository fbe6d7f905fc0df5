package io.tarn.tds;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.program.Command;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import java.util.List;

/** A request of the transaction manager, by which some drivers begin and end transactions. */
final class TransactionRequest {
  private static final int BEGIN = 5;
  private static final int COMMIT = 7;
  private static final int ROLLBACK = 8;
  private static final int SAVE = 9;
  private static final int BEGINS_AGAIN = 0x01;

  /** By their numbers; the first leaves the level as it is. */
  private static final List<String> LEVELS =
      List.of(
          "", "read uncommitted", "read committed", "repeatable read", "serializable", "snapshot");

  private final MessageReader in;
  private final RemoteCalls calls;
  private final Reply reply;

  TransactionRequest(MessageReader in, RemoteCalls calls, Reply reply) {
    this.in = in;
    this.calls = calls;
    this.reply = reply;
  }

  void run() {
    switch (in.unsigned16()) {
      case BEGIN -> begin();
      case COMMIT -> end(Command.Transact.Action.COMMIT);
      case ROLLBACK -> end(Command.Transact.Action.ROLLBACK);
      case SAVE -> calls.transact(Command.Transact.Action.SAVE, name(), reply);
      default -> throw GeneralError.UNSUPPORTED.error("distributed transactions");
    }
  }

  private void begin() {
    int level = in.unsigned8();
    String name = name();
    if (level >= LEVELS.size()) {
      throw new Malformed("no isolation level has the number " + level);
    }
    if (level == 0 || calls.configure("transaction isolation level", LEVELS.get(level), reply)) {
      calls.transact(Command.Transact.Action.BEGIN, name, reply);
    }
  }

  private void end(Command.Transact.Action action) {
    String name = name();
    boolean beginsAgain = (in.unsigned8() & BEGINS_AGAIN) != 0;
    if (calls.transact(action, name, reply) && beginsAgain) {
      reply.reportChanges();
      begin();
    }
  }

  /** Unlike other names, its length counts bytes. */
  private String name() {
    return in.unicode(in.unsigned8());
  }
}
