package io.tarn.analysis.plsql.loader;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tarn.syntax.tree.AccessParameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a record into the texts of its fields. */
final class RecordCutter {
  private static final CharMatcher BLANK = CharMatcher.anyOf(" \t\r\n");

  private final String record;
  private int at;

  private RecordCutter(String record) {
    this.record = record;
  }

  /** Null if the record must be rejected. Each field has a length, and an empty one is NULL. */
  static @Nullable String @Nullable [] cut(
      String record, List<AccessParameters.Field> fields, boolean missingAreNull) {
    RecordCutter cutter = new RecordCutter(record);
    @Nullable String[] texts = new String[fields.size()];
    for (int i = 0; i < texts.length; i++) {
      AccessParameters.Field field = fields.get(i);
      cutter.at = field.start() > 0 ? field.start() - 1 : cutter.at;
      String text =
          cutter.at < record.length()
              ? cutter.next(field)
              : missingAreNull || field.start() > 0 ? "" : null;
      if (text == null || text.length() > field.length()) {
        return null;
      }
      texts[i] = Strings.emptyToNull(text);
    }
    return texts;
  }

  private @Nullable String next(AccessParameters.Field field) {
    String terminator = field.terminator();
    AccessParameters.Enclosure enclosure = field.enclosure();
    if (terminator == null && enclosure == null) {
      String text =
          record.substring(at, (int) Math.min(record.length(), (long) at + field.length()));
      at += text.length();
      return trimmed(text, field.trim(), AccessParameters.Trim.RTRIM);
    }
    int start = at;
    if (enclosure != null || "".equals(terminator)) {
      skipBlanks(terminator);
    }
    if (enclosure != null && record.startsWith(enclosure.opening(), at)) {
      String text = enclosed(enclosure);
      skipBlanks(terminator);
      boolean ends = terminator == null || terminator.isEmpty() || upTo(terminator).isEmpty();
      return text == null || !ends
          ? null
          : trimmed(text, field.trim(), AccessParameters.Trim.NOTRIM);
    } else if (terminator == null || (enclosure != null && !enclosure.isOptional())) {
      return terminator != null && upTo(terminator).isEmpty() ? "" : null;
    }
    at = terminator.isEmpty() ? at : start;
    return trimmed(
        upTo(terminator),
        field.trim(),
        enclosure == null ? AccessParameters.Trim.NOTRIM : AccessParameters.Trim.LTRIM);
  }

  private void skipBlanks(@Nullable String terminator) {
    while (at < record.length()
        && BLANK.matches(record.charAt(at))
        && (Strings.isNullOrEmpty(terminator) || !record.startsWith(terminator, at))) {
      at++;
    }
  }

  /** Takes the terminator too. */
  private String upTo(String terminator) {
    int found = terminator.isEmpty() ? BLANK.indexIn(record, at) : record.indexOf(terminator, at);
    String text = record.substring(at, found < 0 ? record.length() : found);
    at = found < 0 ? record.length() : found + terminator.length();
    return text;
  }

  /** A closing mark stands for itself when it is doubled. Null if the field never closes. */
  private @Nullable String enclosed(AccessParameters.Enclosure enclosure) {
    String closing = enclosure.closing();
    StringBuilder text = new StringBuilder();
    at += enclosure.opening().length();
    for (int end = record.indexOf(closing, at); end >= 0; end = record.indexOf(closing, at)) {
      text.append(record, at, end);
      at = end + closing.length();
      if (!record.startsWith(closing, at)) {
        return text.toString();
      }
      text.append(closing);
      at += closing.length();
    }
    return null;
  }

  private static String trimmed(
      String text, AccessParameters.Trim trim, AccessParameters.Trim ofLoader) {
    return switch (trim == AccessParameters.Trim.LDRTRIM ? ofLoader : trim) {
      case LTRIM -> BLANK.trimLeadingFrom(text);
      case RTRIM -> BLANK.trimTrailingFrom(text);
      case LRTRIM -> BLANK.trimFrom(text);
      case NOTRIM, LDRTRIM -> text;
    };
  }
}
