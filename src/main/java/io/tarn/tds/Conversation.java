package io.tarn.tds;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Visit;
import io.tarn.tds.wire.Channel;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageKind;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import io.tarn.tds.wire.Withdrawn;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers the requests of a client that has logged in.
 *
 * <p>An attention cancels the running request, whose reply then ends as usual. It is acknowledged
 * in a message of its own, as is one that comes too late.
 */
final class Conversation {
  private final Visit visit;
  private final Surroundings surroundings;
  private final Channel channel;
  private final int packetSize;
  private final boolean multiplexes;

  Conversation(
      Visit visit,
      Surroundings surroundings,
      Channel channel,
      int packetSize,
      boolean multiplexes) {
    this.multiplexes = multiplexes;
    this.visit = visit;
    this.surroundings = surroundings;
    this.channel = channel;
    this.packetSize = packetSize;
  }

  void run() {
    if (multiplexes) {
      try (Multiplexer lines = new Multiplexer(visit, channel, this::writer)) {
        lines.start();
        answerAll(lines::next);
      }
    } else {
      try (SingleLine only = new SingleLine(visit, channel, writer(channel.out()))) {
        answerAll(() -> only);
      }
    }
  }

  private MessageWriter writer(OutputStream sink) {
    return new MessageWriter(
        sink, MessageKind.REPLY, packetSize, surroundings.calls().connectionId());
  }

  private void answerAll(Supplier<@Nullable Line> lines) {
    try (ServerCursors _ = surroundings.cursors()) {
      while (lines.get() instanceof Line line && answer(line)) {
        line.rest();
      }
    }
  }

  /** Answers one message, and returns whether the connection goes on. */
  private boolean answer(Line line) {
    Reply reply = new Reply(visit, surroundings, line.writer(), line::isInterrupted);
    try {
      MessageKind kind = line.reader().next(visit.largestMessage());
      if (visit.ending() instanceof SqlException reason) {
        reply.tokens().fail(reason);
        return false;
      }
      if (kind == MessageKind.ATTENTION) {
        reply.tokens().end(Tokens.ATTENTION);
      } else if (kind != null) {
        serve(kind, line, reply);
      }
      return kind != null;
    } catch (Withdrawn withdrawn) {
      reply.tokens().end(withdrawn.byAttention() ? Tokens.ATTENTION : Tokens.FAILED);
      return true;
    } catch (Malformed problem) {
      reply
          .tokens()
          .fail(ServerError.PROTOCOL_VIOLATION.error(String.valueOf(problem.getMessage())));
      throw problem;
    } catch (UncheckedIOException lost) {
      throw lost;
    } catch (RuntimeException | Error problem) {
      reply.tokens().fail(visit.fault(problem));
      return false;
    }
  }

  private void serve(MessageKind kind, Line line, Reply reply) {
    MessageReader in = line.reader();
    visit.beginRequest();
    try {
      if (in.asksForReset()) {
        surroundings.reset(reply.tokens(), in.keepsTransaction());
      }
      perform(kind, line, reply);
    } catch (SqlException unreadable) {
      reply.error(unreadable);
    } finally {
      visit.endRequest();
    }
    in.skipRest();
    reply.finish();
  }

  private void perform(MessageKind kind, Line line, Reply reply) {
    MessageReader in = line.reader();
    switch (kind) {
      case BATCH -> {
        byte[] text = afterHeaders(in).rest();
        line.watch();
        surroundings.requests().request(MessageReader.unicode(text, 0, text.length), reply);
      }
      case CALLS -> {
        List<RemoteCall> calls = RemoteCall.readAll(afterHeaders(in), surroundings.types());
        line.watch();
        for (int i = 0; i < calls.size() && !line.isInterrupted(); i++) {
          calls.get(i).run(surroundings, reply);
        }
      }
      case BULK_ROWS -> {
        BulkRows rows = new BulkRows(in, surroundings.types(), line::watch);
        surroundings.calls().load(rows.types(), rows, reply);
      }
      case TRANSACTION ->
          new TransactionRequest(afterHeaders(in), surroundings.calls(), reply).run();
      case REPLY, ATTENTION, LOGIN, PRELOGIN ->
          throw new Malformed(kind + " came in the place of a request");
    }
  }

  /**
   * The headers name the transaction and trace the request. A connection has only one transaction.
   */
  private static MessageReader afterHeaders(MessageReader in) {
    in.skip(in.int32() - Integer.BYTES);
    return in;
  }
}
