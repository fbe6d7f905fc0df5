package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.collation.DictionaryOrder;
import io.tarn.ir.function.collation.LikeSql;
import io.tarn.ir.function.collation.Matching;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.collation.ValueKeys;
import io.tarn.ir.function.regex.SqlPatterns;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Alphabet;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys by which values compare, and LIKE. */
final class CollationForms extends Subject {
  /** The Latin, Greek and Cyrillic letters whose accents the SQL can take off. */
  private static final int[][] LETTERS = {{0xC0, 0x17F}, {0x386, 0x3CE}, {0x400, 0x45F}};

  /** Any other letter might have one, unless its script has none. */
  private static final String OTHER_LETTER =
      "(?![\\x{0}-\\x{17F}\\x{386}-\\x{3CE}\\x{400}-\\x{45F}\\x{5D0}-\\x{5EA}\\x{4E00}-\\x{9FFF}\\x{AC00}-\\x{D7A3}])\\p{L}";

  private static final String LEVEL = "\1";

  CollationForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(CollationKeys.TRIM_BLANKS, withoutTrailingBlanks("{0}"));
    forms.add(CollationKeys.FOLD_CASE, word(Word.LOWER, "{0}"));
    forms.add(
        CollationKeys.FOLD_ACCENTS,
        choose(
            isAscii("{0}"),
            "{0}",
            Templates.unless(finds("{0}", OTHER_LETTER), withoutAccents("{0}", _ -> true))));
    forms.add("fold_width", _ -> Templates.unless(finds("{0}", "[\\x{FF01}-\\x{FF5E}]"), "{0}"));
    forms.add(
        CollationKeys.DICTIONARY_KEY,
        call -> dictionaryKey(DictionaryOrder.of(Templates.argumentType(call, 0))));
    forms.add(Matching.LIKE, call -> like(call, false));
    forms.add(Matching.LIKE_WITH_CLASSES, call -> like(call, true));
    forms.add(SqlPatterns.LIKE, this::likeWithBackslash);
    forms.add(
        ValueKeys.UNPADDED_BYTES,
        word(Word.FROM_HEX, replacing(word(Word.HEX, "{0}"), "\\A((?:..)*?)(?:00)*\\z", "$1")));
    forms.add(
        ValueKeys.UUID_ORDER,
        replacing(
            replacing("{0}", "(.{18})-(.{4})-(.*)", "$3$2$1"),
            "(.{16})(..)(..)(..)(..)-(..)(..)-(..)(..)",
            "$1$9$8$7$6$5$4$3$2"));
    forms.add(OrderKeys.OF_LABEL, this::labelPlace);
  }

  private String labelPlace(Expr.Call call) {
    List<String> labels = ((Type.Enumeration) Templates.argumentType(call, 0)).labels();
    return typed(
        call,
        "array_position(%s, {0})".formatted(words.literal(labels, new Type.Array(Type.STRING))));
  }

  private String withoutAccents(String text, IntPredicate among) {
    StringBuilder from = new StringBuilder();
    StringBuilder to = new StringBuilder();
    for (int[] range : LETTERS) {
      IntStream.rangeClosed(range[0], range[1])
          .filter(letter -> among.test(letter) && CollationKeys.baseLetter(letter) != letter)
          .forEach(letter -> {
            from.appendCodePoint(letter);
            to.appendCodePoint(CollationKeys.baseLetter(letter));
          });
    }
    return translate(text, from.toString(), to.toString());
  }

  private String translate(String text, String from, String to) {
    return "translate(%s, %s, %s)".formatted(text, words.text(from), words.text(to));
  }

  /** Follows {@link DictionaryOrder}, since the keys of constants are made there. */
  private String dictionaryKey(DictionaryOrder order) {
    Collation collation = order.collation();
    Alphabet alphabet = order.alphabet();
    String trimmed = collation.ignoresTrailingBlanks() ? withoutTrailingBlanks("{0}") : "{0}";
    String folded = collation.ignoresCase() ? word(Word.LOWER, trimmed) : trimmed;
    String exact = collation.ignoresAccents() ? withoutAccents(folded, _ -> true) : folded;
    String cased = order.byWords() ? replacing("exact", "[-']", "") : "exact";
    String plain = "accented";
    for (Map.Entry<String, String> variant : alphabet.variants().entrySet()) {
      plain =
          "replace(%s, %s, %s)"
              .formatted(plain, words.text(variant.getKey()), words.text(variant.getValue()));
    }
    plain =
        withoutAccents(
            plain, letter -> Character.isLowerCase(letter) && alphabet.groupOf(letter) == null);
    String ties =
        String.join(
            " || " + words.text(LEVEL) + " || ",
            "''",
            choose(
                "accented = plain",
                "''",
                alphabet.has(Alphabet.Trait.ACCENTS_BACKWARDS) ? "reverse(accented)" : "accented"),
            choose(
                cased + " = accented",
                "''",
                replacing(replacing(cased, "\\P{Lu}", "l"), "\\p{Lu}", "u")),
            choose("exact = " + cased, "''", "exact"));
    String key = weights("plain", order) + " || " + choose("exact = plain", "''", ties);
    String any =
        words.let(
            "exact",
            exact,
            words.let("accented", word(Word.LOWER, cased), words.let("plain", plain, key)));
    String rare =
        "[\\x{0}-\\x{1F}]|"
            + OTHER_LETTER
            + (alphabet.has(Alphabet.Trait.PINYIN) ? "|[^\\x{0}-\\x{45F}]" : "")
            + "|[\\x{2160}-\\x{217F}\\x{24B6}-\\x{24E9}]";
    String usual = order.byWords() ? "[ -&(-*,.-9a-vx-z" : "[ -9a-vx-z";
    String letters =
        (alphabet.variants().containsKey("w") ? "" : "w")
            + (collation.ignoresCase()
                ? "A-VX-Z" + (alphabet.variants().containsKey("w") ? "" : "W")
                : "");
    return choose(
        matches("{0}", usual + letters + "]*"),
        "lower(" + trimmed + ")",
        Templates.unless(finds("{0}", rare), any));
  }

  private String weights(String plain, DictionaryOrder order) {
    String symbols = order.symbols();
    String marked =
        replacing(
            plain,
            "([" + exactly(symbols) + "]|[^\\x{0}-\\x{7E}\\p{L}\\p{Nd}])",
            DictionaryOrder.AFTER_SLASH + "$1");
    String weights =
        translate(
            marked,
            symbols,
            IntStream.range(0, symbols.length())
                .mapToObj(i -> Character.toString('A' + i))
                .collect(Collectors.joining()));
    for (String group : order.alphabet().ownLetters()) {
      for (int i = 1; i < group.length(); i++) {
        String weight = group.charAt(0) + Character.toString(Character.MAX_CODE_POINT) + i;
        weights =
            "replace(%s, %s, %s)"
                .formatted(weights, words.text(group.substring(i, i + 1)), words.text(weight));
      }
    }
    return weights;
  }

  private @Nullable String like(Expr.Call call, boolean classes) {
    Type.Text type = (Type.Text) Templates.argumentType(call, 0);
    LikeSql pattern = Matching.likeSql(call, classes);
    if (pattern == null) {
      return call.arguments().size() == 2 ? likeOfColumn(type, classes) : null;
    }
    String text = pattern.needsLowerCase() ? word(Word.LOWER, "{0}") : "{0}";
    String sql =
        pattern.asLike() instanceof String plain
            ? "%s LIKE %s ESCAPE %s"
                .formatted(
                    pattern.ignoresPadding() ? withoutTrailingBlanks(text) : text,
                    words.text(plain),
                    words.text("\\"))
            : matches(text, pattern.asExpression());
    return pattern.needsAscii() ? Templates.when(isAscii("{0}"), sql) : sql;
  }

  private String folded(String text, Collation collation) {
    return collation.ignoresCase() ? word(Word.LOWER, text) : text;
  }

  private static boolean foldsMoreThanCase(Collation collation) {
    return collation.ignoresAccents() || CollationKeys.ignoresWidth(collation);
  }

  private @Nullable String likeOfColumn(Type.Text type, boolean classes) {
    Collation collation = Objects.requireNonNullElse(type.collation(), Collation.CODE_POINTS);
    if (foldsMoreThanCase(collation)) {
      return null;
    }
    String sql = "%s LIKE %s".formatted(folded("{0}", collation), folded("{1}", collation));
    boolean pads = collation.ignoresTrailingBlanks() && !type.national();
    return Templates.unless(
        finds("{1}", classes ? "[\\[\\\\]" : "\\\\") + (pads ? " OR " + finds("{0}", " \\z") : ""),
        sql);
  }

  /** Engines take a backslash only before a wildcard or another backslash. */
  private String likeWithBackslash(Expr.Call call) {
    String sql = "{0} LIKE {1} ESCAPE " + words.text("\\");
    return Templates.constant(call, 1) instanceof String pattern && !pattern.contains("\\")
        ? "{0} LIKE {1}"
        : Templates.when(matches("{1}", "(?:[^\\\\]++|\\\\[%_\\\\])*+"), sql);
  }
}
