package io.tarn.tds.wire;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The two directions of a connection, in the clear or inside TLS. The input supports marks. */
public record Channel(InputStream in, OutputStream out, boolean isEncrypted) {
  private static final int TLS_HANDSHAKE = 0x16;

  public static Channel plain(InputStream in, OutputStream out) {
    return new Channel(
        new BufferedInputStream(in, Packets.LARGEST),
        new BufferedOutputStream(out, MessageWriter.BURST),
        false);
  }

  /** Waits for the next byte, and leaves it unread; -1 if the client has left. */
  public int peek() throws IOException {
    in.mark(1);
    int next = in.read();
    in.reset();
    return next;
  }

  /** Whether the client speaks TDS 8, in which TLS comes before anything else. */
  public boolean opensWithTls() throws IOException {
    return peek() == TLS_HANDSHAKE;
  }

  /** Shakes hands as TDS 8 does. */
  public Channel encryptedStrictly(SSLContext context, Socket socket) throws IOException {
    TlsCarrier carrier = new TlsCarrier(socket, this, false);
    SSLSocket tls = over(carrier, context);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {"tds/8.0"});
    tls.setSSLParameters(parameters);
    return shakeHands(tls, carrier);
  }

  /**
   * Shakes hands inside PRELOGIN packets, as TDS 7 does. No driver can do that with TLS 1.3.
   *
   * <p>TLS reads only the records that it is asked for, so a client that encrypts its login alone
   * can go on with this channel afterwards.
   */
  public Channel encryptedInPackets(SSLContext context, Socket socket) throws IOException {
    TlsCarrier carrier = new TlsCarrier(socket, this, true);
    SSLSocket tls = over(carrier, context);
    tls.setEnabledProtocols(new String[] {"TLSv1.2"});
    return shakeHands(tls, carrier);
  }

  private static SSLSocket over(TlsCarrier carrier, SSLContext context) throws IOException {
    return (SSLSocket) context.getSocketFactory().createSocket(carrier, null, false);
  }

  private Channel shakeHands(SSLSocket tls, TlsCarrier carrier) throws IOException {
    tls.startHandshake();
    carrier.endHandshake();
    OutputStream clear = out;
    OutputStream records =
        new FilterOutputStream(tls.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int start, int length) throws IOException {
            out.write(bytes, start, length);
          }

          @Override
          public void flush() throws IOException {
            clear.flush();
          }
        };
    return new Channel(
        new BufferedInputStream(tls.getInputStream(), Packets.LARGEST), records, true);
  }
}
