package io.tarn.tds;

import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;

/** One sequence of requests and replies. A connection has one, or with MARS several. */
interface Line {
  MessageReader reader();

  MessageWriter writer();

  /** Starts to look out for an attention, once the request has been read. */
  void watch();

  /** Whether the client has sent an attention, or has left, since the watch began. */
  boolean isInterrupted();

  /** Stops looking out, once the reply has been sent. */
  void rest();
}
