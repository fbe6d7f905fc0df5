package io.tarn.server;

import java.io.IOException;

/** A protocol. */
public interface Door {
  /** How logs and the list of sessions name it. */
  String name();

  /**
   * Talks with one client, on a thread of its own, until either side is done. The server then
   * closes the session and the socket.
   *
   * <p>When the server wants a visit to end, its request is cancelled and its input comes to an
   * end. A door should then tell the client the {@linkplain Visit#ending reason}.
   */
  void receive(Visit visit) throws IOException;
}
