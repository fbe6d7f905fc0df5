package io.tarn.analysis.postgres.function;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.Address;
import io.tarn.ir.type.Type;
import java.math.BigInteger;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The functions and operators of inet and cidr. */
final class NetworkFunctions {
  private static final Type.Network ADDRESS = Type.Network.ADDRESS;
  private static final Type.Network BLOCK = Type.Network.BLOCK;

  private NetworkFunctions() {}

  static void define(Signatures all) {
    all.java("host(inet) text", a -> Address.held(a[0]).host());
    all.java("masklen(inet) int4", a -> (long) Address.held(a[0]).prefix());
    all.java("family(inet) int4", a -> Address.held(a[0]).width() == Integer.SIZE ? 4L : 6L);
    all.java("network(inet) cidr", a -> Address.held(a[0]).network().write(BLOCK));
    all.java(
        "set_masklen(inet, int4) inet",
        a -> Address.held(a[0]).withPrefix((Long) a[1]).write(ADDRESS));
    all.java(
        "set_masklen(cidr, int4) cidr",
        a -> Address.held(a[0]).withPrefix((Long) a[1]).network().write(BLOCK));
    change(all, "broadcast", address -> address.with(address.bits().or(address.hostMask())));
    change(all, "hostmask", address -> address.with(address.hostMask()).withPrefix(-1));
    change(all, "netmask", address -> inverted(address.with(address.hostMask())).withPrefix(-1));
    change(all, "~", NetworkFunctions::inverted);
    test(all, ">>=", Address::covers);
    test(all, "<<=", (inner, outer) -> outer.covers(inner));
    test(all, ">>", (outer, inner) -> outer.covers(inner) && outer.prefix() < inner.prefix());
    test(all, "<<", (inner, outer) -> outer.covers(inner) && outer.prefix() < inner.prefix());
    test(all, "&&", (one, other) -> one.covers(other) || other.covers(one));
    all.java(
        "&(inet, inet) inet",
        a -> combined(Address.held(a[0]), Address.held(a[1]), "AND", BigInteger::and));
    all.java(
        "|(inet, inet) inet",
        a -> combined(Address.held(a[0]), Address.held(a[1]), "OR", BigInteger::or));
    all.java("+(inet, int8) inet", a -> moved(a[0], BigInteger.valueOf((Long) a[1])));
    all.java("+(int8, inet) inet", a -> moved(a[1], BigInteger.valueOf((Long) a[0])));
    all.java("-(inet, int8) inet", a -> moved(a[0], BigInteger.valueOf((Long) a[1]).negate()));
    all.java("-(inet, inet) int8", a -> distance(Address.held(a[0]), Address.held(a[1])));
  }

  private static void change(Signatures all, String name, UnaryOperator<Address> change) {
    all.java(name + "(inet) inet", a -> change.apply(Address.held(a[0])).write(ADDRESS));
  }

  private static void test(Signatures all, String symbol, BiPredicate<Address, Address> test) {
    all.java(symbol + "(inet, inet) bool", a -> test.test(Address.held(a[0]), Address.held(a[1])));
  }

  private static Address inverted(Address address) {
    return address.with(address.bits().xor(address.withPrefix(0).hostMask()));
  }

  private static String combined(
      Address one, Address other, String verb, BinaryOperator<BigInteger> operation) {
    requireAlike(one, other, verb);
    return one.with(operation.apply(one.bits(), other.bits()))
        .withPrefix(Math.max(one.prefix(), other.prefix()))
        .write(ADDRESS);
  }

  private static String moved(Object held, BigInteger distance) {
    Address address = Address.held(held);
    return address.with(address.bits().add(distance)).write(ADDRESS);
  }

  private static long distance(Address to, Address from) {
    requireAlike(to, from, "subtract");
    BigInteger distance = to.bits().subtract(from.bits());
    if (distance.bitLength() >= Long.SIZE) {
      throw ValueError.TYPE_RANGE.error("result is");
    }
    return distance.longValue();
  }

  private static void requireAlike(Address one, Address other, String verb) {
    if (one.width() != other.width()) {
      throw ValueError.PARAMETER_RANGE.error("cannot " + verb + " inet values of different sizes");
    }
  }
}
