package io.tarn.analysis.postgres.function;

import io.tarn.ir.error.TextError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.hash.PartitionHashes;
import io.tarn.ir.function.hash.Randomness;
import io.tarn.ir.plan.Expr;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * PostgreSQL's own hashes, and the digests and identifiers of the extensions pgcrypto and
 * uuid-ossp.
 */
final class HashFunctions {
  private static final int MOST_RANDOM_BYTES = 1024;
  private static final int UUID_BYTES = 16;

  private HashFunctions() {}

  static void define(Signatures all) {
    all.define(
        "hashtext(text) int4; hashbpchar(bpchar) int4; hashint2(int2) int4; hashint4(int4) int4; hashint8(int8) int4",
        call -> call.to(PartitionHashes.SEEDED, Expr.bigint(0)));
    all.define(
        "hashtextextended(text, int8) int8; hashint4extended(int4, int8) int8; hashint8extended(int8, int8) int8",
        PartitionHashes.SEEDED);

    all.define(
        "digest(text, text) bytea; digest(bytea, text) bytea",
        ScalarFunction.of("named_digest", a -> digest((String) a[1]).digest(bytes(a[0]))));
    all.java(
        "hmac(text, text, text) bytea; hmac(bytea, bytea, text) bytea",
        a -> hmac(bytes(a[0]), bytes(a[1]), (String) a[2]));
    all.define(
        "gen_random_bytes(int4) bytea",
        ScalarFunction.of("gen_random_bytes", a -> random((Long) a[0])).asVolatile());

    all.java("uuid_generate_v3(uuid, text) uuid", a -> named((UUID) a[0], a[1], "md5", 3));
    all.java("uuid_generate_v5(uuid, text) uuid", a -> named((UUID) a[0], a[1], "sha1", 5));
    all.define("uuid_generate_v1|uuid_generate_v1mc() uuid", Randomness.TIMED_IDENTIFIER);
    all.define("uuid_nil() uuid", call -> new Expr.Constant(new UUID(0, 0), call.result()));
    Map.of("dns", 0, "url", 1, "oid", 2, "x500", 4)
        .forEach((name, digit) ->
            all.define(
                "uuid_ns_" + name + "() uuid",
                call -> new Expr.Constant(namespace(digit), call.result())));
  }

  /** RFC 4122's namespaces differ in one digit. */
  private static UUID namespace(int digit) {
    return UUID.fromString("6ba7b81" + digit + "-9dad-11d1-80b4-00c04fd430c8");
  }

  private static byte[] bytes(Object value) {
    return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
  }

  private static MessageDigest digest(String name) {
    try {
      return MessageDigest.getInstance(name.toUpperCase(Locale.ROOT));
    } catch (NoSuchAlgorithmException _) {
      throw TextError.UNKNOWN_DIGEST.error(name);
    }
  }

  private static byte[] hmac(byte[] data, byte[] key, String name) {
    try {
      Mac mac = Mac.getInstance("Hmac" + name);
      // A key is padded with zeros, and Java takes no empty one.
      mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, mac.getAlgorithm()));
      return mac.doFinal(data);
    } catch (GeneralSecurityException _) {
      throw TextError.UNKNOWN_DIGEST.error(name);
    }
  }

  private static byte[] random(long count) {
    if (count > MOST_RANDOM_BYTES || !(Randomness.bytes(count) instanceof byte[] bytes)) {
      throw TextError.RANDOM_LENGTH.error();
    }
    return bytes;
  }

  private static UUID named(UUID namespace, Object name, String hash, long version) {
    MessageDigest digest = digest(hash);
    digest.update(
        ByteBuffer.allocate(UUID_BYTES)
            .putLong(namespace.getMostSignificantBits())
            .putLong(namespace.getLeastSignificantBits())
            .array());
    ByteBuffer bits = ByteBuffer.wrap(digest.digest(bytes(name)));
    return new UUID(
        (bits.getLong() & ~0xF000L) | version << 12, (bits.getLong() & -1L >>> 2) | Long.MIN_VALUE);
  }
}
