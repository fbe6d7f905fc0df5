package io.tarn.tds.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a packet: its type, its status, its whole length and the connection's id (both
 * big-endian), its number, a zero, and a piece of a message, whose integers are little-endian.
 */
public final class Packets {
  public static final int HEADER = 8;
  public static final int SMALLEST = 512;
  public static final int USUAL = 4096;
  public static final int LARGEST = 32_767;

  /** The most that one record of TLS holds, less the header that MARS adds. */
  public static final int LARGEST_ENCRYPTED = 16_368;

  static final int LAST = 0x01;
  static final int IGNORE = 0x02;
  static final int RESET = 0x08;
  static final int RESET_KEEPING_TRANSACTION = 0x10;

  static final VarHandle CHARS = littleEndian(char[].class);
  static final VarHandle INTS = littleEndian(int[].class);
  static final VarHandle LONGS = littleEndian(long[].class);

  private Packets() {}

  private static VarHandle littleEndian(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
  }
}
