package io.tarn.cli;

import com.google.common.primitives.Ints;
import io.tarn.ir.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The options and operands that a command was given. */
final class Call {

  private final CommandLine line;

  Call(List<String> arguments, Set<Flag> allowed) {
    Options options = new Options().addOption(Flag.HELP.option());
    for (Flag flag : allowed) {
      options.addOption(flag.option());
    }
    try {
      line =
          DefaultParser.builder()
              .setAllowPartialMatching(false)
              .setStripLeadingAndTrailingQuotes(false)
              .get()
              .parse(options, arguments.toArray(new String[0]));
    } catch (ParseException problem) {
      throw new WrongCall(problem.getMessage() + " (see tarn --help)");
    }
  }

  boolean has(Flag flag) {
    return line.hasOption(flag.word());
  }

  List<String> all(Flag flag) {
    return has(flag) ? List.of(line.getOptionValues(flag.word())) : List.of();
  }

  List<String> operands() {
    return line.getArgList();
  }

  /** Takes what to say if there is not exactly one. */
  String onlyOperand(String need) {
    if (operands().size() != 1 || operands().getFirst().isEmpty()) {
      throw new WrongCall(need);
    }
    return operands().getFirst();
  }

  void refuseOperands() {
    if (!operands().isEmpty()) {
      throw new WrongCall("unexpected argument '" + operands().getFirst() + "' (see tarn --help)");
    }
  }

  Path home(Path otherwise) {
    String folder = single(Flag.HOME, otherwise.toString());
    if (folder.isEmpty() || Files.isRegularFile(Path.of(folder))) {
      throw new WrongCall("--home needs a folder, not '" + folder + "'");
    }
    return Path.of(folder);
  }

  Dialect dialect() {
    return dialect(single(Flag.DIALECT, Dialect.TSQL.id()));
  }

  static Dialect dialect(String id) {
    Optional<Dialect> dialect = Dialect.withId(id);
    if (dialect.isPresent()) {
      return dialect.get();
    }
    throw new WrongCall(
        "there is no dialect '"
            + id
            + "'; use "
            + Arrays.stream(Dialect.values()).map(Dialect::id).collect(Collectors.joining(" or ")));
  }

  Format format() {
    return format(single(Flag.FORMAT, Format.TABLE.name()));
  }

  static Format format(String name) {
    for (Format format : Format.values()) {
      if (format.name().equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new WrongCall("there is no format '" + name + "'; use table, csv or json");
  }

  Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String pair : pairs(Flag.VAR, "NAME=VALUE")) {
      variables.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    return variables;
  }

  List<String> mounts() {
    return pairs(Flag.MOUNT, "PREFIX=DIR");
  }

  private List<String> pairs(Flag flag, String form) {
    for (String pair : all(flag)) {
      if (pair.indexOf('=') < 1) {
        throw new WrongCall(flag + " needs " + form + ", not '" + pair + "'");
      }
    }
    return all(flag);
  }

  /** A whole number within bounds. */
  int number(Flag flag, int least, int most, long otherwise) {
    String given = single(flag, Long.toString(otherwise));
    if (Ints.tryParse(given) instanceof Integer number && number >= least && number <= most) {
      return number;
    }
    throw new WrongCall(
        flag + " needs a whole number from " + least + " to " + most + ", not '" + given + "'");
  }

  String single(Flag flag, String otherwise) {
    List<String> values = all(flag);
    if (values.size() > 1) {
      throw new WrongCall(flag + " is given more than once");
    }
    return values.isEmpty() ? otherwise : values.getFirst();
  }
}
