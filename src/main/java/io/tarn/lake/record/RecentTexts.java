package io.tarn.lake.record;

/** Makes one string for a short value that many records repeat, as most of those in logs do. */
final class RecentTexts {
  private static final int SLOT_BITS = 8;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final long[] words = new long[2 << SLOT_BITS];
  private final String[] texts = new String[1 << SLOT_BITS];

  String text(JsonRecord record, int member) {
    if (record.valueLength(member) > 2 * Long.BYTES) {
      return record.text(member);
    }
    long first = record.valueWord(member, 0);
    long second = record.valueWord(member, 1);
    int slot = (int) (((first + 31 * second) * MIXER) >>> (Long.SIZE - SLOT_BITS));
    if (words[2 * slot] != first || words[2 * slot + 1] != second) {
      words[2 * slot] = first;
      words[2 * slot + 1] = second;
      texts[slot] = record.text(member);
    }
    return texts[slot];
  }
}
