package io.tarn.session;

import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.session.LoggedQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Orders the fields of an open table by how likely they are to be wanted next in a query. What
 * counts most is how often a field is in the same records as the query's fields and filters, then
 * its use in past queries, and then how many records have it at all.
 */
final class FieldRanking {
  private static final Pattern FILTER =
      Pattern.compile(
          "([\\p{L}\\p{N}_]++)[]\"`']*+(?:\\s+AS\\s+\\w+\\s*\\))?\\s*+=\\s*+(?:N?'([^']*+)'|([-\\w.]++))",
          Pattern.CASE_INSENSITIVE);
  private static final int LATEST_QUERIES = 200;
  private static final int LONGEST_QUERY = 2000;
  private static final double WEIGHT_OF_HISTORY = 0.8;
  private static final double WEIGHT_OF_SHARE = 0.25;

  private final FieldProfile profile;
  private final Set<String> mentioned = new HashSet<>();
  private final Map<String, Double> together = new HashMap<>();
  private final Map<String, Double> pastUse = new HashMap<>();

  /** Takes the query without the word that is being typed. */
  FieldRanking(String table, FieldProfile profile, String query, List<LoggedQuery> history) {
    this.profile = profile;
    Set<String> words = words(query);
    profile.fields().stream()
        .filter(field -> words.containsAll(field.path()))
        .forEach(field -> mentioned.add(field.name()));
    if (!mentioned.isEmpty()) {
      List<Map<String, String>> alike = examplesFor(query);
      alike.forEach(example ->
          example.keySet().forEach(name -> together.merge(name, 1.0 / alike.size(), Double::sum)));
    }
    history
        .subList(Math.max(0, history.size() - LATEST_QUERIES), history.size())
        .forEach(past -> learn(table, past));
  }

  private static Set<String> words(String text) {
    return Completions.WORD
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  /**
   * The examples that agree with the query in the most ways; a filter counts as much as two fields.
   */
  private List<Map<String, String>> examplesFor(String query) {
    Map<String, String> filters = new HashMap<>();
    for (Matcher filter = FILTER.matcher(query); filter.find(); ) {
      for (String name : mentioned) {
        if (name.equals(filter.group(1)) || name.endsWith("." + filter.group(1))) {
          filters.put(name, Objects.requireNonNullElse(filter.group(2), filter.group(3)));
        }
      }
    }
    NavigableMap<Integer, List<Map<String, String>>> byAgreement =
        new TreeMap<>(Map.of(0, List.of()));
    for (Map<String, String> example : profile.examples()) {
      int agreement = 0;
      for (String name : mentioned) {
        if (example.get(name) instanceof String value) {
          agreement += value.equalsIgnoreCase(filters.get(name)) ? 3 : 1;
        }
      }
      if (agreement > 0) {
        byAgreement.computeIfAbsent(agreement, _ -> new ArrayList<>()).add(example);
      }
    }
    return byAgreement.lastEntry().getValue();
  }

  /** A query that gave rows speaks for its fields, and one that gave none against them. */
  private void learn(String table, LoggedQuery past) {
    if (past.rows() instanceof Long rows) {
      Set<String> words =
          words(past.text().substring(0, Math.min(past.text().length(), LONGEST_QUERY)));
      if (words.stream().anyMatch(table::equalsIgnoreCase)) {
        words.forEach(word -> pastUse.merge(word, rows > 0 ? 1 : -0.25, Double::sum));
      }
    }
  }

  /** The keys directly under a path, the best first. */
  Stream<String> under(List<String> path) {
    return profile.fields().stream()
        .filter(field ->
            !field.isInArray() && field.path().subList(0, field.path().size() - 1).equals(path))
        .sorted(Comparator.comparingDouble(this::score).reversed())
        .map(field -> field.path().getLast());
  }

  private double score(FieldProfile.Field field) {
    double use = pastUse.getOrDefault(field.path().getLast(), 0.0);
    return (mentioned.contains(field.name()) ? 0 : together.getOrDefault(field.name(), 0.0))
        + WEIGHT_OF_HISTORY * use / (Math.abs(use) + 1)
        + WEIGHT_OF_SHARE * field.records() / profile.records();
  }
}
