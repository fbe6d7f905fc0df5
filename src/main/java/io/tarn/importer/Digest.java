package io.tarn.importer;

import com.google.common.hash.Hashing;

/** The number of some rows, and a sum of their hashes, which does not depend on their order. */
final class Digest {
  private long rows;
  private long sum;

  void add(byte[] row, int offset, int length) {
    add(Hashing.farmHashFingerprint64().hashBytes(row, offset, length).asLong());
  }

  void add(long hash) {
    rows++;
    sum += hash;
  }

  long rows() {
    return rows;
  }

  String checksum() {
    return "%016x".formatted(sum);
  }

  boolean matches(Digest other) {
    return rows == other.rows && sum == other.sum;
  }

  @Override
  public String toString() {
    return "%,d %s, checksum %s".formatted(rows, rows == 1 ? "row" : "rows", checksum());
  }
}
