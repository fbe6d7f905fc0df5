package io.tarn.analysis.postgres.copy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.primitives.Ints;
import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Option;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the options of COPY or of an external table, and gives the format that they describe. */
final class CopyOptions {
  private static final Set<String> KNOWN =
      Vocabulary.words(
          "format delimiter null header quote escape force_quote force_not_null force_null encoding freeze newline fill_missing_fields log_errors reject_rows reject_percent");
  private static final Map<String, String> NEWLINES =
      Map.of("", "", "lf", "\n", "cr", "\r", "crlf", "\r\n");

  /** PostgreSQL's names for the encodings that Java knows by others. */
  private static final Map<String, String> CHARSETS =
      Map.of(
          "unicode",
          "UTF-8",
          "sqlascii",
          "UTF-8",
          "6",
          "UTF-8",
          "koi8r",
          "KOI8-R",
          "koi8u",
          "KOI8-U",
          "win866",
          "IBM866",
          "latin7",
          "ISO-8859-13",
          "latin10",
          "ISO-8859-16",
          "sjis",
          "windows-31j",
          "uhc",
          "x-windows-949");

  private static final Set<String> REFUSED = Set.of("on_error", "reject_limit", "log_verbosity");

  private final Map<String, Option> given = new HashMap<>();
  private final List<String> columns;
  private final boolean reads;
  private final CopyFormat.Kind kind;

  private CopyOptions(List<Option> options, List<String> columns, boolean reads) {
    this.columns = columns;
    this.reads = reads;
    for (Option option : options) {
      if (REFUSED.contains(option.name())) {
        throw GeneralError.UNSUPPORTED
            .error("COPY's option " + option.name().toUpperCase(Locale.ROOT))
            .at(option.position());
      } else if (!KNOWN.contains(option.name())) {
        throw RelationError.MALFORMED_STATEMENT
            .error("option \"" + option.name() + "\" not recognized")
            .at(option.position());
      } else if (given.put(option.name(), option) != null) {
        throw RelationError.MALFORMED_STATEMENT
            .error("conflicting or redundant options")
            .at(option.position());
      }
    }
    String name = text("format", "text");
    this.kind =
        Arrays.stream(CopyFormat.Kind.values())
            .filter(each -> each.name().toLowerCase(Locale.ROOT).equals(name))
            .findFirst()
            .orElseThrow(() ->
                RelationError.INVALID_SETTING.error("COPY format \"" + name + "\" not recognized"));
  }

  /**
   * Takes the names of the columns that are copied, and whether the data is read or else written.
   */
  static CopyFormat format(List<Option> options, List<String> columns, boolean reads) {
    return new CopyOptions(options, columns, reads).format();
  }

  private CopyFormat format() {
    checkKind();
    boolean csv = kind == CopyFormat.Kind.CSV;
    String quote = csv ? character("quote", "\"", false) : "";
    String newline = NEWLINES.get(text("newline", "").toLowerCase(Locale.ROOT));
    if (newline == null) {
      throw RelationError.INVALID_SETTING
          .error("invalid value for NEWLINE")
          .withHint("Valid options are: 'LF', 'CRLF' and 'CR'.");
    }
    CopyFormat format =
        new CopyFormat(
            kind,
            character("delimiter", csv ? "," : "\t", columns.size() == 1),
            text("null", csv ? "" : "\\N"),
            quote,
            character("escape", csv ? quote : "\\", !csv),
            header(),
            new CopyFormat.Forced(
                places("force_quote", !reads),
                places("force_not_null", reads),
                places("force_null", reads)),
            charset(text("encoding", "UTF8")),
            newline,
            flag("fill_missing_fields"),
            tolerance());
    checkApart(format);
    return format;
  }

