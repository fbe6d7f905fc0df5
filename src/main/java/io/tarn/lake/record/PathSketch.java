package io.tarn.lake.record;

import com.google.common.base.Ascii;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.FrequentItemsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;

/** The values that records have at one path, and the paths below it. */
public final class PathSketch {
  private static final List<String> KINDS =
      List.of("string", "number", "boolean", "map", "array", "null");
  private static final int DISTINCT_BITS = 12;
  private static final int COUNTED_VALUES = 128;
  private static final int COMMON_VALUES = 5;
  private static final int LONGEST_VALUE = 60;

  final List<String> path;
  final String name;
  final Map<String, PathSketch> children = new HashMap<>();
  private final long[] kinds = new long[KINDS.size()];
  private final FrequentItemsSketch<String> common = new FrequentItemsSketch<>(COUNTED_VALUES);
  private final HllUnion distinct = new HllUnion(DISTINCT_BITS);
  private ValueKind reading = ValueKind.NOTHING;
  private long records;
  private long lastRecord = -1;

  /** The form in which it is stored. */
  public record Stored(
      List<String> path,
      long records,
      List<Long> kinds,
      String reading,
      String distinct,
      String common) {}

  PathSketch(List<String> path) {
    this.path = path;
    this.name = FieldProfile.nameOf(path);
  }

  /**
   * Counts a value of the record with this number, and returns whether it is the first of its kind.
   */
  boolean count(long record, String kind) {
    records += record == lastRecord ? 0 : 1;
    lastRecord = record;
    return kinds[KINDS.indexOf(kind)]++ == 0;
  }

  /** Returns whether the value is one of the field's first few, and has not been seen before. */
  boolean addScalar(String text) {
    // The sketch would pass over an empty string.
    distinct.update(text.isEmpty() ? "\0" : text);
    if (reading != ValueKind.TEXT) {
      reading = reading.with(ValueKind.of(text));
    }
    int before = common.getNumActiveItems();
    common.update(shortened(text));
    return before < COUNTED_VALUES / 8
        && common.getNumActiveItems() > before
        && common.getMaximumError() == 0;
  }

  static String shortened(String text) {
    return Ascii.truncate(text, LONGEST_VALUE, "...");
  }

  Stored stored() {
    Base64.Encoder encoder = Base64.getEncoder();
    return new Stored(
        path,
        records,
        Arrays.stream(kinds).boxed().toList(),
        reading.name(),
        encoder.encodeToString(distinct.getResult().toCompactByteArray()),
        encoder.encodeToString(common.toByteArray(new ArrayOfStringsSerDe())));
  }

  void add(Stored other) {
    records += other.records();
    Arrays.setAll(kinds, i -> kinds[i] + other.kinds().get(i));
    reading = reading.with(ValueKind.valueOf(other.reading()));
    distinct.update(HllSketch.heapify(Base64.getDecoder().decode(other.distinct())));
    common.merge(
        FrequentItemsSketch.getInstance(
            MemorySegment.ofArray(Base64.getDecoder().decode(other.common())),
            new ArrayOfStringsSerDe()));
  }

  FieldProfile.Field field() {
    Map<String, Long> seen = new LinkedHashMap<>();
    KINDS.forEach(kind -> seen.put(kind, kinds[KINDS.indexOf(kind)]));
    Map<String, Long> frequent = new TreeMap<>();
    for (FrequentItemsSketch.Row<String> row :
        common.getFrequentItems(ErrorType.NO_FALSE_POSITIVES)) {
      frequent.put(row.getItem(), row.getLowerBound());
    }
    long estimate = Math.min(Math.round(distinct.getEstimate()), common.getStreamLength());
    return new FieldProfile.Field(
        path,
        name,
        records,
        greatest(seen, KINDS.size()),
        estimate,
        greatest(frequent, COMMON_VALUES),
        type());
  }

  private static Map<String, Long> greatest(Map<String, Long> counts, int most) {
    return counts.entrySet().stream()
        .filter(count -> count.getValue() > 0)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(most)
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, Map.Entry::getValue, Long::sum, LinkedHashMap::new));
  }

  private Type type() {
    boolean hasMaps = kinds[KINDS.indexOf("map")] > 0;
    boolean hasArrays = kinds[KINDS.indexOf("array")] > 0;
    if (!hasMaps && !hasArrays) {
      return reading.type();
    } else if (reading != ValueKind.NOTHING || hasMaps == hasArrays) {
      return Type.Document.ANY;
    }
    return hasMaps
        ? Type.Document.MAP
        : new Type.Document(Type.Document.Shape.ARRAY, Type.Document.ANY);
  }
}
