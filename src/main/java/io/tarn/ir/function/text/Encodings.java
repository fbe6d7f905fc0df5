package io.tarn.ir.function.text;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.text.BytesText;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.charset.UnmappableCharacterException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Bytes as text and text as bytes, by the names that PostgreSQL has for formats and character sets.
 */
public final class Encodings {
  private static final int BASE64_LINE = 76;
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(?:(\\\\)|u?(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|U(\\p{XDigit}{8})|)");
  private static final List<Integer> LATIN_PARTS = List.of(1, 2, 3, 4, 9, 10, 13, 14, 15, 16);

  /** (bytes, format). */
  public static final ScalarFunction ENCODE =
      ScalarFunction.of("encode_bytes", a -> encode((byte[]) a[0], (String) a[1]))
          .duckDb(call -> "hex".equals(Templates.constant(call, 1)) ? "lower(hex({0}))" : null);

  /** (text, format). */
  public static final ScalarFunction DECODE =
      ScalarFunction.of("decode_bytes", a -> decode((String) a[0], (String) a[1]));

  /** (text, character set). */
  public static final ScalarFunction TO_BYTES =
      ScalarFunction.of("convert_to", a -> toBytes((String) a[0], (String) a[1]))
          .duckDb(call ->
              Templates.constant(call, 1) instanceof String name && cleaned(name).equals("UTF8")
                  ? "encode({0})"
                  : null);

  /** (bytes, character set). */
  public static final ScalarFunction FROM_BYTES =
      ScalarFunction.of("convert_from", a -> fromBytes((byte[]) a[0], (String) a[1]));

  /** Puts characters in the place of escapes such as \0061. */
  public static final ScalarFunction UNESCAPE =
      ScalarFunction.of("unistr", a -> unescape((String) a[0]));

  private Encodings() {}

  private static String encode(byte[] bytes, String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> HexFormat.of().formatHex(bytes);
      case "base64" ->
          Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes)
              + (bytes.length > 0 && bytes.length % (BASE64_LINE / 4 * 3) == 0 ? "\n" : "");
      case "escape" -> escape(bytes);
      default -> throw TextError.UNKNOWN_BYTE_FORMAT.error(format);
    };
  }

  private static byte[] decode(String text, String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> BytesText.hex(text);
      case "base64" -> fromBase64(CharMatcher.anyOf(" \t\r\n").removeFrom(text));
      case "escape" -> BytesText.escaped(text);
      default -> throw TextError.UNKNOWN_BYTE_FORMAT.error(format);
    };
  }

  private static String escape(byte[] bytes) {
    StringBuilder text = new StringBuilder(bytes.length);
    for (byte each : bytes) {
      text.append(
          each <= 0
              ? String.format(Locale.ROOT, "\\%03o", each)
              : each == '\\' ? "\\\\" : String.valueOf((char) each));
    }
    return text.toString();
  }

  private static byte[] fromBase64(String digits) {
    int stray =
        CharMatcher.forPredicate(
                c -> c > 'z' || (!Character.isLetterOrDigit(c) && "+/=".indexOf(c) < 0))
            .indexIn(digits);
    if (stray >= 0) {
      throw TextError.BASE64_SYMBOL.error(Character.toString(digits.codePointAt(stray)));
    }
    if (digits.length() % 4 != 0) {
      throw TextError.BASE64_END
          .error()
          .withHint("Input data is missing padding, is truncated, or is otherwise corrupted.");
    }
    try {
      return Base64.getDecoder().decode(digits);
    } catch (IllegalArgumentException _) {
      throw TextError.BASE64_PADDING.error();
    }
  }

  private static byte[] toBytes(String text, String name) {
    Charset charset = charset(name, "destination");
    CharBuffer characters = CharBuffer.wrap(text);
    try {
      ByteBuffer bytes = charset.newEncoder().encode(characters);
      byte[] encoded = new byte[bytes.remaining()];
      bytes.get(encoded);
      return encoded;
    } catch (CharacterCodingException _) {
      byte[] lacking =
          Character.toString(text.codePointAt(characters.position()))
              .getBytes(StandardCharsets.UTF_8);
      throw TextError.UNTRANSLATABLE.error(spelled(lacking), "UTF8", cleaned(name));
    }
  }

  private static String fromBytes(byte[] bytes, String name) {
    Charset charset = charset(name, "source");
    ByteBuffer input = ByteBuffer.wrap(bytes);
    int fault = Bytes.indexOf(bytes, (byte) 0);
    try {
      String text = charset.newDecoder().decode(input).toString();
      if (fault < 0) {
        return text;
      }
    } catch (UnmappableCharacterException _) {
      throw TextError.UNTRANSLATABLE.error(spelled(bytes[input.position()]), cleaned(name), "UTF8");
    } catch (CharacterCodingException _) {
      fault = input.position();
    }
    throw TextError.ENCODED_BYTES.error(cleaned(name), spelled(bytes[fault]));
  }

  private static String spelled(byte... bytes) {
    return HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(bytes);
  }

  private static String cleaned(String name) {
    return CharMatcher.forPredicate(Character::isLetterOrDigit)
        .retainFrom(name)
        .toUpperCase(Locale.ROOT);
  }

  private static Charset charset(String name, String role) {
    String cleaned = cleaned(name);
    String family = CharMatcher.inRange('0', '9').trimTrailingFrom(cleaned);
    String number = cleaned.substring(family.length());
    String known =
        switch (family) {
          case "UTF", "UNICODE", "SQLASCII" ->
              number.equals(family.equals("UTF") ? "8" : "") ? "UTF-8" : null;
          case "LATIN" ->
              number.matches("[1-9]|10")
                  ? "ISO-8859-" + LATIN_PARTS.get(Integer.parseInt(number) - 1)
                  : null;
          case "ISO" -> number.startsWith("8859") ? "ISO-8859-" + number.substring(4) : null;
          case "WIN", "WINDOWS" ->
              number.equals("866")
                  ? "IBM866"
                  : number.matches("874|125[0-8]") ? "windows-" + number : null;
          case "KOI", "KOI8R" -> "KOI8-R";
          case "KOI8U" -> "KOI8-U";
          case "EUCJP",
              "EUCKR",
              "EUCCN",
              "EUCTW",
              "EUCJIS",
              "SJIS",
              "SHIFTJIS",
              "BIG",
              "GBK",
              "GB",
              "UHC",
              "JOHAB",
              "MULEINTERNAL" ->
              cleaned + ".";
          default -> null;
        };
    if (known == null) {
      throw TextError.ENCODING_NAME.error(role, name);
    }
    if (!Charset.isSupported(known)) {
      throw GeneralError.UNSUPPORTED.error("the encoding " + name);
    }
    return Charset.forName(known);
  }

  private static String unescape(String text) {
    String result =
        UNICODE_ESCAPE
            .matcher(text)
            .replaceAll(escape -> {
              if (escape.group(1) != null) {
                return "\\\\";
              }
              String digits =
                  Stream.of(2, 3, 4)
                      .map(escape::group)
                      .filter(Objects::nonNull)
                      .findFirst()
                      .orElseThrow(() -> TextError.UNICODE_ESCAPE.error("escape"));
              long code = Long.parseLong(digits, 16);
              if (code == 0 || code > Character.MAX_CODE_POINT) {
                throw TextError.UNICODE_CODE_POINT.error(String.format(Locale.ROOT, "%04X", code));
              }
              return Matcher.quoteReplacement(Character.toString((int) code));
            });
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(result)) {
      throw TextError.UNICODE_ESCAPE.error("surrogate pair");
    }
    return result;
  }
}
