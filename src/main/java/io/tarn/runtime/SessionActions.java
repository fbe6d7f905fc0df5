package io.tarn.runtime;

import io.tarn.ir.error.SessionError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.SessionCommand;
import io.tarn.ir.session.PreparedText;

/** Makes the statements about the connection ready to run. */
final class SessionActions {
  private SessionActions() {}

  static Action of(SessionCommand command) {
    return Action.of(Action.Kind.STEERS, frame -> perform(command, frame));
  }

  private static void committed(Deferred<Command> statement, Frame frame) {
    Blocks blocks = frame.connection().blocks();
    blocks.endAnywhere(true);
    boolean finished = false;
    try {
      Actions.prepare(statement).accept(frame);
      finished = true;
    } finally {
      blocks.endAnywhere(finished);
    }
  }

  private static void perform(SessionCommand command, Frame frame) {
    Connection connection = frame.connection();
    Blocks blocks = connection.blocks();
    boolean implicit = frame.program().policy().beginsImplicitly();
    switch (command) {
      case SessionCommand.Begin(var modes) when implicit -> blocks.beginLasting(modes);
      case SessionCommand.Begin(var modes) -> blocks.begin(modes);
      case SessionCommand.End(boolean commits, _) when implicit -> blocks.endAnywhere(commits);
      case SessionCommand.End(boolean commits, boolean chains) ->
          blocks.end(frame, commits, chains);
      case SessionCommand.Committed(Deferred<Command> statement) -> committed(statement, frame);
      case SessionCommand.Save(String name) when implicit -> blocks.saveAnywhere(name);
      case SessionCommand.Leave(String name, _) when implicit -> blocks.undoWorkTo(name);
      case SessionCommand.Save(String name) -> blocks.save(name);
      case SessionCommand.Leave(String name, boolean undoes) -> blocks.leave(name, undoes);
      case SessionCommand.Prepare(String name, PreparedText statement) ->
          connection
              .client()
              .prepare(name, frame.program().dialect(), statement.text(), statement.parameters());
      case SessionCommand.Deallocate(String name) -> connection.client().deallocate(name);
      case SessionCommand.ForgetSequences _ -> connection.sequences().forget();
      case SessionCommand.Discard(boolean onlyTemporaryTables) -> {
        if (onlyTemporaryTables) {
          connection.tables().discardScope(TemporaryTables.OUTERMOST_SCOPE);
        } else if (blocks.standsAlone()) {
          connection.forget();
        } else {
          throw SessionError.FORBIDDEN_IN_BLOCK.error("DISCARD ALL");
        }
      }
    }
  }
}
