package io.tarn.web.call;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tarn.ir.result.CsvCells;
import io.tarn.web.http.Refusal;
import io.tarn.web.http.Response;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * Writes one of a call's result sets as CSV, in which no text can pass for a spreadsheet's formula.
 */
public final class CsvDownload implements Event.Sink {
  private static final int PIECE_LENGTH = 1 << 15;
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*+[=+\\-@＝＋－＠]");
  private static final Pattern NUMBER = Pattern.compile("-\\d++(?:\\.\\d++)?(?:e[-+]?\\d++)?");
  private static final JsonFactory ROWS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  private final Response response;
  private final long wanted;

  /** Without the byte-order mark, Excel does not read it as UTF-8. */
  private final StringBuilder text = new StringBuilder("\uFEFF");

  private long results;

  /** Result sets count from 1. */
  public CsvDownload(Response response, long wanted) {
    this.response = response;
    this.wanted = wanted;
  }

  @Override
  public void add(Event event, CharSequence json) throws IOException {
    if (event == Event.RESULT && ++results == wanted) {
      response.header(HttpHeaders.CONTENT_TYPE, "text/csv; charset=utf-8");
      response.header("Content-Disposition", "attachment; filename=\"result-" + wanted + ".csv\"");
      addLine(json.toString());
    } else if (event == Event.ROW && results == wanted) {
      addLine(json.toString());
    }
  }

  /** Takes the first array of the JSON, which in a heading is that of the names. */
  private void addLine(String json) throws IOException {
    try (JsonParser parser = ROWS.createParser(json)) {
      while (parser.nextToken() != JsonToken.START_ARRAY) {}
      for (int column = 0; parser.nextToken() != JsonToken.END_ARRAY; column++) {
        CsvCells.append(column, cell(parser, json), text);
      }
    }
    text.append("\r\n");
    if (text.length() >= PIECE_LENGTH) {
      response.write(text);
      text.setLength(0);
    }
  }

  private static @Nullable String cell(JsonParser parser, String json) throws IOException {
    if (parser.currentToken().isStructStart()) {
      int start = (int) parser.currentTokenLocation().getCharOffset();
      return json.substring(start, (int) parser.skipChildren().currentLocation().getCharOffset());
    }
    String value = parser.getText();
    return parser.currentToken() == JsonToken.VALUE_NULL
        ? null
        : FORMULA.matcher(value).lookingAt() && !NUMBER.matcher(value).matches()
            ? "'" + value
            : value;
  }

  public void finish() throws IOException {
    if (wanted < 1 || results < wanted) {
      throw Refusal.notFound("The call gave " + results + " result sets, which count from 1.");
    }
    response.write(text);
    response.finish(HttpStatus.SC_OK);
  }
}
