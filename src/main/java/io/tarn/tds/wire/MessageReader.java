package io.tarn.tds.wire;

import com.google.common.primitives.Ints;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a client's messages, across the boundaries of their packets. It holds only what is being
 * read, so memory grows with the bytes that have arrived, never with a length that they claim.
 */
public final class MessageReader {
  private final InputStream source;
  private final byte[] header = new byte[Packets.HEADER];
  private byte[] buffer = new byte[2 * Packets.USUAL];
  private int position;
  private int limit;
  private MessageKind kind = MessageKind.PRELOGIN;
  private int firstStatus;
  private boolean atLastPacket = true;
  private long received;
  private long mostBytes;

  public MessageReader(InputStream source) {
    this.source = source;
  }

  /** Starts the next message, which may have so many bytes; null if the client has left. */
  public @Nullable MessageKind next(long longest) {
    skipRest();
    if (buffer.length > 4 * Packets.LARGEST) {
      buffer = new byte[2 * Packets.USUAL];
    }
    position = 0;
    limit = 0;
    received = 0;
    mostBytes = longest;
    if (!readHeader()) {
      return null;
    }
    kind = MessageKind.of(header[0] & 0xFF);
    firstStatus = header[1];
    readPayload();
    return kind;
  }

  /** Lets the present message be of any length, since it is used as it comes. */
  public void liftLimit() {
    mostBytes = Long.MAX_VALUE;
  }

  /** Whether a pool asks for the connection to be as new before this message. */
  public boolean asksForReset() {
    return (firstStatus & (Packets.RESET | Packets.RESET_KEEPING_TRANSACTION)) != 0;
  }

  public boolean keepsTransaction() {
    return (firstStatus & Packets.RESET_KEEPING_TRANSACTION) != 0;
  }

  public boolean atEnd() {
    while (position == limit && !atLastPacket) {
      readPacket();
    }
    return position == limit;
  }

  public void skipRest() {
    do {
      position = limit;
    } while (!atEnd());
  }

  /** All that is left of the message. */
  public byte[] rest() {
    while (!atLastPacket) {
      readPacket();
    }
    return bytes(limit - position);
  }

  public int peek() {
    require(1);
    return buffer[position] & 0xFF;
  }

  public int unsigned8() {
    int at = take(1);
    return buffer[at] & 0xFF;
  }

  public int unsigned16() {
    int at = take(Character.BYTES);
    return (char) Packets.CHARS.get(buffer, at);
  }

  public int int32() {
    int at = take(Integer.BYTES);
    return (int) Packets.INTS.get(buffer, at);
  }

  public long int64() {
    int at = take(Long.BYTES);
    return (long) Packets.LONGS.get(buffer, at);
  }

  /** An integer of up to eight bytes. */
  public long unsigned(int size) {
    int at = take(size);
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << Byte.SIZE | (buffer[at + i] & 0xFF);
    }
    return value;
  }

  public byte[] bytes(int count) {
    int at = take(count);
    return Arrays.copyOfRange(buffer, at, at + count);
  }

  public void skip(int count) {
    var _ = take(count);
  }

  public String text(int bytes, Charset charset) {
    int at = take(bytes);
    return new String(buffer, at, bytes, charset);
  }

  public String unicode(int bytes) {
    int at = take(bytes);
    return unicode(buffer, at, bytes);
  }

  /** UTF-16 as it is: a decoder would replace half a surrogate pair, which nvarchar may hold. */
  public static String unicode(byte[] bytes, int start, int length) {
    if (length % Character.BYTES != 0) {
      throw new Malformed("a Unicode text has an odd number of bytes");
    }
    char[] units = new char[length / Character.BYTES];
    for (int i = 0; i < units.length; i++) {
      units[i] = (char) Packets.CHARS.get(bytes, start + i * Character.BYTES);
    }
    return new String(units);
  }

  /** A text after one byte that counts its characters. */
  public String shortText() {
    return unicode(unsigned8() * Character.BYTES);
  }

  /** A text after two bytes that count its characters. */
  public String longText() {
    return unicode(unsigned16() * Character.BYTES);
  }

  /** Returns where so many bytes start in the buffer, which this may replace. */
  private int take(int count) {
    require(count);
    position += count;
    return position - count;
  }

  private void require(int count) {
    while (count < 0 || limit - position < count) {
      if (atLastPacket || count < 0) {
        throw new Malformed("a message ends before its contents do");
      }
      readPacket();
    }
  }

  private void readPacket() {
    if (!readHeader()) {
      throw cutOff();
    }
    if (header[0] == MessageKind.ATTENTION.id()) {
      readPayload();
      throw withdrawn(true);
    }
    if (header[0] != kind.id()) {
      throw new Malformed("the packets of a message differ in type");
    }
    readPayload();
  }

  private boolean readHeader() {
    int count = read(header, 0, header.length);
    if (count != 0 && count != header.length) {
      throw cutOff();
    }
    return count != 0;
  }

  private void readPayload() {
    int length = ((header[2] & 0xFF) << Byte.SIZE | (header[3] & 0xFF)) - Packets.HEADER;
    if (length < 0 || length > Packets.LARGEST) {
      throw new Malformed("a packet claims to have " + (length + Packets.HEADER) + " bytes");
    }
    received += Packets.HEADER + length;
    if (received > mostBytes) {
      throw new Malformed("a message is longer than the limit of " + mostBytes + " bytes");
    }
    makeRoom(length);
    if (read(buffer, limit, length) != length) {
      throw cutOff();
    }
    limit += length;
    atLastPacket = (header[1] & Packets.LAST) != 0;
    if (atLastPacket && (header[1] & Packets.IGNORE) != 0) {
      throw withdrawn(false);
    }
  }

  private void makeRoom(int length) {
    if (buffer.length - limit >= length) {
      return;
    }
    int unread = limit - position;
    long needed = (long) unread + length;
    byte[] room =
        needed <= buffer.length / 2
            ? buffer
            : new byte[Ints.saturatedCast(2 * needed + Packets.HEADER)];
    System.arraycopy(buffer, position, room, 0, unread);
    buffer = room;
    position = 0;
    limit = unread;
  }

  private Withdrawn withdrawn(boolean byAttention) {
    position = limit;
    atLastPacket = true;
    return new Withdrawn(byAttention);
  }

  private int read(byte[] into, int start, int length) {
    try {
      return source.readNBytes(into, start, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static UncheckedIOException cutOff() {
    return new UncheckedIOException(new EOFException("the client left in the middle of a message"));
  }
}
