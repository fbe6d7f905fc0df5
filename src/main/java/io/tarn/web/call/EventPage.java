package io.tarn.web.call;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The events of a call from a cursor on, for a client that follows it as it runs. */
public final class EventPage {
  private static final int PAGE_LENGTH = 1 << 20;

  private final long mostRows;
  private final StringJoiner events = new StringJoiner(",", "[", "]");

  /** Those of the present result set that have come so far. */
  private long rows;

  private EventPage(long mostRows, long rows) {
    this.mostRows = mostRows;
    this.rows = rows;
  }

  /**
   * The page as JSON. It has no cursor for the next once the call has ended and all has been given.
   *
   * @param mostRows of each result set; any more are passed over
   */
  public static String of(KeptCall call, @Nullable String cursor, long mostRows, Duration wait)
      throws IOException {
    List<@Nullable Long> place =
        Splitter.on('.')
            .splitToStream(Objects.requireNonNullElse(cursor, "0.0"))
            .<@Nullable Long>map(Longs::tryParse)
            .toList();
    if (place.size() != 2
        || !(place.getFirst() instanceof Long offset)
        || !(place.getLast() instanceof Long rows)
        || offset < 0) {
      throw Refusal.badRequest("The cursor must be the member \"next\" of an earlier page.");
    }
    call.awaitEvents(offset, wait);
    boolean hadEnded = call.hasEnded();
    EventPage page = new EventPage(mostRows, rows);
    long next = call.read(offset, page::take);
    boolean isLast = hadEnded && next >= call.length();
    return "{\"events\":"
        + page.events
        + (isLast ? "" : ",\"next\":\"" + next + "." + page.rows + "\"")
        + ",\"call\":"
        + ApiJson.write(call.summary())
        + "}";
  }

  private boolean take(Event event, String json) {
    if (event != Event.ROW) {
      rows = event == Event.RESULT ? 0 : rows;
      events.add("{\"" + event.member() + "\":" + json + "}");
    } else if (rows++ < mostRows) {
      events.add(json);
    }
    return events.length() < PAGE_LENGTH;
  }
}
