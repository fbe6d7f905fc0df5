package io.tarn.tds.wire;

/** The client broke the protocol, so its connection cannot go on. */
@SuppressWarnings("serial")
public final class Malformed extends RuntimeException {
  public Malformed(String cause) {
    super(cause, null, false, false);
  }
}
