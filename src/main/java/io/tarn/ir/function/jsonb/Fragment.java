package io.tarn.ir.function.jsonb;

import com.google.common.base.CharMatcher;
import io.tarn.ir.function.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A value within the text of a valid document. Reading parts through this takes nothing else apart.
 */
record Fragment(JsonText document, int start) {
  private static final CharMatcher NO_BLANK = CharMatcher.anyOf(" \t\r\n").negate().precomputed();

  /** A loop over a long array's elements would otherwise read all of it for each one. */
  private static final LastDocument<Listing> LISTED = new LastDocument<>();

  private static final int FEW_ELEMENTS = 16;

  private record Listing(int container, List<JsonText.Member> members) {}

  static Fragment of(Object document) {
    String text = (String) document;
    return new Fragment(new JsonText(text), NO_BLANK.indexIn(text));
  }

  JsonText.Kind kind() {
    return document.kind(start);
  }

  boolean isArray() {
    return kind() == JsonText.Kind.ARRAY;
  }

  boolean isObject() {
    return kind() == JsonText.Kind.OBJECT;
  }

  boolean isNull() {
    return kind() == JsonText.Kind.NULL;
  }

  boolean isString() {
    return kind() == JsonText.Kind.STRING;
  }

  String written() {
    return document.text().substring(start, document.end(start));
  }

  /** A string's content, null for JSON's null, and the text of any other value. */
  @Nullable String content() {
    return isString() ? string(start) : isNull() ? null : written();
  }

  /** The elements of an array, or the values of an object. */
  List<Fragment> values() {
    return members().stream().map(this::valueOf).toList();
  }

  /** The keys and values of an object as they are written, repeated keys included. */
  List<Map.Entry<String, Fragment>> entries() {
    return members().stream()
        .map(member -> Map.entry(string(member.start()), valueOf(member)))
        .toList();
  }

  /** The last value of an object's key; null if there is none, or this is no object. */
  @Nullable Fragment field(String key) {
    Fragment found = null;
    for (JsonText.Member member = isObject() ? document.first(start) : null;
        member != null;
        member = document.next(start, member)) {
      found = document.hasKey(member, key) ? valueOf(member) : found;
    }
    return found;
  }

  /** Counts from 0, or from the end if negative; null if there is no such element. */
  @Nullable Fragment element(long index) {
    List<JsonText.Member> members = isArray() ? elements() : List.of();
    long place = index < 0 ? index + members.size() : index;
    return place < 0 || place >= members.size() ? null : valueOf(members.get((int) place));
  }

  int length() {
    return elements().size();
  }

  private List<JsonText.Member> elements() {
    if (LISTED.of(document.text()) instanceof Listing known && known.container == start) {
      return known.members;
    }
    List<JsonText.Member> members = members();
    if (members.size() > FEW_ELEMENTS) {
      LISTED.remember(document.text(), new Listing(start, members));
    }
    return members;
  }

  Json tree() {
    return switch (kind()) {
      case NULL -> Json.Word.NULL;
      case BOOLEAN -> document.text().charAt(start) == 't' ? Json.Word.TRUE : Json.Word.FALSE;
      case STRING -> new Json.Text(string(start));
      case NUMBER -> new Json.Numeric(JsonInput.number(written()));
      case ARRAY -> new Json.Items(values().stream().map(Fragment::tree).toList());
      case OBJECT -> {
        SortedMap<String, Json> values = new TreeMap<>(Json.KEY_ORDER);
        members().forEach(member -> values.put(string(member.start()), valueOf(member).tree()));
        yield new Json.Members(values);
      }
    };
  }

  private List<JsonText.Member> members() {
    List<JsonText.Member> members = new ArrayList<>();
    for (JsonText.Member member = document.first(start);
        member != null;
        member = document.next(start, member)) {
      members.add(member);
    }
    return members;
  }

  private Fragment valueOf(JsonText.Member member) {
    return new Fragment(document, member.value());
  }

  private String string(int at) {
    return JsonInput.checkedString(document.string(at));
  }
}
