package io.tarn.ir.function.jsonpath;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.JsonPathError;
import io.tarn.ir.function.jsonb.Json;
import io.tarn.ir.function.jsonb.JsonInput;
import io.tarn.ir.function.jsonpath.PathTokens.Kind;
import io.tarn.ir.function.regex.Regexes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a jsonpath. */
final class PathParser {
  /** Each operator and step is a level of the tree, which is walked by recursion. */
  private static final int MOST_PARTS = 500;

  private static final String FLAGS = "ismxq";

  private final PathTokens tokens;
  private int parts;
  private int filters;
  private int subscripts;

  record Parsed(boolean strict, Term term) {
    String text() {
      boolean enclosed = term.priority() < Term.TIGHTEST || term instanceof Term.Like;
      return (strict ? "strict " : "") + (enclosed ? "(" + term.text() + ")" : term.text());
    }
  }

  private PathParser(String path) {
    this.tokens = new PathTokens(path);
  }

  static Parsed parse(String path) {
    PathParser parser = new PathParser(path);
    if (parser.tokens.at(Kind.END)) {
      throw JsonPathError.PATH_EMPTY.error(path);
    }
    Parsed parsed =
        new Parsed("strict".equals(parser.tokens.acceptAny("strict", "lax")), parser.logic(false));
    parser.tokens.take(Kind.END);
    return parsed;
  }

  private Term logic(boolean isAnd) {
    Supplier<Term> operand = isAnd ? this::predicate : () -> logic(true);
    Term term = operand.get();
    while (tokens.accept(isAnd ? "&&" : "||")) {
      term = new Term.Logic(test(term), isAnd, test(operand.get()));
    }
    return term;
  }

  private Term predicate() {
    if (tokens.accept("!")) {
      return new Term.Not(test(tokens.at("exists") ? exists() : enclosed()));
    }
    if (tokens.at("exists")) {
      return exists();
    }
    Term left = sum();
    if (tokens.acceptAny("==", "!=", "<>", "<=", ">=", "<", ">") instanceof String operator) {
      return new Term.Comparing(value(left), operator.equals("<>") ? "!=" : operator, value(sum()));
    }
    if (tokens.accept("starts")) {
      tokens.expect("with");
      Term prefix =
          tokens.at(Kind.VARIABLE)
              ? primary()
              : new Term.Literal(new Json.Text(tokens.take(Kind.STRING)));
      return new Term.Comparing(value(left), "starts with", prefix);
    }
    if (left instanceof Term.Test test && tokens.accept("is")) {
      tokens.expect("unknown");
      return new Term.IsUnknown(test);
    }
    return tokens.accept("like_regex") ? like(value(left)) : left;
  }

  private Term exists() {
    tokens.expect("exists");
    return new Term.Exists(value(enclosed()));
  }

  /**
   * The flags are XQuery's: a dot takes a newline only with s, and anchors match at one only with
   * m.
   */
  private Term like(Term operand) {
    String pattern = tokens.take(Kind.STRING);
    String given = tokens.accept("flag") ? tokens.take(Kind.STRING) : "";
    if (!CharMatcher.anyOf(FLAGS).matchesAllOf(given)) {
      throw tokens.unexpected();
    }
    String flags = CharMatcher.anyOf(given).retainFrom(FLAGS);
    if (flags.contains("x") && !flags.contains("q")) {
      throw GeneralError.UNSUPPORTED.error("the flag x of like_regex");
    }
    String newlines =
        flags.contains("s") ? (flags.contains("m") ? "w" : "s") : flags.contains("m") ? "n" : "p";
    return new Term.Like(
        operand,
        pattern,
        flags,
        Regexes.finder(pattern, CharMatcher.anyOf("iq").retainFrom(flags) + newlines));
  }

  private Term sum() {
    return calculation(() -> calculation(this::signed, "*", "/", "%"), "+", "-");
  }

  private Term calculation(Supplier<Term> operand, String... operators) {
    Term term = operand.get();
    while (tokens.acceptAny(operators) instanceof String operator) {
      term = new Term.Calculation(value(term), operator, value(operand.get()));
    }
    return term;
  }

