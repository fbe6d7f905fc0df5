package io.tarn.differential;

import io.tarn.analysis.postgres.function.PostgresFunctions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Forms for each of PostgreSQL's operators, and each of its functions that Tarn has, on the sampled
 * types.
 */
final class CatalogCalls {
  /**
   * The stable functions are those of the time zone and of text; the others read the clock or the
   * catalog. Those named after types are the insides of casts, and the pattern operators those of
   * indexes.
   */
  private static final String SIGNATURES =
      """
      SELECT coalesce(oprname, proname), oprname IS NOT NULL,
        ARRAY(SELECT format_type(type, NULL) FROM unnest(proargtypes) WITH ORDINALITY AS a (type, place) ORDER BY place)
      FROM pg_proc LEFT JOIN pg_operator ON oprcode = pg_proc.oid
      WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f' AND NOT proretset AND pronargs > 0 AND proname !~ '^pg_|_pattern_|_record$'
        AND (oprname IS NOT NULL OR proname NOT IN (SELECT typname FROM pg_type))
        AND (provolatile = 'i' OR provolatile = 's' AND (
          'timestamptz'::regtype = ANY (proargtypes) AND (proname, pronargs) <> ('age', 1) OR proname ~ '^(to_(char|date|number|timestamp)|convert|array_to|concat|format$|quote|json)'))
      ORDER BY 1, 3
      """;

  private static final String ANY =
      "<<{int};{numeric};{text};{bool};{date};{interval};{jsonb};{double}>>";

  private static final Map<String, String> OPERANDS =
      Map.ofEntries(
          Map.entry("integer", "<<{int};{smallint};{smallint}>>"),
          Map.entry("boolean", "{bool}"),
          Map.entry("double precision", "{double}"),
          Map.entry("character", "{char}"),
          Map.entry("character varying", "{varchar}"),
          Map.entry("timestamp without time zone", "{timestamp}"),
          Map.entry("timestamp with time zone", "{timestamptz}"),
          Map.entry("time without time zone", "{time}"),
          Map.entry("integer[]", "{ints}"),
          Map.entry("text[]", "{texts}"),
          Map.entry("json", "{jsonb}::json"),
          Map.entry("anyarray", "{ints}"),
          Map.entry("anycompatiblearray", "{ints}"),
          Map.entry("anycompatible", "{int}"),
          Map.entry("anyelement", ANY),
          Map.entry("anynonarray", ANY),
          Map.entry("\"any\"", ANY));

  private CatalogCalls() {}

  static List<String> of(Connection postgres) throws SQLException {
    Set<String> known = PostgresFunctions.LIBRARY.names();
    List<String> forms = new ArrayList<>();
    try (var statement = postgres.createStatement();
        ResultSet rows = statement.executeQuery(SIGNATURES)) {
      while (rows.next()) {
        String name = rows.getString(1);
        List<String> operands =
            Stream.of((String[]) rows.getArray(3).getArray()).map(CatalogCalls::operand).toList();
        boolean sampled = !operands.contains("");
        if (sampled && rows.getBoolean(2)) {
          // A symbol stands for itself, and not for a choice among spellings.
          String symbol = " " + name.replace("<<", "«").replace(">>", "»") + " ";
          forms.add(
              operands.size() == 1 ? symbol + operands.getFirst() : String.join(symbol, operands));
        } else if (sampled && known.contains(name)) {
          forms.add("\"" + name + "\"(" + String.join(", ", operands) + ")");
        }
      }
    }
    return forms;
  }

  /** Empty for a type that is not sampled. */
  private static String operand(String type) {
    return OPERANDS.getOrDefault(
        type,
        SampledType.ALL.stream().anyMatch(each -> each.name().equals(type))
            ? "{" + type + "}"
            : "");
  }

  static String fill(String form, Dice dice, UnaryOperator<String> operand) {
    return Forms.fill(form, dice, operand).replace("«", "<<").replace("»", ">>");
  }
}
