package io.tarn.ir.function.text;

import com.google.common.primitives.Bytes;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.ScalarFunction;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;

/** PostgreSQL's functions of bytea. */
public final class ByteStrings {
  public static final ScalarFunction LENGTH =
      ScalarFunction.of("byte_length", a -> (long) bytes(a, 0).length)
          .duckDb("CAST(octet_length({0}) AS INTEGER)");

  /** Text with a character for each byte. */
  public static final ScalarFunction AS_CHARACTERS =
      ScalarFunction.of(
          "bytes_as_characters", a -> new String(bytes(a, 0), StandardCharsets.ISO_8859_1));

  /** (bytes, sought): from 1, or 0. */
  public static final ScalarFunction POSITION =
      ScalarFunction.of("byte_position", a -> Bytes.indexOf(bytes(a, 0), bytes(a, 1)) + 1L);

  /** (bytes, start), and perhaps a length. */
  public static final ScalarFunction SUBSTRING =
      ScalarFunction.of(
          "byte_substring",
          a ->
              slice(
                  bytes(a, 0),
                  (Long) a[1] - 1,
                  a.length > 2 ? CodePoints.end((Long) a[1], (Long) a[2]) : Integer.MAX_VALUE));

  /** (bytes, insertion, start), and the length to replace if it is not the insertion's. */
  public static final ScalarFunction OVERLAY =
      ScalarFunction.of(
          "byte_overlay",
          a -> {
            long resume =
                CodePoints.resumption((Long) a[2], a.length > 3 ? (Long) a[3] : bytes(a, 1).length);
            return Bytes.concat(
                slice(bytes(a, 0), 0, (Long) a[2] - 1),
                bytes(a, 1),
                slice(bytes(a, 0), resume, Integer.MAX_VALUE));
          });

  /** (bytes, those to remove). */
  public static final ScalarFunction TRIM = trim("byte_trim", true, true);

  public static final ScalarFunction TRIM_START = trim("byte_ltrim", true, false);
  public static final ScalarFunction TRIM_END = trim("byte_rtrim", false, true);

  public static final ScalarFunction GET_BYTE =
      ScalarFunction.of("get_byte", a -> Byte.toUnsignedLong(bytes(a, 0)[index(a, 1)]));

  /** Bits count from the least significant of the first byte. */
  public static final ScalarFunction GET_BIT =
      ScalarFunction.of("get_bit", a -> (bytes(a, 0)[index(a, Byte.SIZE)] >> bit(a)) & 1L);

  public static final ScalarFunction SET_BYTE =
      ScalarFunction.of("set_byte", a -> with(bytes(a, 0), index(a, 1), (Long) a[2]));

  public static final ScalarFunction SET_BIT =
      ScalarFunction.of(
          "set_bit",
          a -> {
            int index = index(a, Byte.SIZE);
            long value = (Long) a[2];
            if (value != 0 && value != 1) {
              throw TextError.BIT_VALUE.error();
            }
            return with(
                bytes(a, 0), index, (bytes(a, 0)[index] & ~(1 << bit(a))) | (value << bit(a)));
          });

  public static final ScalarFunction BIT_COUNT =
      ScalarFunction.of("byte_bit_count", a -> (long) BitSet.valueOf(bytes(a, 0)).cardinality());

  /** (bytes, the JDK's name of an algorithm). */
  public static final ScalarFunction DIGEST =
      ScalarFunction.of("named_digest", a -> digest(bytes(a, 0), (String) a[1]));

  /** Takes text or bytes, and gives hexadecimal digits. */
  public static final ScalarFunction MD5 =
      ScalarFunction.of(
              "md5_text",
              a ->
                  HexFormat.of()
                      .formatHex(
                          digest(
                              a[0] instanceof String text
                                  ? text.getBytes(StandardCharsets.UTF_8)
                                  : bytes(a, 0),
                              "MD5")))
          .duckDb("md5({0})");

  private ByteStrings() {}

  private static byte[] bytes(Object[] arguments, int index) {
    return (byte[]) arguments[index];
  }

  private static byte[] slice(byte[] bytes, long from, long to) {
    int start = Math.clamp(from, 0, bytes.length);
    return Arrays.copyOfRange(bytes, start, Math.clamp(to, start, bytes.length));
  }

  private static ScalarFunction trim(String name, boolean start, boolean end) {
    return ScalarFunction.of(
        name,
        a -> {
          byte[] bytes = bytes(a, 0);
          int from = 0;
          int to = bytes.length;
          while (start && from < to && Bytes.contains(bytes(a, 1), bytes[from])) {
            from++;
          }
          while (end && from < to && Bytes.contains(bytes(a, 1), bytes[to - 1])) {
            to--;
          }
          return slice(bytes, from, to);
        });
  }

  /** The byte that holds the part which the second argument numbers. */
  private static int index(Object[] arguments, int partsPerByte) {
    long number = (Long) arguments[1];
    long count = (long) bytes(arguments, 0).length * partsPerByte;
    if (number < 0 || number >= count) {
      throw TextError.BYTE_INDEX.error(number, count - 1);
    }
    return (int) (number / partsPerByte);
  }

  private static int bit(Object[] arguments) {
    return (int) ((Long) arguments[1] % Byte.SIZE);
  }

  private static byte[] with(byte[] bytes, int index, long value) {
    byte[] changed = bytes.clone();
    changed[index] = (byte) value;
    return changed;
  }

  private static byte[] digest(byte[] bytes, String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
