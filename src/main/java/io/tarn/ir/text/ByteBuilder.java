package io.tarn.ir.text;

import io.tarn.ir.error.GeneralError;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing run of bytes. Numbers have their most significant byte first, and text is UTF-8. */
public final class ByteBuilder {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final short[] PAIRS = pairs();
  private static final int FIRST_SIZE = 1 << 10;
  private static final int LARGEST_KEPT = 1 << 18;
  private static final int LARGEST = 1 << 30;

  private byte[] bytes = new byte[FIRST_SIZE];
  private int size;

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.BIG_ENDIAN);
  }

  /** The two digits of each number below 100. */
  private static short[] pairs() {
    short[] pairs = new short[100];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = (short) (('0' + i / 10) << Byte.SIZE | ('0' + i % 10));
    }
    return pairs;
  }

  /** A mark, and the two digits of a number below 100, as dates and times have them. */
  public void pair(char mark, int number) {
    int at = take(3);
    bytes[at] = (byte) mark;
    SHORT.set(bytes, at + 1, PAIRS[number]);
  }

  public int size() {
    return size;
  }

  /** Drops all but the first bytes. */
  public void truncate(int kept) {
    size = kept;
  }

  public void int8(int value) {
    int at = take(1);
    bytes[at] = (byte) value;
  }

  public void int16(int value) {
    int at = take(Short.BYTES);
    SHORT.set(bytes, at, (short) value);
  }

  public void int32(int value) {
    int at = take(Integer.BYTES);
    INT.set(bytes, at, value);
  }

  public void int64(long value) {
    int at = take(Long.BYTES);
    LONG.set(bytes, at, value);
  }

  public void bytes(byte[] more) {
    bytes(more, 0, more.length);
  }

  public void bytes(byte[] more, int offset, int length) {
    int at = take(length);
    System.arraycopy(more, offset, bytes, at, length);
  }

  public void text(String text) {
    bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** The last decimal digits of a number that is not negative. */
  public void digits(long number, int count) {
    int first = take(count);
    int end = first + count;
    long rest = number;
    for (; end - 2 >= first; end -= 2) {
      long higher = rest / 100;
      SHORT.set(bytes, end - 2, PAIRS[(int) (rest - higher * 100)]);
      rest = higher;
    }
    if (end > first) {
      bytes[first] = (byte) ('0' + rest % 10);
    }
  }

  /** Leaves room for a length of four bytes, and returns its place. */
  public int beginLength() {
    return take(Integer.BYTES);
  }

  /** Fills in how many bytes follow a length. */
  public void endLength(int place) {
    setInt32(place, size - place - Integer.BYTES);
  }

  public void setInt32(int place, int value) {
    INT.set(bytes, place, value);
  }

  /** Moves all the bytes to a stream. */
  public void drainTo(OutputStream out) throws IOException {
    int length = size;
    byte[] full = bytes;
    size = 0;
    bytes = full.length > LARGEST_KEPT ? new byte[FIRST_SIZE] : full;
    out.write(full, 0, length);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private int take(int count) {
    if (count > bytes.length - size) {
      grow((long) size + count);
    }
    size += count;
    return size - count;
  }

  private void grow(long needed) {
    if (needed > LARGEST) {
      throw GeneralError.LIMIT_EXCEEDED.error("the size of a row", "1 GiB");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST, Math.max(needed, bytes.length * 2L)));
  }
}
