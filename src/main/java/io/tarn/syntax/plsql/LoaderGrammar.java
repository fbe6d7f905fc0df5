package io.tarn.syntax.plsql;

import com.google.common.primitives.Ints;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.AccessParameters;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.UnitStatement;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** ORGANIZATION EXTERNAL, and the access parameters of ORACLE_LOADER. */
public final class LoaderGrammar {
  private static final Set<String> TRIMS = Vocabulary.words("ldrtrim notrim ltrim rtrim lrtrim");

  private final Tokens tokens;

  LoaderGrammar(Tokens tokens) {
    this.tokens = tokens;
  }

  private static LoaderGrammar over(String text) {
    return new LoaderGrammar(
        new Tokens(new Source("ACCESS PARAMETERS", text), 0, Keywords.VOCABULARY));
  }

  public static AccessParameters parameters(String text) {
    return over(text).parameters();
  }

  public static List<AccessParameters.File> location(String text) {
    LoaderGrammar grammar = over(text);
    return grammar.tokens.list(grammar::file);
  }

  /** Reads from after ORGANIZATION EXTERNAL. */
  Statement create(Name name, List<TableElement> elements, Position position) {
    List<TableElement.Column> columns =
        elements.stream()
            .filter(TableElement.Column.class::isInstance)
            .map(TableElement.Column.class::cast)
            .toList();
    if (columns.isEmpty()
        || elements.stream()
            .anyMatch(each ->
                !(each instanceof TableElement.Column
                    || (each instanceof TableElement.Nullability rule && rule.nullable())))) {
      throw refusal("constraints, defaults or AS SELECT");
    }
    Map<UnitStatement.LoaderClause, String> clauses =
        new EnumMap<>(UnitStatement.LoaderClause.class);
    tokens.expect("(");
    if (tokens.accept("type") && !tokens.accept("oracle_loader")) {
      throw refusal(tokens.peek().text());
    }
    read(clauses);
    tokens.expect(")");
    read(clauses);
    if (!clauses.containsKey(UnitStatement.LoaderClause.DIRECTORY)
        || !clauses.containsKey(UnitStatement.LoaderClause.LOCATION)) {
      throw tokens.unexpected(position, "DEFAULT DIRECTORY and LOCATION");
    }
    return new UnitStatement.DefineLoaded(name, columns, clauses, position);
  }

  /** Reads from after ALTER TABLE's name; null if what comes next is not about the files. */
  @Nullable Statement alter(Name name, Position position) {
    if (!tokens.atAny(Set.of("location", "access", "reject"))
        && !tokens.at("default", "directory")) {
      return null;
    }
    Map<UnitStatement.LoaderClause, String> clauses =
        new EnumMap<>(UnitStatement.LoaderClause.class);
    read(clauses);
    return new UnitStatement.DefineLoaded(name, List.of(), clauses, position);
  }

  private void read(Map<UnitStatement.LoaderClause, String> clauses) {
    while (true) {
      if (tokens.accept("default", "directory")) {
        clauses.put(UnitStatement.LoaderClause.DIRECTORY, tokens.identifier());
      } else if (tokens.accept("access", "parameters")) {
        clauses.put(UnitStatement.LoaderClause.PARAMETERS, textOf(this::parameters));
      } else if (tokens.accept("location")) {
        clauses.put(UnitStatement.LoaderClause.LOCATION, textOf(() -> tokens.list(this::file)));
      } else if (tokens.accept("reject", "limit")) {
        clauses.put(
            UnitStatement.LoaderClause.REJECT_LIMIT,
            Long.toString(tokens.accept("unlimited") ? Long.MAX_VALUE : tokens.integer()));
      } else if (!new OracleStorage(tokens).skip()) {
        return;
      }
    }
  }

  /** Checks what stands in parentheses, which is kept as it was written. */
  private String textOf(Supplier<?> content) {
    tokens.expect("(");
    Position start = tokens.position();
    var _ = content.get();
    String text = tokens.previous().is("(") ? "" : tokens.textFrom(start);
    if (!tokens.accept(")")) {
      throw refusal(tokens.peek().upperCase());
    }
    return text;
  }

  private SqlException refusal(String feature) {
    return GeneralError.UNSUPPORTED.error(feature + " in an external table").at(tokens.position());
  }

  private AccessParameters.File file() {
    String directory = tokens.peek(1).is(":") ? tokens.next().text() : null;
    tokens.accept(":");
    String name = text();
    if (name.contains("*") || name.contains("?")) {
      throw refusal("wildcards");
    }
    return new AccessParameters.File(directory, name);
  }

  /** Text may stand in either kind of quotes, or be hexadecimal. */
  private String text() {
    if ((tokens.peek().text().equals("0") && tokens.peek(1).is("x")) || tokens.at("x")) {
      while (!tokens.atString() && !tokens.at(Token.Kind.QUOTED_NAME)) {
        tokens.next();
      }
      String digits = tokens.next().text();
      if (!digits.matches("([0-7]\\p{XDigit})+")) {
        throw refusal("the bytes " + digits);
      }
      return new String(HexFormat.of().parseHex(digits), StandardCharsets.US_ASCII);
    }
    String text = tokens.at(Token.Kind.QUOTED_NAME) ? tokens.next().text() : tokens.string();
    if (text.isEmpty()) {
      throw refusal("an empty string");
    }
    return text;
  }

