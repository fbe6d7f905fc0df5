package io.tarn.lake.copy;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.CopyError;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.result.Rows;
import io.tarn.ir.text.BinaryOutput;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TextOutput;
import io.tarn.ir.text.ValueWriter;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows in any of COPY's forms, with one write to the stream for each. */
public final class CopyWriter {
  private static final String CONTROLS = "\b\f\n\r\t\013";
  private static final String ESCAPED = "bfnrtv";
  private static final CharMatcher IN_NUMBERS =
      CharMatcher.anyOf("0123456789-.: ").or(CharMatcher.inRange('A', 'z'));

  private final CopyFormat format;
  private final List<Type.Field> columns;
  private final ZoneId zone;

  /** The characters that need quotes or escapes. */
  private final String special;

  private final ByteBuilder out = new ByteBuilder();
  private final @Nullable CharsetEncoder encoder;

  public CopyWriter(CopyFormat format, List<Type.Field> columns, ZoneId zone) {
    this.format = format;
    this.columns = columns;
    this.zone = zone;
    this.special =
        format.delimiter() + (isCsv() ? format.quote() + "\r\n" : format.escape() + CONTROLS);
    Charset charset = Charset.forName(format.charset());
    this.encoder =
        charset.equals(StandardCharsets.UTF_8) || format.kind() == CopyFormat.Kind.BINARY
            ? null
            : charset.newEncoder();
  }

  private boolean isCsv() {
    return format.kind() == CopyFormat.Kind.CSV;
  }

  /** Returns how many rows there were. */
  public long write(Rows rows, OutputStream stream) throws IOException {
    return format.kind() == CopyFormat.Kind.BINARY ? binary(rows, stream) : text(rows, stream);
  }

  private long binary(Rows rows, OutputStream stream) throws IOException {
    ValueWriter[] writers =
        columns.stream()
            .map(column -> BinaryOutput.of(column.type(), zone))
            .toArray(ValueWriter[]::new);
    out.bytes(BinaryRows.SIGNATURE);
    out.int64(0);
    long count = 0;
    for (; rows.next(); count++) {
      out.int16(writers.length);
      for (int i = 0; i < writers.length; i++) {
        writers[i].writeField(rows.get(i), out);
      }
      out.drainTo(stream);
    }
    out.int16(BinaryRows.TRAILER);
    out.drainTo(stream);
    return count;
  }

  private long text(Rows rows, OutputStream stream) throws IOException {
    if (format.header() != CopyFormat.Header.NONE) {
      out.text(
          columns.stream()
              .map(column -> spelled(column.name(), false))
              .collect(Collectors.joining(format.delimiter())));
      endLine(stream);
    }
    ValueWriter[] writers =
        IntStream.range(0, columns.size()).mapToObj(this::writer).toArray(ValueWriter[]::new);
    byte[] delimiter = format.delimiter().getBytes(StandardCharsets.UTF_8);
    byte[] nullText = format.nullText().getBytes(StandardCharsets.UTF_8);
    long count = 0;
    for (; rows.next(); count++) {
      for (int i = 0; i < writers.length; i++) {
        out.bytes(delimiter, 0, i == 0 ? 0 : delimiter.length);
        if (rows.get(i) instanceof Object value) {
          writers[i].write(value, out);
        } else {
          out.bytes(nullText);
        }
      }
      endLine(stream);
    }
    return count;
  }

  /** With the usual options, no number or date needs quotes or escapes. */
  private ValueWriter writer(int place) {
    Type type = columns.get(place).type();
    boolean forced = format.forced().quoted().contains(place);
    boolean plain =
        type instanceof Type.Int
            || type instanceof Type.Decimal
            || type instanceof Type.Timestamp
            || type == Type.Simple.DATE;
    return plain
            && !forced
            && CharMatcher.is('\\')
                .or(IN_NUMBERS.negate())
                .matchesAllOf(
                    format.delimiter()
                        + format.quote()
                        + format.escape()
                        + (isCsv() ? format.nullText() : ""))
        ? TextOutput.of(type, zone)
        : (value, line) -> line.text(spelled(PostgresText.write(value, type, zone), forced));
  }

  private String spelled(String text, boolean forced) {
    boolean isSpecial = false;
    for (int i = 0; i < special.length(); i++) {
      isSpecial |= text.indexOf(special.charAt(i)) >= 0;
    }
    if (isCsv()) {
      return forced
              || isSpecial
              || text.equals(format.nullText())
              || (columns.size() == 1 && text.equals("\\."))
          ? quoted(text)
          : text;
    }
    return isSpecial && !format.escape().isEmpty() ? escaped(text) : text;
  }

  private String quoted(String text) {
    String inner =
        format.escape().equals(format.quote())
            ? text
            : text.replace(format.escape(), format.escape().repeat(2));
    return format.quote()
        + inner.replace(format.quote(), format.escape() + format.quote())
        + format.quote();
  }

  private String escaped(String text) {
    StringBuilder spelled = new StringBuilder(text.length() + 8);
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      int control = CONTROLS.indexOf(each);
      spelled
          .append(special.indexOf(each) >= 0 ? format.escape() : "")
          .append(control < 0 ? each : ESCAPED.charAt(control));
    }
    return spelled.toString();
  }

  private void endLine(OutputStream stream) throws IOException {
    out.text(format.newline().isEmpty() ? "\n" : format.newline());
    if (encoder != null) {
      try {
        ByteBuffer encoded =
            encoder.encode(StandardCharsets.UTF_8.decode(ByteBuffer.wrap(out.toArray())));
        out.truncate(0);
        out.bytes(encoded.array(), encoded.arrayOffset(), encoded.limit());
      } catch (CharacterCodingException _) {
        throw CopyError.UNTRANSLATABLE_COPY.error(format.charset());
      }
    }
    out.drainTo(stream);
  }
}
