package io.tarn.jdbc;

import com.google.common.base.Splitter;
import io.tarn.ir.Dialect;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import javax.net.SocketFactory;

/**
 * Gives a stock driver its sockets, each of which is connected to a door already. It is public only
 * so that those drivers can make one.
 */
public final class InnerSockets extends SocketFactory {
  private final Dialect dialect;
  private final Path folder;

  public InnerSockets(String route) {
    List<String> parts = Splitter.on(' ').limit(2).splitToList(route);
    this.dialect = Dialect.valueOf(parts.getFirst());
    this.folder = Path.of(parts.getLast());
  }

  static String route(Path folder, Dialect dialect) {
    return dialect.name() + " " + folder;
  }

  @Override
  public Socket createSocket() throws IOException {
    return EmbeddedHome.dial(folder, dialect);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort)
      throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort)
      throws IOException {
    return createSocket();
  }
}
