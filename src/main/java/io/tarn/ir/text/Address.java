package io.tarn.ir.text;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.type.Type;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value of inet or cidr, taken apart.
 *
 * @param width 32 for IPv4 and 128 for IPv6
 * @param prefix how many of the first bits are the network's
 */
public record Address(BigInteger bits, int width, int prefix) {
  private static final int V4 = 32;
  private static final int V6 = 128;

  /** IPv6 writes the IPv4 address inside one that starts with these bits as IPv4 does. */
  private static final int MAPPED = 0xFFFF;

  public static Address held(Object text) {
    return read((String) text, Type.Network.ADDRESS);
  }

  static Address read(String text, Type.Network type) {
    int slash = text.indexOf('/');
    String host = slash < 0 ? text : text.substring(0, slash);
    Integer prefix =
        slash >= 0 && text.substring(slash + 1).matches("[0-9]{1,3}")
            ? Ints.tryParse(text.substring(slash + 1))
            : null;
    Address address =
        host.contains(":") ? ofVersion6(host, prefix) : ofVersion4(host, prefix, type);
    if (address == null || (slash >= 0 && prefix == null) || address.prefix > address.width) {
      throw ValueError.INPUT_SYNTAX.error(TypeIdentity.name(type), text);
    }
    if (type == Type.Network.BLOCK && !address.equals(address.network())) {
      throw ValueError.HOST_BITS.error(text).withDetail("Value has bits set to right of mask.");
    }
    return address;
  }

  private static @Nullable Address ofVersion6(String host, @Nullable Integer prefix) {
    if (!host.matches("[0-9a-fA-F:.]+") || !InetAddresses.isInetAddress(host)) {
      return null;
    }
    InetAddress address = InetAddresses.forString(host);
    BigInteger bits = new BigInteger(1, address.getAddress());
    return new Address(
        address instanceof Inet6Address ? bits : bits.or(BigInteger.valueOf((long) MAPPED << V4)),
        V6,
        prefix == null ? V6 : prefix);
  }

  /** A network may leave out its last octets, and then has the prefix of its old class. */
  private static @Nullable Address ofVersion4(
      String host, @Nullable Integer prefix, Type.Network type) {
    if (!host.matches("[0-9]{1,3}(\\.[0-9]{1,3}){0,3}")) {
      return null;
    }
    int[] octets = Arrays.stream(host.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
    int given = octets.length * Byte.SIZE;
    if (Arrays.stream(octets).anyMatch(octet -> octet > 255)
        || (type == Type.Network.ADDRESS
            && Objects.requireNonNullElse(prefix, V4) / Byte.SIZE > octets.length)) {
      return null;
    }
    long bits =
        Arrays.stream(octets).asLongStream().reduce(0, (all, octet) -> all << Byte.SIZE | octet)
            << (V4 - given);
    int ofClass =
        octets[0] >= 240
            ? V4
            : octets[0] >= 224
                ? Byte.SIZE
                : octets[0] >= 192 ? 24 : octets[0] >= 128 ? 16 : Byte.SIZE;
    int implied = octets[0] == 224 && octets.length == 1 ? 4 : Math.max(given, ofClass);
    return new Address(BigInteger.valueOf(bits), V4, prefix == null ? implied : prefix);
  }

  /** The bits that are not the network's, all set. */
  public BigInteger hostMask() {
    return BigInteger.ONE.shiftLeft(width - prefix).subtract(BigInteger.ONE);
  }

  public Address network() {
    return with(bits.andNot(hostMask()));
  }

  public Address with(BigInteger newBits) {
    if (newBits.signum() < 0 || newBits.bitLength() > width) {
      throw ValueError.TYPE_RANGE.error("result is");
    }
    return new Address(newBits, width, prefix);
  }

  /** -1 stands for the whole width. */
  public Address withPrefix(long length) {
    if (length < -1 || length > width) {
      throw ValueError.PARAMETER_RANGE.error("invalid mask length: " + length);
    }
    return new Address(bits, width, length == -1 ? width : (int) length);
  }

  /** Whether the other's network is this one's, or lies inside it. */
  public boolean covers(Address other) {
    return width == other.width
        && prefix <= other.prefix
        && other.withPrefix(prefix).network().equals(network());
  }

  /** Text that sorts by version, then network, then prefix, then host. */
  public String orderKey() {
    String digits = bits.setBit(width).toString(2).substring(1);
    return (width == V4 ? "4" : "6") + digits.substring(0, prefix) + "/" + digits.substring(prefix);
  }

  /** An address leaves out a prefix of its whole width, as a network does not. */
  public String write(Type.Network type) {
    return type == Type.Network.ADDRESS && prefix == width ? host() : host() + "/" + prefix;
  }

  public String host() {
    if (width == V4) {
      return InetAddresses.toAddrString(InetAddresses.fromIPv4BigInteger(bits));
    }
    BigInteger high = bits.shiftRight(V4);
    if (high.equals(BigInteger.valueOf(MAPPED))
        || (high.signum() == 0 && bits.bitLength() > Short.SIZE)) {
      return (high.signum() == 0 ? "::" : "::ffff:")
          + new Address(bits.subtract(high.shiftLeft(V4)), V4, V4).host();
    }
    return InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(bits));
  }
}
