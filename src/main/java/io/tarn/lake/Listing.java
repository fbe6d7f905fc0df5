package io.tarn.lake;

import com.google.common.base.Splitter;
import io.tarn.ir.error.LakeError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that a path with Synapse's wildcards names, in the order of their names, and only
 * as far as it is asked to.
 */
public final class Listing {
  private static final int MOST_WILDCARDS = 10;
  private static final String ALL_BELOW = "**";

  private final Place place;
  private final Storage storage;
  private final List<String> parts;
  private final Predicate<List<String>> wanted;

  /** A name with wildcards, as the texts between them. */
  private record NamePattern(List<String> texts, boolean ignoresCase) {
    /** Each wildcard but the last takes as little as it can. Null if the name does not match. */
    @Nullable List<String> match(String name) {
      int end = name.length() - texts.getLast().length();
      int at = texts.getFirst().length();
      if (at > end || !holds(name, 0, texts.getFirst()) || !holds(name, end, texts.getLast())) {
        return null;
      }
      List<String> matched = new ArrayList<>();
      for (String text : texts.subList(1, texts.size() - 1)) {
        int found =
            IntStream.rangeClosed(at, end - text.length())
                .filter(i -> holds(name, i, text))
                .findFirst()
                .orElse(-1);
        if (found < 0) {
          return null;
        }
        matched.add(name.substring(at, found));
        at = found + text.length();
      }
      matched.add(name.substring(at, end));
      return matched;
    }

    private boolean holds(String name, int at, String text) {
      return name.regionMatches(ignoresCase, at, text, 0, text.length());
    }
  }

  private Listing(Place place, List<String> parts, Predicate<List<String>> wanted) {
    this.place = place;
    this.storage = place.storage().forListing();
    this.parts = parts;
    this.wanted = wanted;
  }

  /**
   * Returns the files, or throws if the path's fixed part is not there.
   *
   * @param wanted is asked about the wildcards matched so far; a folder that it turns down is not
   *     listed
   */
  public static Stream<ListedFile> of(Place place, Predicate<List<String>> wanted) {
    List<String> parts =
        new ArrayList<>(Splitter.on('/').omitEmptyStrings().splitToList(place.path()));
    if (place.endsWithSlash() || parts.isEmpty()) {
      parts.add("*");
    }
    check(place, parts);
    int fixed = (int) parts.stream().takeWhile(part -> !part.contains("*")).count();
    String start = String.join("/", parts.subList(0, fixed));
    if (fixed == parts.size() && place.storage().file(start) == null) {
      throw LakeError.NO_SUCH_FILE
          .error(place.shown())
          .withHint(
              place.storage().isFolder(start)
                  ? "It is a folder: end the path with a slash."
                  : null);
    }
    if (fixed < parts.size() && !place.storage().isFolder(start)) {
      throw LakeError.NO_SUCH_FOLDER.error(place.shown());
    }
    return new Listing(place, parts, wanted).below(start, fixed, List.of());
  }

  /** Every file in and below a folder that is not hidden. */
  public static List<StoredFile> allIn(Place folder) {
    return new Listing(folder, List.of(ALL_BELOW), _ -> true)
        .below(folder.path(), 0, List.of())
        .map(ListedFile::stored)
        .toList();
  }

  private static void check(Place place, List<String> parts) {
    String path =
        String.join(
            "/", parts.getLast().equals(ALL_BELOW) ? parts.subList(0, parts.size() - 1) : parts);
    if (path.contains(ALL_BELOW)) {
      throw LakeError.BAD_WILDCARDS.error(
          place.shown(), "two wildcards in a row are allowed only as a final /**");
    }
    if (place.path().chars().filter(c -> c == '*').count() > MOST_WILDCARDS) {
      throw LakeError.BAD_WILDCARDS.error(
          place.shown(), "it has more than " + MOST_WILDCARDS + " wildcards");
    }
  }

  private Stream<ListedFile> below(String path, int depth, List<String> matched) {
    if (depth == parts.size()) {
      return storage.file(path) instanceof StoredFile file
          ? Stream.of(new ListedFile(file, place.shownRoot() + path, matched))
          : Stream.empty();
    }
    String part = parts.get(depth);
    if (part.equals(ALL_BELOW)) {
      return descendants(path, new HashSet<>())
          .flatMap(file ->
              below(
                  file,
                  parts.size(),
                  extended(
                      matched, List.of(file.substring(path.isEmpty() ? 0 : path.length() + 1)))));
    }
    if (!part.contains("*")) {
      return below(Storage.join(path, part), depth + 1, matched);
    }
    NamePattern pattern = new NamePattern(Splitter.on('*').splitToList(part), place.ignoresCase());
    return visibleNames(path)
        .flatMap(name ->
            pattern.match(name) instanceof List<String> more && wanted.test(extended(matched, more))
                ? below(Storage.join(path, name), depth + 1, extended(matched, more))
                : Stream.empty());
  }

  /** Links can make a folder its own descendant. */
  private Stream<String> descendants(String folder, Set<String> seen) {
    return !seen.add(storage.address(folder))
        ? Stream.empty()
        : visibleNames(folder)
            .map(name -> Storage.join(folder, name))
            .flatMap(path -> storage.isFolder(path) ? descendants(path, seen) : Stream.of(path));
  }

  private Stream<String> visibleNames(String folder) {
    List<String> names = storage.names(folder);
    return names == null
        ? Stream.empty()
        : names.stream().filter(name -> !name.startsWith("_") && !name.startsWith(".")).sorted();
  }

  private static List<String> extended(List<String> matched, List<String> more) {
    return matched.isEmpty() ? more : Stream.concat(matched.stream(), more.stream()).toList();
  }
}
