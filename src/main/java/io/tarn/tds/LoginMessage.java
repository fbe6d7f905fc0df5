package io.tarn.tds;

import io.tarn.ir.error.GeneralError;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.Packets;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;

/** LOGIN7: fixed fields, then pairs of an offset and a length that point at texts. */
final class LoginMessage {
  static final int FEATURE_UTF8 = 0x0A;

  private static final int VERSION_7_3 = 0x7300_0000;
  private static final int VERSION_7_4 = 0x7400_0004;
  private static final int VERSION_8 = 0x0800_0000;
  private static final int FEATURE_FEDERATED_LOGIN = 0x02;
  private static final int END_OF_FEATURES = 0xFF;

  private static final int AT_VERSION = 4;
  private static final int AT_PACKET_SIZE = 8;
  private static final int AT_SECOND_FLAGS = 25;
  private static final int AT_THIRD_FLAGS = 27;
  private static final int AT_USER = 40;
  private static final int AT_PASSWORD = 44;
  private static final int AT_APPLICATION = 48;
  private static final int AT_FEATURES = 56;
  private static final int AT_LANGUAGE = 64;
  private static final int AT_DATABASE = 68;
  private static final int FIXED_BYTES = 86;

  private static final int INTEGRATED_SECURITY = 0x80;
  private static final int CHANGES_PASSWORD = 0x01;
  private static final int HAS_FEATURES = 0x10;

  private final ByteBuffer message;
  private final Set<Integer> features = new HashSet<>();

  LoginMessage(byte[] bytes) {
    message = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    within(0, FIXED_BYTES);
    if ((message.get(AT_THIRD_FLAGS) & HAS_FEATURES) != 0) {
      int at = message.getInt(within(message.getChar(AT_FEATURES), Integer.BYTES));
      while ((message.get(within(at, 1)) & 0xFF) != END_OF_FEATURES) {
        features.add((int) message.get(at));
        int length = message.getInt(within(at + 1, Integer.BYTES));
        at = within(at + 1 + Integer.BYTES, length) + length;
      }
    }
  }

  /** Refuses, by name, the kinds of login that Tarn lacks. */
  void requireSupported() {
    int version = message.getInt(AT_VERSION);
    if (version != VERSION_8 && version < VERSION_7_3) {
      throw GeneralError.UNSUPPORTED.error("versions of TDS before 7.3");
    }
    if ((message.get(AT_SECOND_FLAGS) & INTEGRATED_SECURITY) != 0
        || asksFor(FEATURE_FEDERATED_LOGIN)) {
      throw GeneralError.UNSUPPORTED.error("logins through Windows or Entra ID");
    }
    if ((message.get(AT_THIRD_FLAGS) & CHANGES_PASSWORD) != 0) {
      throw GeneralError.UNSUPPORTED.error("changing a password while logging in");
    }
  }

  /** The version that both sides speak. */
  int version() {
    return Math.min(message.getInt(AT_VERSION), VERSION_7_4);
  }

  int packetSize(int largest) {
    int asked = message.getInt(AT_PACKET_SIZE);
    return asked <= 0 ? Packets.USUAL : Math.clamp(asked, Packets.SMALLEST, largest);
  }

  boolean asksFor(int feature) {
    return features.contains(feature);
  }

  String user() {
    return text(field(AT_USER));
  }

  /** Each byte has had its halves swapped, and has then been XORed with 0xA5. */
  String password() {
    byte[] bytes = field(AT_PASSWORD);
    for (int i = 0; i < bytes.length; i++) {
      int swapped = (bytes[i] ^ 0xA5) & 0xFF;
      bytes[i] = (byte) (swapped << 4 | swapped >> 4);
    }
    return text(bytes);
  }

  String application() {
    return text(field(AT_APPLICATION));
  }

  String language() {
    return text(field(AT_LANGUAGE));
  }

  String database() {
    return text(field(AT_DATABASE));
  }

  private static String text(byte[] bytes) {
    return MessageReader.unicode(bytes, 0, bytes.length);
  }

  private byte[] field(int pair) {
    byte[] bytes = new byte[message.getChar(pair + Character.BYTES) * Character.BYTES];
    if (bytes.length > 0) {
      message.get(within(message.getChar(pair), bytes.length), bytes);
    }
    return bytes;
  }

  private int within(int start, int length) {
    if (start < 0 || length < 0 || length > message.capacity() - start) {
      throw new Malformed("a field of LOGIN7 lies outside the message");
    }
    return start;
  }
}
