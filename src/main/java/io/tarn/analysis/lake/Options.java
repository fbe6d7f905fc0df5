package io.tarn.analysis.lake;

import com.google.common.primitives.Longs;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.Suggestion;
import io.tarn.syntax.tree.Option;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A statement's option list. An option that nothing has asked for is refused, never ignored. */
public final class Options {
  private final List<Option> written;
  private final Set<String> asked = new TreeSet<>();

  public Options(List<Option> written) {
    this.written = written;
  }

  public @Nullable Option find(String name) {
    asked.add(name);
    return Option.find(written, name).orElse(null);
  }

  public @Nullable String text(String name) {
    Option option = find(name);
    if (option != null && option.text() == null) {
      throw invalid(name)
          .withHint("It takes a literal; build the statement as dynamic SQL to use a variable.");
    }
    return option == null ? null : option.text();
  }

  public String required(String name) {
    if (text(name) instanceof String value) {
      return value;
    }
    throw LakeError.MISSING_LAKE_OPTION.error(name.toUpperCase(Locale.ROOT));
  }

  /** The value that the option's text, in upper case, stands for. */
  public <T> T choice(String name, Map<String, T> choices, T fallback) {
    String text = text(name);
    T value = text == null ? fallback : choices.get(text.toUpperCase(Locale.ROOT));
    if (value == null) {
      throw invalid(name)
          .withHint("It is one of: " + String.join(", ", new TreeSet<>(choices.keySet())) + ".");
    }
    return value;
  }

  public boolean flag(String name) {
    return flag(name, false);
  }

  public boolean flag(String name, boolean fallback) {
    return choice(name, Map.of("TRUE", true, "FALSE", false, "ON", true, "OFF", false), fallback);
  }

  public long number(String name, long least, long most, long fallback) {
    Long number = text(name) instanceof String text ? Longs.tryParse(text) : Long.valueOf(fallback);
    if (number == null || number < least || number > most) {
      throw invalid(name).withHint("It is a whole number from " + least + " to " + most + ".");
    }
    return number;
  }

  /** The options in the parentheses after one of these. */
  Options within(String name) {
    return new Options(find(name) instanceof Option option ? option.children() : List.of());
  }

  public SqlException invalid(String name) {
    SqlException error = LakeError.BAD_LAKE_OPTION.error(name.toUpperCase(Locale.ROOT));
    return find(name) instanceof Option option ? error.at(option.position()) : error;
  }

  public void refuseOthers() {
    for (Option option : written) {
      if (!asked.contains(option.name())) {
        throw GeneralError.UNSUPPORTED
            .error("the option " + option.name().toUpperCase(Locale.ROOT) + " here")
            .withHint(Suggestion.didYouMean(option.name(), asked))
            .at(option.position());
      }
    }
  }
}
