package io.tarn.lake.record;

import io.tarn.ir.error.GeneralError;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * Takes events out of the objects in which Splunk exports them: {@code
 * {"preview":false,"result":{…}}} for each, or one with all as {@code "results"}. The results of a
 * preview come again later, so they are left out.
 */
final class SplunkExport {
  private static final byte[] PREVIEW = "preview".getBytes(StandardCharsets.UTF_8);
  private static final Set<String> CONTENTS = Set.of("result", "results", "rows", "columns");
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "preview",
          "offset",
          "init_offset",
          "lastrow",
          "messages",
          "fields",
          "highlighted",
          "post_process_count");

  private int next = -1;
  private boolean isList;

  /** Returns whether the record is an envelope, whose results then come next. */
  boolean open(byte[] text, JsonRecord record) {
    if (record.size() < 2 || !record.hasKey(0, PREVIEW) || "tf".indexOf(record.initial(0)) < 0) {
      return false;
    }
    int contents = -1;
    for (int member = 1; member < record.size(); member++) {
      if (CONTENTS.contains(record.key(member)) && "{[".indexOf(record.initial(member)) >= 0) {
        contents = member;
      } else if (!BOOKKEEPING.contains(record.key(member))) {
        return false;
      }
    }
    if (contents >= 0 && !record.key(contents).startsWith("result")) {
      throw GeneralError.UNSUPPORTED
          .error("Splunk's exports as json_rows or json_cols")
          .withHint("Export with output_mode=json.");
    } else if (contents >= 0 && record.initial(0) == 'f') {
      isList = record.initial(contents) == '[';
      next = JsonRecord.blanks(text, record.valueStart(contents) + (isList ? 1 : 0));
    }
    return true;
  }

  /**
   * Reads the envelope's next result into the record, and returns where it starts; -1 if none is
   * left.
   */
  int nextResult(byte[] text, JsonRecord record) {
    int start = next;
    next = -1;
    if (start < 0 || text[start] == ']') {
      return -1;
    }
    int after = JsonRecord.blanks(text, record.read(text, start));
    if (isList && text[after] == ',') {
      next = JsonRecord.blanks(text, after + 1);
    }
    return start;
  }
}
