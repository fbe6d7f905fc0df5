package io.tarn.engine.sql;

import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An entry's SQL, in which a number in braces stands for an argument. */
public record Template(String text) {
  private static final Pattern PLACE = Pattern.compile("\\{(\\d+)}");

  /** How often each argument is used. */
  public int[] uses(int argumentCount) {
    int[] uses = new int[argumentCount];
    fill(Collections.nCopies(argumentCount, ""), uses);
    return uses;
  }

  public String fill(List<String> arguments) {
    return fill(arguments, new int[arguments.size()]);
  }

  /** Whether a mark in braces stands outside its quoted strings. */
  public boolean has(String mark) {
    return !with(mark, "").equals(this);
  }

  /** The template with SQL in the place of such a mark. */
  public Template with(String mark, String sql) {
    String[] parts = text.split("'", -1);
    for (int i = 0; i < parts.length; i += 2) {
      parts[i] = parts[i].replace(mark, sql);
    }
    return new Template(String.join("'", parts));
  }

  /** Braces inside a quoted string of the template are text. */
  private String fill(List<String> arguments, int[] uses) {
    StringBuilder sql = new StringBuilder();
    Matcher place = PLACE.matcher(text);
    boolean quoted = false;
    int at = 0;
    while (at < text.length()) {
      char next = text.charAt(at);
      if (next == '{' && !quoted && place.region(at, text.length()).lookingAt()) {
        int index = Integer.parseInt(place.group(1));
        uses[index]++;
        sql.append(arguments.get(index));
        at = place.end();
      } else {
        quoted ^= next == '\'';
        sql.append(next == 0 ? "' || chr(0) || '" : String.valueOf(next));
        at++;
      }
    }
    return sql.toString();
  }
}
