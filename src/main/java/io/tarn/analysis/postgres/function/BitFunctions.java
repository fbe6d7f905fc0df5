package io.tarn.analysis.postgres.function;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.function.IntBinaryOperator;

/** The functions and operators of bit strings. */
final class BitFunctions {
  private BitFunctions() {}

  static void define(Signatures all) {
    combine(all, "&", "AND", (left, right) -> left & right);
    combine(all, "|", "OR", (left, right) -> left | right);
    combine(all, "#", "XOR", (left, right) -> left ^ right);
    all.java(
        "~(bit) bit", a -> ((String) a[0]).replace('0', '-').replace('1', '0').replace('-', '1'));
    all.java("<<(bit, int4) bit", a -> shifted((String) a[0], (Long) a[1]));
    all.java(">>(bit, int4) bit", a -> shifted((String) a[0], -(Long) a[1]));
    all.java("||(varbit, varbit) varbit", a -> a[0] + (String) a[1]);
    all.java("length|bit_length(bit) int4", a -> (long) ((String) a[0]).length());
    all.java(
        "octet_length(bit) int4", a -> (long) Math.ceilDiv(((String) a[0]).length(), Byte.SIZE));
    all.java("bit_count(bit) int8", a -> ((String) a[0]).chars().filter(bit -> bit == '1').count());
    all.java(
        "position(bit, bit) int4",
        a -> a[0].equals("") ? 0L : ((String) a[0]).indexOf((String) a[1]) + 1L);
    all.java(
        "get_bit(bit, int4) int4",
        a -> (long) ((String) a[0]).charAt(index((String) a[0], (Long) a[1])) - '0');
    all.java(
        "set_bit(bit, int4, int4) bit",
        a -> withBit((String) a[0], index((String) a[0], (Long) a[1]), (Long) a[2]));
    all.define(
        "substring(bit, int4) bit; substring(bit, int4, int4) bit; overlay(bit, bit, int4) bit; overlay(bit, bit, int4, int4) bit",
        BitFunctions::asOnText);
  }

  private static Expr asOnText(Applied call) {
    Expr[] arguments =
        call.arguments().stream()
            .map(each ->
                each.type() instanceof Type.Bits ? Lengths.relabel(each, Type.STRING) : each)
            .toArray(Expr[]::new);
    return Lengths.relabel(call.rules().call(call.name(), arguments), call.result());
  }

  private static void combine(
      Signatures all, String symbol, String verb, IntBinaryOperator operation) {
    all.java(
        symbol + "(bit, bit) bit",
        a -> {
          char[] bits = ((String) a[0]).toCharArray();
          String other = (String) a[1];
          if (bits.length != other.length()) {
            throw ValueError.BITS_LENGTH.error(
                "cannot " + verb + " bit strings of different sizes");
          }
          for (int i = 0; i < bits.length; i++) {
            bits[i] = (char) ('0' + operation.applyAsInt(bits[i] - '0', other.charAt(i) - '0'));
          }
          return new String(bits);
        });
  }

  private static String shifted(String bits, long left) {
    int count = (int) Math.min(Math.abs(left), bits.length());
    return left >= 0
        ? bits.substring(count) + "0".repeat(count)
        : "0".repeat(count) + bits.substring(0, bits.length() - count);
  }

  private static int index(String bits, long index) {
    if (index < 0 || index >= bits.length()) {
      throw ValueError.BIT_INDEX.error(index, bits.length() - 1);
    }
    return (int) index;
  }

  private static String withBit(String bits, int index, long bit) {
    if (bit != 0 && bit != 1) {
      throw ValueError.PARAMETER_RANGE.error("new bit must be 0 or 1");
    }
    return bits.substring(0, index) + bit + bits.substring(index + 1);
  }
}
