package io.tarn.tds;

import io.tarn.server.Door;
import io.tarn.server.Visit;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.Withdrawn;
import java.io.IOException;

/**
 * Lets SQL Server's clients in.
 *
 * <pre>
 * TDS 7.4                           TDS 8
 *                                   TLS handshake
 * PRELOGIN, and its reply           PRELOGIN, and its reply
 * TLS handshake, inside packets
 * LOGIN7, and its reply             LOGIN7, and its reply
 * requests, each with one reply     requests, each with one reply
 * </pre>
 *
 * @param takesClearLogins whether a client that cannot encrypt may send its password anyway
 */
public record TdsDoor(boolean takesClearLogins) implements Door {
  public static final int USUAL_PORT = 1433;

  public TdsDoor() {
    this(false);
  }

  @Override
  public String name() {
    return "TDS";
  }

  @Override
  public void receive(Visit visit) throws IOException {
    try {
      if (new Admission(visit, takesClearLogins).admit() instanceof Conversation conversation) {
        conversation.run();
      }
    } catch (Malformed e) {
      visit.log("broke the protocol: " + e.getMessage());
    } catch (Withdrawn _) {
      // The client gave up its login.
    }
  }
}