  private Term signed() {
    count();
    String sign = tokens.acceptAny("+", "-");
    if (sign == null) {
      Term term = primary();
      while (tokens.at(".") || tokens.at("[") || tokens.at("?")) {
        term = new Term.Access(term, step());
      }
      return term;
    }
    Term operand = value(signed());
    return operand instanceof Term.Literal(Json.Numeric(BigDecimal number))
        ? new Term.Literal(new Json.Numeric(sign.equals("-") ? number.negate() : number))
        : new Term.Signed(sign, operand);
  }

  private Term primary() {
    if (tokens.accept("$")) {
      return Term.Context.ROOT;
    } else if (tokens.accept("@")) {
      return allowed(filters > 0, Term.Context.CURRENT, "@ is not allowed in root expressions");
    } else if (tokens.accept("last")) {
      return allowed(subscripts > 0, Term.Context.LAST, "LAST is allowed only in array subscripts");
    } else if (tokens.acceptAny("null", "true", "false") instanceof String word) {
      return new Term.Literal(Json.Word.valueOf(word.toUpperCase(Locale.ROOT)));
    } else if (tokens.at(Kind.VARIABLE)) {
      return new Term.Variable(tokens.take(Kind.VARIABLE));
    } else if (tokens.at(Kind.NUMBER)) {
      return new Term.Literal(new Json.Numeric(JsonInput.number(tokens.take(Kind.NUMBER))));
    }
    return tokens.at("(") ? enclosed() : new Term.Literal(new Json.Text(tokens.take(Kind.STRING)));
  }

  private Term enclosed() {
    count();
    tokens.expect("(");
    Term term = logic(false);
    tokens.expect(")");
    return term;
  }

  private Step step() {
    count();
    if (tokens.accept("?")) {
      filters++;
      Step filter = new Step.Filter(test(enclosed()));
      filters--;
      return filter;
    }
    if (tokens.accept("[")) {
      Step elements = tokens.accept("*") ? Step.Every.ELEMENT : indexes();
      tokens.expect("]");
      return elements;
    }
    tokens.expect(".");
    return tokens.accept("*") ? Step.Every.MEMBER : tokens.accept("**") ? descent() : named();
  }

  private Step indexes() {
    List<Step.Span> spans = new ArrayList<>();
    subscripts++;
    do {
      spans.add(new Step.Span(value(sum()), tokens.accept("to") ? value(sum()) : null));
    } while (tokens.accept(","));
    subscripts--;
    return new Step.Indexes(spans);
  }

  private Step descent() {
    if (!tokens.accept("{")) {
      return new Step.Descent(0, Step.DEEPEST);
    }
    int from = depth();
    Step descent = new Step.Descent(from, tokens.accept("to") ? depth() : from);
    tokens.expect("}");
    return descent;
  }

  private int depth() {
    return tokens.accept("last")
        ? Step.DEEPEST
        : Optional.ofNullable(Ints.tryParse(tokens.take(Kind.NUMBER)))
            .orElseThrow(tokens::unexpected);
  }

  private Step named() {
    if (tokens.at(Kind.STRING)) {
      return new Step.Key(tokens.take(Kind.STRING));
    }
    String name = tokens.take(Kind.WORD);
    if (!tokens.accept("(")) {
      return new Step.Key(name);
    }
    if (name.equalsIgnoreCase("datetime")) {
      throw GeneralError.UNSUPPORTED.error("the method datetime of jsonpath");
    }
    Step method =
        Stream.of(Step.Method.values())
            .filter(each -> each.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(tokens::unexpected);
    tokens.expect(")");
    return method;
  }

  private Term.Test test(Term term) {
    if (term instanceof Term.Test test) {
      return test;
    }
    throw tokens.unexpected();
  }

  private Term value(Term term) {
    if (term instanceof Term.Test) {
      throw tokens.unexpected();
    }
    return term;
  }

  private static Term allowed(boolean here, Term term, String otherwise) {
    if (!here) {
      throw JsonPathError.PATH_WORD_PLACE.error(otherwise);
    }
    return term;
  }

  private void count() {
    if (++parts > MOST_PARTS) {
      throw GeneralError.LIMIT_EXCEEDED.error("the parts of a jsonpath", MOST_PARTS);
    }
  }
}
