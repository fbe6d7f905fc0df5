package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.result.Output;
import io.tarn.server.Logins;
import io.tarn.session.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session that runs in the home's server. {@link Telegram} has the protocol. */
final class AttachedSession implements Session {
  private static final int GREETING_MILLIS = 30_000;

  private final Socket socket;
  private final Telegraph line;
  private final Display display;
  private @Nullable Output lastOutput;
  private @Nullable OutputFailure failure;
  private volatile Dialect dialect;
  private volatile boolean inTransaction;
  private volatile double progress = -1;
  private volatile boolean awaitsProgress;

  AttachedSession(
      LiveServer server, Display display, Dialect dialect, Map<String, String> variables) {
    this.display = display;
    this.dialect = dialect;
    try {
      socket = greet(server);
      line = new Telegraph(socket);
    } catch (IOException problem) {
      throw lost(problem);
    }
    var _ =
        ask(
            Telegram.of(Telegram.Kind.OPEN, dialect.name())
                .with(
                    variables.entrySet().stream()
                        .flatMap(each -> Stream.of(each.getKey(), each.getValue()))
                        .toList()));
  }

  /** Whether the server is there, and has the key. */
  static boolean canReach(LiveServer server) {
    try (Socket _ = greet(server)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static Socket greet(LiveServer server) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(GREETING_MILLIS);
      Telegraph line = new Telegraph(socket);
      String challenge = Logins.randomWord();
      line.send(Telegram.of(Telegram.Kind.HELLO, challenge));
      Telegram answer = line.expect(Telegram.Kind.HELLO, 2);
      if (!LiveServer.isSigned(answer.text(0), server.key(), Telegram.SERVER, challenge)) {
        throw new ProtocolException("another program has its port");
      }
      line.send(
          Telegram.of(
              Telegram.Kind.HELLO,
              LiveServer.sign(server.key(), Telegram.COMMAND, answer.text(1))));
      socket.setSoTimeout(0);
      return socket;
    } catch (IOException problem) {
      socket.close();
      throw problem;
    }
  }

  /** The output must be a {@link Printer}, whose twin in the server does the formatting. */
  @Override
  public boolean run(Source script, Path folder, boolean goOn, Output output) {
    Printer printer = (Printer) output;
    boolean isNew = !output.equals(lastOutput);
    lastOutput = output;
    failure = null;
    progress = -1;
    List<String> answer =
        ask(
            Telegram.of(
                Telegram.Kind.RUN,
                script.name(),
                script.text(),
                folder.toAbsolutePath(),
                goOn,
                isNew,
                printer.format().name(),
                printer.dialect().name()));
    if (failure != null) {
      throw failure;
    }
    return Boolean.parseBoolean(answer.getFirst());
  }

  List<String> backUp(Path folder) {
    List<String> answer = ask(Telegram.of(Telegram.Kind.BACK_UP, folder.toAbsolutePath()));
    if (!Boolean.parseBoolean(answer.getFirst())) {
      throw new WrongCall(answer.getLast());
    }
    return answer.subList(1, answer.size());
  }

  private List<String> ask(Telegram request) {
    try {
      line.send(request);
      Telegram told = line.receive();
      for (; told.kind() != Telegram.Kind.DONE; told = line.receive()) {
        heed(told);
      }
      dialect = Dialect.valueOf(told.text(0));
      inTransaction = told.flag(1);
      return told.from(2);
    } catch (IOException problem) {
      throw lost(problem);
    }
  }

  private void heed(Telegram told) throws IOException {
    switch (told.kind()) {
      case SAY -> display.say(told.text(0));
      case PRINT -> line.send(Telegram.of(Telegram.Kind.PRINTED, print(told.text(0))));
      case PROGRESS -> {
        progress = Double.parseDouble(told.text(0));
        awaitsProgress = false;
      }
      case FAULT -> throw new IllegalStateException("in the server: " + told.text(0));
      case ENDED -> throw new IOException(told.text(0));
      default -> throw new ProtocolException("unexpected " + told.kind());
    }
  }

  private boolean print(String text) {
    try {
      display.print(text.getBytes(StandardCharsets.ISO_8859_1));
      return true;
    } catch (OutputFailure problem) {
      failure = problem;
      return false;
    }
  }

  private static ServerLost lost(IOException problem) {
    return new ServerLost(
        Objects.requireNonNullElse(problem.getMessage(), "it closed the connection"));
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public boolean isComplete(String text) {
    return Boolean.parseBoolean(ask(Telegram.of(Telegram.Kind.IS_COMPLETE, text)).getFirst());
  }

  @Override
  public List<String> completions(String text, int cursor) {
    return ask(Telegram.of(Telegram.Kind.COMPLETIONS, text, cursor));
  }

  @Override
  public void cancel() {
    signal(Telegram.Kind.CANCEL);
  }

  /** Gives the answer to the call before. */
  @Override
  public double progress() {
    if (!awaitsProgress) {
      awaitsProgress = true;
      signal(Telegram.Kind.PROGRESS);
    }
    return progress;
  }

  private void signal(Telegram.Kind kind) {
    try {
      line.send(Telegram.of(kind));
    } catch (IOException _) {
      // The thread that waits for the request's end reports this.
    }
  }

  @Override
  public boolean inTransaction() {
    return inTransaction;
  }

  /** The server closes its end once it has rolled back. */
  @Override
  public void close() {
    try (socket) {
      socket.shutdownOutput();
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (IOException _) {
      // The server has ended the session already.
    }
  }
}
