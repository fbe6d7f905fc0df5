package io.tarn.web.call;

import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Response;
import java.io.IOException;
import java.util.StringJoiner;
import org.apache.hc.core5.http.HttpHeaders;

/** Writes a call's events as one JSON object. Rows stream, and the rest waits behind them. */
public final class AnswerWriter implements Event.Sink {
  private static final int PIECE_LENGTH = 1 << 15;
  private static final int MOST_HELD_CHARACTERS = 1 << 22;

  private final Response response;
  private final StringBuilder text = new StringBuilder("{\"results\":[");
  private final StringJoiner messages = new StringJoiner(",", "[", "]");
  private final StringJoiner laterErrors = new StringJoiner(",", "[", "]");
  private int results;
  private boolean hasRows;
  private long errors;
  private long omitted;

  public AnswerWriter(Response response) {
    this.response = response;
    response.header(HttpHeaders.CONTENT_TYPE, Exchange.JSON);
  }

  @Override
  public void add(Event event, CharSequence json) throws IOException {
    switch (event) {
      case RESULT -> {
        text.append(results++ == 0 ? "" : ",")
            .append(json, 0, json.length() - 1)
            .append(",\"rows\":[");
        hasRows = false;
      }
      case ROW -> {
        text.append(hasRows ? "," : "").append(json);
        hasRows = true;
      }
      case END -> text.append("]}");
      case MESSAGE -> hold(messages, json);
      case ERROR -> {
        if (errors++ > 0) {
          hold(laterErrors, json);
        }
      }
      case CHANGE -> {}
    }
    if (text.length() >= PIECE_LENGTH) {
      response.write(text);
      text.setLength(0);
    }
  }

  private void hold(StringJoiner list, CharSequence json) {
    if (omitted == 0 && list.length() + json.length() <= MOST_HELD_CHARACTERS) {
      list.add(json);
    } else {
      omitted++;
    }
  }

  public void finish(Verdict verdict) throws IOException {
    text.append("],\"messages\":").append(messages);
    text.append(",\"rowsAffected\":").append(verdict.rowsAffected());
    if (omitted > 0) {
      text.append(",\"omitted\":").append(omitted);
    }
    if (verdict.inTransaction()) {
      text.append(",\"inTransaction\":true");
    }
    if (verdict.error() instanceof Failure error) {
      text.append(",\"error\":").append(ApiJson.write(error));
    }
    if (errors > 1) {
      text.append(",\"laterErrors\":").append(laterErrors);
    }
    response.write(text.append('}'));
    response.finish(verdict.status());
  }
}
