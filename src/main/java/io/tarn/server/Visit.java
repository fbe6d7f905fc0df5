package io.tarn.server;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.ir.session.Peer;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its first byte to its last. */
public final class Visit extends Stay {
  /** How long a door has to say goodbye. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** How long a request runs before, and between, looks at whether its client is still there. */
  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);

  private static final int LARGEST_WRITE = 1 << 16;

  private final Door door;
  private final Socket socket;
  private final Stopwatch loggingIn = new Stopwatch();
  private final Stopwatch unprobed = new Stopwatch();
  private final Stopwatch sending = new Stopwatch();
  private final Stopwatch leaving = new Stopwatch();
  private volatile BooleanSupplier isClientGone = () -> false;
  private volatile boolean isOwner;
  private volatile @Nullable Errand awaited;
  private @Nullable String login;
  private @Nullable PasswordVerifier masterPassword;

  Visit(Server server, Door door, Socket socket) {
    super(server);
    this.door = door;
    this.socket = socket;
    loggingIn.start();
  }

  public Socket socket() {
    return socket;
  }

  @Override
  public ServerLimits limits() {
    return isOwner ? ServerLimits.NONE : server.limits();
  }

  public Tls tls() {
    return server.tls();
  }

  /** The largest message that the client may send now. */
  public int largestMessage() {
    return hasSession() ? limits().messageBytes() : ServerLimits.LOGIN_MESSAGE_BYTES;
  }

  /** Wraps the stream to the client, so that a client that stops reading is let go in the end. */
  public OutputStream watched(OutputStream toClient) {
    return new FilterOutputStream(toClient) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          for (int done = 0; done < length; done += LARGEST_WRITE) {
            sending.start();
            out.write(bytes, offset + done, Math.min(LARGEST_WRITE, length - done));
          }
        } finally {
          sending.stop();
        }
      }
    };
  }

  /**
   * Has a long request stopped once its client has gone. The test is called on another thread, and
   * must not wait.
   */
  public void probeWith(BooleanSupplier clientIsGone) {
    isClientGone = clientIsGone;
  }

  /** Looks now whether the client has gone, or is being sent away. */
  public boolean hasLostClient() {
    return ending() != null || isClientGone.getAsBoolean();
  }

  /** Whether the home's metastore answers. */
  public boolean isHomeUsable() {
    return server.home().isUsable();
  }

  /** Starts to check that the client is this login. */
  public Claim claim(String name) {
    Runnable onFailure = () -> log("the login '" + name + "' failed");
    return masterPassword == null
        ? server.logins().claim(socket.getInetAddress(), name, this::accept, onFailure)
        : server.logins().claimWith(masterPassword, name, this::accept, onFailure);
  }

  void admitWith(PasswordVerifier password) {
    masterPassword = password;
  }

  void accept(String provedLogin) {
    login = provedLogin;
  }

  /**
   * Takes the client, which has shown that it can read the home's private files, as admin. No limit
   * holds for it.
   */
  public void trustAsOwner() {
    login = Login.ADMIN;
    isOwner = true;
  }

  /** The login that the client has proved to be. */
  public String login() {
    return Objects.requireNonNull(login, "no login has been proved");
  }

  /**
   * Opens the visit's one session, for a client that has proved its claim. Throws if the server is
   * full.
   */
  public LocalSession open(Function<Home, LocalSession> opening) {
    LocalSession opened = admit(opening, peer(login(), this));
    loggingIn.stop();
    return opened;
  }

  Peer peer(String name, Stay stay) {
    return new Peer(
        name,
        door.name(),
        (InetSocketAddress) socket.getRemoteSocketAddress(),
        (InetSocketAddress) socket.getLocalSocketAddress(),
        () -> stay.end(ServerError.KILLED));
  }

  /** The login of this name, if it may connect. */
  public @Nullable Account account(String name) {
    return server.logins().account(name);
  }

  /**
   * Marks a wait for a client that proves itself with each request, which the limit on a login's
   * time then holds for.
   */
  public void awaitLogin(boolean isWaiting) {
    if (isWaiting) {
      loggingIn.start();
    } else {
      loggingIn.stop();
    }
  }

  /** Opens a session that may outlast the visit. Throws if the server is full. */
  public Errand send(Account account, Function<Home, LocalSession> opening) {
    return server.adopt(new Errand(this, account.name(), opening));
  }

  /** Does work on an errand's session, and cancels it if this visit's client goes. */
  public <T> T attend(Errand errand, Supplier<T> work) {
    awaited = errand;
    unprobed.start();
    try {
      return work.get();
    } finally {
      synchronized (this) {
        awaited = null;
        unprobed.stop();
      }
    }
  }

  @Override
  public synchronized void beginRequest() {
    super.beginRequest();
    unprobed.start();
  }

  @Override
  public synchronized void endRequest() {
    super.endRequest();
    unprobed.stop();
  }

  @Override
  public synchronized void end(ServerError reason) {
    boolean isNew = !leaving.isRunning();
    super.end(reason);
    if (awaited instanceof Errand errand) {
      errand.cancel();
    }
    if (isNew) {
      leaving.start();
      try {
        socket.shutdownInput();
      } catch (IOException _) {
        // The socket is closed already.
      }
    }
  }

  @Override
  synchronized void enforceLimits() {
    if (leaving.exceeds(GRACE)) {
      closeSocket();
    }
    if (!leaving.isRunning()) {
      watchClient();
    }
    super.enforceLimits();
  }

  private void watchClient() {
    if (loggingIn.exceeds(limits().login())) {
      end(ServerError.LOGIN_TIMED_OUT);
    } else if (sending.exceeds(limits().send())) {
      drop("the client has stopped reading");
    } else {
      probeIfDue();
    }
  }

  private synchronized void probeIfDue() {
    if (unprobed.exceeds(PROBE_INTERVAL)) {
      unprobed.start();
      Thread.startVirtualThread(() -> {
        if (isClientGone.getAsBoolean() && unprobed.isRunning() && !leaving.isRunning()) {
          drop("the client has gone during a request");
        }
      });
    }
  }

  private void drop(String why) {
    log(why);
    end(ServerError.CLIENT_LOST);
    closeSocket();
  }

  /** The whole life of the visit's thread. */
  void run() {
    try {
      door.receive(this);
    } catch (IOException | UncheckedIOException _) {
      // The client has gone.
    } finally {
      try {
        unprobed.stop();
        leave();
      } finally {
        closeSocket();
      }
    }
  }

  void closeSocket() {
    try {
      socket.close();
    } catch (IOException _) {
      // There is nobody left to tell.
    }
  }

  @Override
  public String toString() {
    return door.name() + " " + socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
  }
}
