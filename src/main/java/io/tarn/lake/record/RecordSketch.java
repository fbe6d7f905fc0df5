package io.tarn.lake.record;

import io.tarn.ir.function.json.JsonText;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.lake.FieldProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A summary of some records, of bounded size, which can be stored and merged with others. */
public final class RecordSketch {
  /** The limit on a record's own keys, and again on the paths below them. */
  private static final int MOST_PATHS = 10_000;

  private static final int MOST_EXAMPLES = 2000;
  private static final int MOST_VALUES_OF_EXAMPLE = 100;

  private final PathSketch root = new PathSketch(List.of());
  private final List<PathSketch> paths = new ArrayList<>();
  private final Random chance = new Random(1);
  private final List<Map<String, String>> examples = new ArrayList<>();
  private final List<Map.Entry<String, String>> current = new ArrayList<>();
  private long records;
  private long examplesOffered;
  private boolean lacksFields;
  private boolean isNovel;

  /** The form in which it is stored. */
  public record Stored(
      long records,
      List<PathSketch.Stored> paths,
      List<Map<String, String>> examples,
      boolean lacksFields) {}

  /**
   * A record is an example if it shows something new, and otherwise by a chance that falls as more
   * are seen.
   */
  public void add(JsonRecord record) {
    isNovel = false;
    current.clear();
    for (int member = 0; member < record.size(); member++) {
      if (child(root, record.key(member)) instanceof PathSketch path) {
        add(path, DocumentParts.kind(String.valueOf(record.initial(member))), record.text(member));
      }
    }
    records++;
    if (isNovel || chance.nextLong(records) < MOST_EXAMPLES / 50) {
      offer(
          current.stream()
              .collect(
                  Collectors.toMap(
                      Map.Entry::getKey,
                      entry -> PathSketch.shortened(entry.getValue()),
                      (first, _) -> first)));
    }
  }

  private void add(PathSketch path, String kind, String text) {
    isNovel |= path.count(records, kind);
    boolean isContainer = kind.equals("map") || kind.equals("array");
    if (current.size() < MOST_VALUES_OF_EXAMPLE) {
      current.add(Map.entry(path.name, isContainer ? "" : text));
    }
    if (isContainer) {
      addParts(path, new JsonText(text), kind.equals("array"));
    } else if (!kind.equals("null")) {
      isNovel |= path.addScalar(text);
    }
  }

  private void addParts(PathSketch path, JsonText container, boolean isArray) {
    for (JsonText.Member member = container.first(0);
        member != null;
        member = container.next(0, member)) {
      if (child(path, isArray ? FieldProfile.ELEMENTS : container.key(member))
          instanceof PathSketch part) {
        String json = container.text().substring(member.value(), container.end(member.value()));
        add(part, DocumentParts.kind(json), DocumentParts.text(json));
      }
    }
  }

  /** Null if the path is new and there is no room for it. */
  private @Nullable PathSketch child(PathSketch parent, String step) {
    PathSketch child = parent.children.get(step);
    if (child == null) {
      int outermost = root.children.size();
      if ((parent.path.isEmpty() ? outermost : paths.size() - outermost) == MOST_PATHS) {
        lacksFields = true;
        return null;
      }
      child = new PathSketch(Stream.concat(parent.path.stream(), Stream.of(step)).toList());
      parent.children.put(step, child);
      paths.add(child);
    }
    return child;
  }

  private void offer(Map<String, String> example) {
    examplesOffered++;
    if (examples.size() < MOST_EXAMPLES) {
      examples.add(example);
    } else if (chance.nextLong(examplesOffered) < MOST_EXAMPLES) {
      examples.set(chance.nextInt(MOST_EXAMPLES), example);
    }
  }

  public void add(Stored other) {
    records += other.records();
    lacksFields |= other.lacksFields();
    other.examples().forEach(this::offer);
    for (PathSketch.Stored stored : other.paths()) {
      PathSketch path = root;
      for (String step : stored.path()) {
        path = path == null ? null : child(path, step);
      }
      if (path != null) {
        path.add(stored);
      }
    }
  }

  public Stored stored() {
    return new Stored(
        records,
        paths.stream().map(PathSketch::stored).toList(),
        List.copyOf(examples),
        lacksFields);
  }

  public FieldProfile profile() {
    return new FieldProfile(
        records,
        paths.stream()
            .map(PathSketch::field)
            .sorted(
                Comparator.comparingLong(FieldProfile.Field::records)
                    .reversed()
                    .thenComparing(FieldProfile.Field::name))
            .toList(),
        List.copyOf(examples),
        lacksFields);
  }
}
