package io.tarn.tds.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Collects a message, and cuts it into packets as it is sent. What has not been sent can be taken
 * back, so a row that cannot be written leaves no trace.
 */
public final class MessageWriter {
  /** So many bytes go to the socket at once, when there are that many. */
  static final int BURST = 1 << 16;

  private final OutputStream sink;
  private final MessageKind kind;
  private final ByteBuffer packet;
  private final int connectionId;
  private byte[] buffer = new byte[Packets.USUAL];

  private int size;
  private int packetNumber;

  public MessageWriter(OutputStream sink, MessageKind kind, int packetSize, int connectionId) {
    this.sink = sink;
    this.kind = kind;
    this.packet = ByteBuffer.allocate(packetSize);
    this.connectionId = connectionId;
  }

  public void int8(int value) {
    int at = claim(1);
    buffer[at] = (byte) value;
  }

  public void int16(int value) {
    int at = claim(Character.BYTES);
    Packets.CHARS.set(buffer, at, (char) value);
  }

  public void int32(int value) {
    int at = claim(Integer.BYTES);
    Packets.INTS.set(buffer, at, value);
  }

  public void int64(long value) {
    integer(value, Long.BYTES);
  }

  /** The low bytes of an integer, eight at most. */
  public void integer(long value, int bytes) {
    int at = claim(Long.BYTES);
    Packets.LONGS.set(buffer, at, value);
    size = at + bytes;
  }

  public void bytes(byte[] bytes) {
    bytes(bytes, 0, bytes.length);
  }

  public void bytes(byte[] bytes, int start, int length) {
    int at = claim(length);
    System.arraycopy(bytes, start, buffer, at, length);
  }

  public void unicode(String text) {
    int at = claim(Math.multiplyExact(text.length(), Character.BYTES));
    for (int i = 0; i < text.length(); i++) {
      Packets.CHARS.set(buffer, at + i * Character.BYTES, text.charAt(i));
    }
  }

  /** Writes a byte for each character and returns true, unless the text is not all ASCII. */
  public boolean ascii(String text) {
    int at = claim(text.length());
    int bits = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      bits |= next;
      buffer[at + i] = (byte) next;
    }
    size = bits < 0x80 ? size : at;
    return bits < 0x80;
  }

  /** A name, cut to the 255 characters that one byte can count. */
  public void shortText(String text) {
    int length = Math.min(text.length(), 0xFF);
    int8(length);
    unicode(text.substring(0, length));
  }

  public void longText(String text) {
    int16(text.length());
    unicode(text);
  }

  /** Where the next byte goes. A mark holds until something is sent. */
  public int mark() {
    return size;
  }

  public void takeBack(int mark) {
    size = mark;
  }

  /** Gives up what has been written, instead of sending it. */
  public ByteBuffer remove() {
    ByteBuffer written = ByteBuffer.wrap(Arrays.copyOf(buffer, size));
    size = 0;
    return written;
  }

  /** Fills in an integer for which room was left at a mark. */
  public void patch(int mark, long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      buffer[mark + i] = (byte) (value >> (i * Byte.SIZE));
    }
  }

  /** Writes something after two bytes that give its length. */
  public void measured(Runnable contents) {
    int start = claim(Character.BYTES);
    contents.run();
    patch(start, size - start - Character.BYTES, Character.BYTES);
  }

  /** Sends the full packets, if there are enough to be worth it, and returns whether it did. */
  public boolean sendIfFull() {
    boolean isFull = size > BURST;
    if (isFull) {
      send(size - 1 - (size - 1) % (packet.capacity() - Packets.HEADER), false);
    }
    return isFull;
  }

  /** Sends all that has been written, though the message goes on. */
  public void sendNow() {
    send(size, false);
  }

  public void endMessage() {
    send(size, true);
    packetNumber = 0;
    if (buffer.length > 4 * BURST) {
      buffer = new byte[Packets.USUAL];
    }
  }

  private int claim(int count) {
    int at = size;
    if (buffer.length - at < count) {
      int needed = Math.addExact(at, count);
      buffer = Arrays.copyOf(buffer, Math.max(needed, needed + needed / 2));
    }
    size = at + count;
    return at;
  }

  /** Each packet is one write, and so one record of TLS, as Microsoft's drivers expect. */
  private void send(int count, boolean ends) {
    try {
      for (int sent = 0; sent < count; ) {
        int length = Math.min(count - sent, packet.capacity() - Packets.HEADER);
        packet
            .clear()
            .put((byte) kind.id())
            .put((byte) (ends && sent + length == count ? Packets.LAST : 0))
            .putShort((short) (Packets.HEADER + length))
            .putShort((short) connectionId)
            .put((byte) ++packetNumber)
            .put((byte) 0)
            .put(buffer, sent, length);
        sink.write(packet.array(), 0, packet.position());
        sent += length;
      }
      sink.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      System.arraycopy(buffer, count, buffer, 0, size - count);
      size -= count;
    }
  }
}
