package io.tarn.cli;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Door;
import io.tarn.server.Logins;
import io.tarn.server.Visit;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the sessions of {@code run} and {@code shell} in a server. {@link Telegram} has the
 * protocol.
 */
final class AttachDoor implements Door {
  private final Home home;
  private final String key;

  /** A command's own variables come before these. */
  private final Map<String, String> usualVariables;

  AttachDoor(Home home, String key, Map<String, String> usualVariables) {
    this.usualVariables = usualVariables;
    this.key = key;
    this.home = home;
  }

  @Override
  public String name() {
    return "attach";
  }

  @Override
  public void receive(Visit visit) throws IOException {
    Telegraph line = new Telegraph(visit.socket());
    String asked = line.expect(Telegram.Kind.HELLO, 1).text(0);
    String challenge = Logins.randomWord();
    line.send(
        Telegram.of(Telegram.Kind.HELLO, LiveServer.sign(key, Telegram.SERVER, asked), challenge));
    if (!LiveServer.isSigned(
        line.expect(Telegram.Kind.HELLO, 1).text(0), key, Telegram.COMMAND, challenge)) {
      visit.log("does not have the home's key");
      return;
    }
    visit.trustAsOwner();
    Telegram opening = line.receive();
    Map<String, String> variables = new LinkedHashMap<>(usualVariables);
    Lists.partition(opening.from(1), 2)
        .forEach(pair -> variables.put(pair.getFirst(), pair.getLast()));
    new Guest(
            visit, line, visit.open(_ -> home.connect(Dialect.valueOf(opening.text(0)), variables)))
        .serve();
  }

  /** One thread listens, so that a cancel is heard while the other runs a script. */
  private final class Guest implements Display {
    private static final Telegram GONE = Telegram.of(Telegram.Kind.ENDED);

    private final Visit visit;
    private final Telegraph line;
    private final Session session;
    private final BlockingQueue<Telegram> heard = new LinkedBlockingQueue<>();
    private @Nullable Printer printer;
    private boolean cannotPrint;

    Guest(Visit visit, Telegraph line, Session session) {
      this.visit = visit;
      this.line = line;
      this.session = session;
    }

    void serve() throws IOException {
      Thread.startVirtualThread(this::listen);
      try {
        for (List<String> answer = List.of(); visit.ending() == null; answer = answer(next())) {
          line.send(
              Telegram.of(Telegram.Kind.DONE, session.dialect().name(), session.inTransaction())
                  .with(answer));
        }
        line.send(
            Telegram.of(Telegram.Kind.ENDED, Objects.requireNonNull(visit.ending()).getMessage()));
      } catch (RuntimeException | Error problem) {
        var _ = visit.fault(problem);
        line.send(Telegram.of(Telegram.Kind.FAULT, Throwables.getStackTraceAsString(problem)));
      }
    }

    private void listen() {
      try {
        while (true) {
          Telegram telegram = line.receive();
          switch (telegram.kind()) {
            case CANCEL -> visit.cancel();
            case PROGRESS ->
                Thread.startVirtualThread(() -> tell(Telegram.Kind.PROGRESS, session.progress()));
            default -> heard.add(telegram);
          }
        }
      } catch (IOException _) {
        visit.end(ServerError.CLIENT_LOST);
        heard.add(GONE);
      }
    }

    private Telegram next() {
      return visit.ending() == null ? Uninterruptibles.takeUninterruptibly(heard) : GONE;
    }

    private List<String> answer(Telegram request) {
      return switch (request.kind()) {
        case RUN -> List.of(Boolean.toString(run(request)));
        case IS_COMPLETE -> List.of(Boolean.toString(session.isComplete(request.text(0))));
        case COMPLETIONS -> session.completions(request.text(0), Integer.parseInt(request.text(1)));
        case BACK_UP -> backUp(Path.of(request.text(0)));
        default -> List.of();
      };
    }

    private List<String> backUp(Path folder) {
      try {
        return Stream.concat(Stream.of("true"), home.backUp(folder).stream()).toList();
      } catch (SqlException problem) {
        return List.of("false", String.valueOf(WrongCall.of(problem).getMessage()));
      }
    }

    private boolean run(Telegram request) {
      if (printer == null || request.flag(4)) {
        printer =
            new Printer(this, Format.valueOf(request.text(5)), Dialect.valueOf(request.text(6)));
      }
      cannotPrint = false;
      visit.beginRequest();
      try {
        return session.run(
            new Source(request.text(0), request.text(1)),
            Path.of(request.text(2)),
            request.flag(3),
            printer);
      } catch (OutputFailure _) {
        return false;
      } finally {
        visit.endRequest();
      }
    }

    /** Waits until the text is out, since a script must not run on after its output has failed. */
    @Override
    public void print(byte[] bytes) {
      if (!cannotPrint) {
        tell(Telegram.Kind.PRINT, new String(bytes, StandardCharsets.ISO_8859_1));
        Telegram receipt = next();
        cannotPrint = receipt.kind() != Telegram.Kind.PRINTED || !receipt.flag(0);
      }
      if (cannotPrint) {
        throw new OutputFailure(new IOException("the attached command cannot print"));
      }
    }

    @Override
    public void say(String text) {
      tell(Telegram.Kind.SAY, text);
    }

    private void tell(Telegram.Kind kind, Object text) {
      try {
        line.send(Telegram.of(kind, text));
      } catch (IOException _) {
        visit.end(ServerError.CLIENT_LOST);
      }
    }
  }
}