  private void checkKind() {
    for (String name : List.of("delimiter", "null", "reject_rows", "reject_percent")) {
      if (kind == CopyFormat.Kind.BINARY && given.containsKey(name)) {
        throw RelationError.MALFORMED_STATEMENT.error(
            "cannot specify " + name.toUpperCase(Locale.ROOT) + " in BINARY mode");
      }
    }
    if (kind == CopyFormat.Kind.BINARY && header() != CopyFormat.Header.NONE) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error("cannot specify HEADER in BINARY mode");
    }
    for (String name : List.of("quote", "force_quote", "force_not_null", "force_null")) {
      if (kind != CopyFormat.Kind.CSV && given.containsKey(name)) {
        throw RelationError.FEATURE_NOT_SUPPORTED.error(
            "COPY " + name.replace('_', ' ') + " available only in CSV mode");
      }
    }
  }

  /**
   * A reader must be able to tell the delimiter, the quote, NULL and a line's end from each other.
   */
  private static void checkApart(CopyFormat format) {
    String delimiter = format.delimiter();
    CharMatcher lineEnds = CharMatcher.anyOf("\r\n");
    if (lineEnds.matchesAnyOf(delimiter)) {
      throw RelationError.INVALID_SETTING.error(
          "COPY delimiter cannot be newline or carriage return");
    } else if (lineEnds.matchesAnyOf(format.nullText())) {
      throw RelationError.INVALID_SETTING.error(
          "COPY null representation cannot use newline or carriage return");
    } else if (format.kind() == CopyFormat.Kind.TEXT && delimiter.matches("[\\\\.a-z0-9]")) {
      throw RelationError.INVALID_SETTING.error("COPY delimiter cannot be \"" + delimiter + "\"");
    } else if (!delimiter.isEmpty()
        && (delimiter.equals(format.quote()) || delimiter.equals(format.escape()))) {
      throw RelationError.INVALID_SETTING.error(
          "COPY delimiter and "
              + (delimiter.equals(format.quote()) ? "quote" : "escape")
              + " must be different");
    } else if (CharMatcher.anyOf(delimiter).matchesAnyOf(format.nullText())) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "COPY delimiter must not appear in the NULL specification");
    } else if (CharMatcher.anyOf(format.quote()).matchesAnyOf(format.nullText())) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "CSV quote character must not appear in the NULL specification");
    }
  }

  private String text(String name, String otherwise) {
    if (!(given.get(name) instanceof Option option)) {
      return otherwise;
    }
    return Optional.ofNullable(option.text())
        .orElseThrow(() -> RelationError.MALFORMED_STATEMENT.error(name + " requires a parameter"));
  }

  private boolean flag(String name) {
    return given.get(name) instanceof Option option
        && switch (Objects.toString(option.text(), "true").toLowerCase(Locale.ROOT)) {
          case "true", "on", "1" -> true;
          case "false", "off", "0" -> false;
          default ->
              throw RelationError.MALFORMED_STATEMENT.error(
                  name
                      + " requires a Boolean value"
                      + (name.equals("header") ? " or \"match\"" : ""));
        };
  }

  private String character(String name, String otherwise, boolean mayBeOff) {
    String text = text(name, otherwise);
    if (mayBeOff && text.equalsIgnoreCase("off")) {
      return "";
    } else if (Utf8.encodedLength(text) != 1) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "COPY " + name + " must be a single one-byte character");
    }
    return text;
  }

  private CopyFormat.Header header() {
    if (!(given.get("header") instanceof Option option)
        || !"match".equalsIgnoreCase(option.text())) {
      return flag("header") ? CopyFormat.Header.PRESENT : CopyFormat.Header.NONE;
    } else if (!reads) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "cannot use \"match\" with HEADER in COPY TO");
    }
    return CopyFormat.Header.MATCHED;
  }

  private Set<Integer> places(String name, boolean applies) {
    if (!(given.get(name) instanceof Option option)) {
      return Set.of();
    } else if (!applies) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "COPY "
              + name.replace('_', ' ')
              + " only available using COPY "
              + (reads ? "TO" : "FROM"));
    } else if (option.children().isEmpty() && !"*".equals(option.text())) {
      throw RelationError.INVALID_SETTING.error(
          "argument to option \"" + name + "\" must be a list of column names");
    }
    Set<Integer> places = new HashSet<>();
    for (String column :
        option.children().isEmpty()
            ? columns
            : option.children().stream().map(Option::name).toList()) {
      places.add(
          IntStream.range(0, columns.size())
              .filter(i -> columns.get(i).equalsIgnoreCase(column))
              .findFirst()
              .orElseThrow(() ->
                  CopyError.COLUMN_NOT_COPIED.error(
                      name.toUpperCase(Locale.ROOT)
                          + " column \""
                          + column
                          + "\" not referenced by COPY")));
    }
    return Set.copyOf(places);
  }

  private static String charset(String encoding) {
    String name = CharMatcher.anyOf("-_ ").removeFrom(encoding).toLowerCase(Locale.ROOT);
    String known =
        CHARSETS.getOrDefault(
            name,
            name.replaceFirst("^win(dows)?(?=\\d)", "windows-")
                .replaceFirst("^iso8859", "ISO-8859-"));
    try {
      return Charset.forName(known).name();
    } catch (IllegalArgumentException _) {
      throw RelationError.INVALID_SETTING.error(
          "argument to option \"encoding\" must be a valid encoding name");
    }
  }

  private CopyFormat.@Nullable Tolerance tolerance() {
    boolean percent = given.containsKey("reject_percent");
    Integer limit = Ints.tryParse(text(percent ? "reject_percent" : "reject_rows", ""));
    if (limit == null) {
      if (flag("log_errors")) {
        throw RelationError.MALFORMED_STATEMENT.error("LOG ERRORS needs a SEGMENT REJECT LIMIT");
      }
      return null;
    } else if (!reads) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          "single row error handling is available only for data that is read");
    } else if (percent ? limit < 1 || limit > 100 : limit < 2) {
      throw RelationError.INVALID_SETTING.error(
          "segment reject limit in "
              + (percent ? "PERCENT must be between 1 and 100" : "ROWS must be 2 or larger")
              + " (got "
              + limit
              + ")");
    }
    return new CopyFormat.Tolerance(limit, percent, flag("log_errors"));
  }
}
