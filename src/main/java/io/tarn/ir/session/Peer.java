package io.tarn.ir.session;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.schema.Login;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Who is at the other end of a connection.
 *
 * @param door the protocol by which it came
 * @param address null for the process that owns the home
 * @param reached the server's end of the connection
 * @param disconnect ends the connection, from any thread
 */
public record Peer(
    String login,
    String door,
    @Nullable InetSocketAddress address,
    @Nullable InetSocketAddress reached,
    Runnable disconnect) {
  public static final Peer OWNER =
      new Peer(
          Login.ADMIN,
          "local",
          null,
          null,
          () -> {
            throw GeneralError.UNSUPPORTED.error(
                "ending a session that does not belong to a server");
          });
}
