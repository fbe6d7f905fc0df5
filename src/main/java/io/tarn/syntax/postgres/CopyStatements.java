package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.RelationError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** COPY, and Greenplum's CREATE EXTERNAL TABLE, which has COPY's older options. */
final class CopyStatements {
  private static final Set<String> VALUED =
      Vocabulary.words("delimiter null quote escape encoding newline formatter");
  private static final Set<String> FLAGS = Vocabulary.words("header freeze");

  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private final List<Option> options = new ArrayList<>();

  CopyStatements(Grammar grammar, Position position) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = position;
  }

  /** Reads from after COPY. */
  Statement copy() {
    if (tokens.accept("binary")) {
      add("format", "binary");
    }
    Statement query =
        tokens.at("(") ? tokens.parenthesized(new ChangeStatements(grammar)::queryOrChange) : null;
    Name table = query == null ? tokens.name() : null;
    List<String> columns = query == null ? tokens.optionalColumns() : List.of();
    boolean loads =
        (query == null ? tokens.expectAny("from", "to") : tokens.expectAny("to")).equals("from");
    if (tokens.at("program")) {
      return grammar.unsupported("COPY with PROGRAM", position);
    }
    String file = tokens.acceptAny("stdin", "stdout") ? null : tokens.string();
    if (tokens.accept("using", "delimiters") || tokens.accept("delimiters")) {
      add("delimiter", tokens.string());
    }
    tokens.accept("with");
    if (tokens.at("(")) {
      options.addAll(tokens.parenthesizedList(this::option));
    }
    olderOptions();
    errorHandling();
    if (tokens.at("where") && !loads) {
      throw RelationError.MALFORMED_STATEMENT
          .error("WHERE clause not allowed with COPY TO")
          .at(tokens.position());
    }
    Expression where = tokens.accept("where") ? grammar.condition() : null;
    return new PostgresDdl.Copy(
        table, columns, query, loads, file, List.copyOf(options), where, position);
  }

  private void add(String name, String value) {
    options.add(OptionGrammar.text(name, value, tokens.source().at(tokens.previous().start())));
  }

  /** A list of columns becomes children; {@code *} is a value. */
  private Option option() {
    Position at = tokens.position();
    String name = tokens.word();
    if (tokens.at("(")) {
      return tokens.parenthesized(() -> columns(name));
    }
    return tokens.at(",") || tokens.at(")")
        ? OptionGrammar.flag(name, at)
        : OptionGrammar.text(
            name, tokens.accept("*") ? "*" : new StorageClauses(grammar).value(), at);
  }

  private Option columns(String name) {
    Position at = tokens.position();
    return tokens.accept("*")
        ? OptionGrammar.text(name, "*", at)
        : new Option(
            name, null, tokens.list(() -> OptionGrammar.flag(tokens.identifier(), at)), at);
  }

  private void olderOptions() {
    while (true) {
      if (tokens.acceptAny("csv", "binary")) {
        add("format", tokens.previous().key());
      } else if (tokens.atAny(FLAGS)) {
        add(tokens.word(), "true");
      } else if (tokens.atAny(VALUED)) {
        String name = tokens.word();
        tokens.acceptAny("as", "=");
        add(name, new StorageClauses(grammar).value());
      } else if (tokens.accept("force")) {
        options.add(
            columns(
                tokens.accept("not", "null")
                    ? "force_not_null"
                    : "force_" + tokens.expectAny("quote", "null")));
      } else if (tokens.accept("fill", "missing", "fields")) {
        add("fill_missing_fields", "true");
      } else if (!tokens.accept("ignore", "external", "partitions")) {
        return;
      }
    }
  }

  private void errorHandling() {
    if (tokens.accept("log", "errors")) {
      add("log_errors", "true");
      tokens.accept("persistently");
      if (tokens.accept("into")) {
        grammar.refuse("LOG ERRORS INTO a table", position);
        tokens.name();
      }
    }
    if (tokens.accept("segment", "reject", "limit")) {
      String limit = Integer.toString(tokens.integer());
      add(
          !tokens.accept("rows") && tokens.accept("percent") ? "reject_percent" : "reject_rows",
          limit);
    }
  }

  /** Reads from after CREATE; null unless it is an external table in Greenplum's spelling. */
  @Nullable Statement externalTable() {
    Tokens.Mark start = tokens.mark();
    boolean writable = !tokens.accept("readable") && tokens.accept("writable");
    boolean isExternal = tokens.accept("external");
    tokens.accept("web");
    boolean temporary = Creations.temporary(tokens);
    if (isExternal && tokens.accept("table")) {
      boolean ifNotExists = tokens.accept("if", "not", "exists");
      Name name = tokens.name();
      Tokens.Mark columns = tokens.mark();
      tokens.skipParentheses();
      if (tokens.at("execute")) {
        return grammar.unsupported("external web tables that EXECUTE a command", position);
      } else if (tokens.at("location")) {
        tokens.reset(columns);
        List<TableElement> elements = new TableElements(grammar).parenthesized(true);
        List<String> locations = locationsAndOptions();
        return new PostgresDdl.CreateExternalTable(
            name,
            temporary,
            ifNotExists,
            writable,
            elements,
            locations,
            List.copyOf(options),
            position);
      }
    }
    tokens.reset(start);
    return null;
  }

  private List<String> locationsAndOptions() {
    tokens.expect("location");
    List<String> locations = tokens.parenthesizedList(tokens::string);
    if (tokens.accept("on")) {
      tokens.expectAny("all", "master", "coordinator");
    }
    tokens.expect("format");
    add("format", tokens.string().toLowerCase(Locale.ROOT));
    if (tokens.accept("(")) {
      do {
        olderOptions();
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    if (tokens.accept("options") && !tokens.accept("(", ")")) {
      grammar.refuse("the OPTIONS of an external table", position);
      tokens.skipParentheses();
    }
    olderOptions();
    errorHandling();
    if (tokens.at("distributed")) {
      new StorageClauses(grammar).distribution();
    }
    return locations;
  }
}
