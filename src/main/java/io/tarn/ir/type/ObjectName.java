package io.tarn.ir.type;

import com.google.common.base.Strings;

/**
 * A value of regclass or its kin: an object's oid, with the name that it had when it was looked up.
 * Values compare by their oids.
 */
public record ObjectName(long oid, String name) implements Comparable<ObjectName> {
  private static final int OID_DIGITS = 10;

  /** The text in which engines and files hold the value. */
  public String encode() {
    return Strings.padStart(Long.toString(oid), OID_DIGITS, '0') + name;
  }

  public static ObjectName decode(String encoded) {
    return new ObjectName(
        Long.parseLong(encoded, 0, OID_DIGITS, 10), encoded.substring(OID_DIGITS));
  }

  @Override
  public int compareTo(ObjectName other) {
    return Long.compare(oid, other.oid);
  }

  @Override
  public String toString() {
    return name;
  }
}
