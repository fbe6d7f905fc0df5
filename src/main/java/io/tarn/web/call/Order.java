package io.tarn.web.call;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.ir.Dialect;
import io.tarn.ir.session.NamedValue;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Members;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks to have run.
 *
 * @param dialect null for the session's present one, as is the database
 * @param session null for one that ends with the call
 * @param wantsTexts whether every value but NULL is given as a string
 */
public record Order(
    String sql,
    @Nullable Dialect dialect,
    @Nullable String database,
    List<NamedValue> parameters,
    @Nullable String session,
    boolean isProfiled,
    boolean wantsTexts) {
  /** What errors call the client's own text. */
  public static final String SOURCE = "query";

  private static final int MOST_PARAMETERS = 65_535;
  private static final int MOST_DIGITS = 1000;
  private static final Pattern NAME = Pattern.compile("[@:$]?(\\w{1,128})");

  public static Members membersOf(Exchange exchange) throws IOException {
    return exchange.body(
        exchange.visit().limits().messageBytes(),
        "sql",
        "dialect",
        "database",
        "parameters",
        "session",
        "profile",
        "valuesAsText");
  }

  public static Order of(Members body) {
    return new Order(
        body.text("sql"),
        dialectIn(body),
        body.optionalText("database"),
        body.node("parameters") instanceof JsonNode given ? parameters(given) : List.of(),
        body.optionalText("session"),
        body.flag("profile"),
        body.flag("valuesAsText"));
  }

  public static @Nullable Dialect dialectIn(Members body) {
    return body.optionalText("dialect") instanceof String id
        ? Dialect.withId(id)
            .orElseThrow(() ->
                Refusal.badRequest(
                    "There is no dialect '%s'. Choose one of: %s."
                        .formatted(
                            id,
                            Arrays.stream(Dialect.values())
                                .map(Dialect::id)
                                .collect(Collectors.joining(", ")))))
        : null;
  }

  private static List<NamedValue> parameters(JsonNode given) {
    if (!given.isContainerNode() || given.size() > MOST_PARAMETERS) {
      throw Refusal.badRequest(
          "The member \"parameters\" must be an array or an object, of at most "
              + MOST_PARAMETERS
              + " values.");
    }
    if (given.isArray()) {
      return IntStream.range(0, given.size())
          .mapToObj(i -> new NamedValue(Integer.toString(i + 1), value(given.get(i))))
          .toList();
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<NamedValue> values = new ArrayList<>();
    for (Map.Entry<String, JsonNode> member : given.properties()) {
      Matcher name = NAME.matcher(member.getKey());
      if (!name.matches() || !seen.add(name.group(1))) {
        throw Refusal.badRequest(
            "The parameter \"" + member.getKey() + "\" is not a name, or is given twice.");
      }
      values.add(new NamedValue(name.group(1), value(member.getValue())));
    }
    return values;
  }

  /** An array or an object is passed as its JSON. */
  private static @Nullable Object value(JsonNode node) {
    return switch (node.getNodeType()) {
      case NULL -> null;
      case BOOLEAN -> node.booleanValue();
      case STRING -> node.textValue();
      case NUMBER -> number(node);
      default -> ApiJson.write(node);
    };
  }

  private static Object number(JsonNode node) {
    if (node.isIntegralNumber() && node.canConvertToLong()) {
      return node.longValue();
    }
    BigDecimal exact = node.decimalValue();
    if (Math.abs((long) exact.scale()) > MOST_DIGITS) {
      throw Refusal.badRequest(
          "A number among the parameters has more than " + MOST_DIGITS + " digits.");
    }
    return exact.setScale(Math.max(0, exact.scale()));
  }
}