  private String delimiter() {
    return text().replace("\\t", "\t").replace("\\r", "\r").replace("\\n", "\n");
  }

  private AccessParameters parameters() {
    String delimiter = "\n";
    String charset = "AL32UTF8";
    boolean countsCharacters = false;
    int skipped = 0;
    AccessParameters.File badFile = null;
    if (tokens.accept("records", "delimited", "by")) {
      delimiter =
          tokens.accept("newline") ? "\n" : tokens.accept("detected", "newline") ? "" : delimiter();
    }
    while (true) {
      if (tokens.accept("characterset")) {
        charset = tokens.next().text().toUpperCase(Locale.ROOT);
      } else if (tokens.accept("string", "sizes", "are", "in")) {
        countsCharacters = tokens.expectAny("bytes", "characters").equals("characters");
      } else if (tokens.accept("skip")) {
        skipped = tokens.integer();
      } else if (tokens.accept("badfile")) {
        badFile = file();
      } else if (tokens.acceptAny("logfile", "discardfile")) {
        var _ = file();
      } else if (tokens.acceptAny("readsize", "date_cache")) {
        tokens.integer();
      } else if (!tokens.acceptAny("nobadfile", "nologfile", "nodiscardfile")) {
        break;
      }
    }
    tokens.accept("fields");
    AccessParameters.Field usual =
        delimited(
            new AccessParameters.Field(
                "", 0, 0, null, null, AccessParameters.Trim.LDRTRIM, null, null));
    boolean missingAreNull = tokens.accept("missing", "field", "values", "are", "null");
    boolean rejectsAllNull = tokens.accept("reject", "rows", "with", "all", "null", "fields");
    return new AccessParameters(
        delimiter,
        charset,
        countsCharacters,
        skipped,
        badFile,
        missingAreNull,
        rejectsAllNull,
        usual,
        tokens.at("(") ? tokens.parenthesizedList(() -> field(usual)) : List.of());
  }

  /** Reads how a field ends and is trimmed, where that differs from what it has. */
  private AccessParameters.Field delimited(AccessParameters.Field field) {
    String terminator =
        !tokens.accept("terminated", "by")
            ? field.terminator()
            : tokens.accept("whitespace") ? "" : delimiter();
    AccessParameters.Enclosure enclosure = field.enclosure();
    boolean isOptional = tokens.accept("optionally");
    if (tokens.accept("enclosed", "by")) {
      String opening = text();
      enclosure =
          new AccessParameters.Enclosure(
              opening, tokens.accept("and") ? text() : opening, isOptional);
    }
    AccessParameters.Trim trim =
        tokens.atAny(TRIMS) ? AccessParameters.Trim.valueOf(tokens.next().text()) : field.trim();
    return new AccessParameters.Field(
        field.name(),
        field.start(),
        field.length(),
        terminator,
        enclosure,
        trim,
        field.mask(),
        field.nullIf());
  }

  private AccessParameters.Field field(AccessParameters.Field usual) {
    String name = tokens.identifier();
    int start = 0;
    int length = 0;
    if (tokens.accept("position", "(") || tokens.accept("(")) {
      start = tokens.integer();
      length = tokens.at(")") ? 0 : end() - start + 1;
      if (start < 1 || length < 0) {
        throw tokens.unexpected("a position from 1, and an end after it");
      }
      tokens.expect(")");
    }
    boolean isDate = tokens.accept("date");
    if (!isDate
        && !tokens.accept("char")
        && tokens.peek(1).is("external")
        && tokens.acceptAny("integer", "decimal", "float")) {
      tokens.next();
    }
    length = tokens.at("(") ? tokens.parenthesized(tokens::integer) : length;
    AccessParameters.Field field =
        delimited(
            new AccessParameters.Field(
                name,
                start,
                length,
                usual.terminator(),
                usual.enclosure(),
                usual.trim(),
                null,
                null));
    String mask = null;
    if (isDate || tokens.accept("date_format") || tokens.at("date") || tokens.at("timestamp")) {
      tokens.acceptAny("date", "timestamp");
      tokens.accept("mask");
      mask = tokens.atString() || tokens.at(Token.Kind.QUOTED_NAME) ? text() : null;
    }
    field =
        delimited(
            new AccessParameters.Field(
                name,
                start,
                length,
                field.terminator(),
                field.enclosure(),
                field.trim(),
                mask,
                tokens.accept("nullif") ? nullIf() : null));
    if (!tokens.at(",") && !tokens.at(")")) {
      throw refusal(tokens.peek().upperCase());
    }
    return field;
  }

  /** The scanner takes a colon and a number for a bind variable. */
  private int end() {
    if (tokens.at(Token.Kind.VARIABLE)
        && Ints.tryParse(tokens.peek().text().substring(1)) instanceof Integer end) {
      tokens.next();
      return end;
    }
    tokens.expectAny(":", "-");
    return tokens.integer();
  }

  private AccessParameters.NullIf nullIf() {
    if (tokens.at("(")) {
      return tokens.parenthesized(this::nullIf);
    }
    String field = tokens.identifier();
    tokens.expect("=");
    return new AccessParameters.NullIf(field, tokens.accept("blanks") ? "" : text());
  }
}
