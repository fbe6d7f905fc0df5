package io.tarn.tds.value;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.type.Alphabet;
import io.tarn.tds.wire.MessageWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;

/** An encoding of varchar, with a collation by which clients know it. */
public enum CodePage {
  WESTERN("windows-1252", 0x0409),
  CENTRAL_EUROPEAN("windows-1250", 0x0415),
  CYRILLIC("windows-1251", 0x0419),
  GREEK("windows-1253", 0x0408),
  HEBREW("windows-1255", 0x040D),
  ARABIC("windows-1256", 0x0401),
  CHINESE("GBK", 0x0804),
  UTF8("UTF-8", 0x0409);

  public static final int COLLATION_BYTES = 5;

  private static final long LOCALE = 0xF_FFFF;
  private static final long BLIND_TO_CASE_KANA_AND_WIDTH = 0x00D0_0000;
  private static final long IN_UTF8 = 0x0400_0000;
  private static final long VERSION_100 = 0x2000_0000;

  /** That of SQL_Latin1_General_CP1_CI_AS. */
  private static final long WESTERN_SORT_ORDER = 52L << Integer.SIZE;

  private final String charset;
  private final int locale;

  CodePage(String charset, int locale) {
    this.charset = charset;
    this.locale = locale;
  }

  /** The code page of a collation's language, whether or not the collation is one of UTF-8. */
  public static CodePage of(String collation) {
    String wanted =
        Objects.requireNonNullElse(Alphabet.find(collation), Alphabet.ENGLISH).codePage();
    return Arrays.stream(values())
        .filter(page -> page.charset().equals(Charset.forName(wanted)))
        .findFirst()
        .orElse(WESTERN);
  }

  /**
   * The code page of a collation that a client sends; one that names none means the connection's.
   */
  static CodePage ofWire(long collation, CodePage otherwise) {
    if ((collation & IN_UTF8) != 0) {
      return UTF8;
    }
    if ((collation & LOCALE) == 0) {
      return otherwise;
    }
    for (CodePage page : values()) {
      if (page.locale == (collation & LOCALE)) {
        return page;
      }
    }
    throw GeneralError.UNSUPPORTED.error(
        "varchar in the code page of locale " + (collation & LOCALE));
  }

  public void describe(MessageWriter out) {
    long variant = this == UTF8 ? IN_UTF8 | VERSION_100 : this == WESTERN ? WESTERN_SORT_ORDER : 0;
    out.integer(locale | BLIND_TO_CASE_KANA_AND_WIDTH | variant, COLLATION_BYTES);
  }

  Charset charset() {
    return Charset.forName(charset);
  }
}
