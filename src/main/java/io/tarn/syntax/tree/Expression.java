package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value or a search condition. Parentheses leave no node. */
public sealed interface Expression {
  Position position();

  /**
   * A constant.
   *
   * @param text a string's value, a binary's hex digits, a number as written (without a currency
   *     sign), or {@code true}, {@code false} or {@code null}
   */
  record Literal(Literal.Kind kind, String text, Position position) implements Expression {
    public enum Kind {
      NULL,
      BOOLEAN,
      INTEGER,
      DECIMAL,
      FLOAT,
      MONEY,
      STRING,
      NATIONAL_STRING,
      BINARY
    }
  }

  /** A column (also {@code $action}), a date part, or in LPSQL a variable or a record's field. */
  record Reference(Name name, Position position) implements Expression {}

  /** T-SQL's {@code @name}, or PostgreSQL's {@code $1}; the name includes the sign. */
  record Variable(String name, Position position) implements Expression {}

  /** T-SQL's {@code @@name}; the name is in lower case and includes both signs. */
  record SystemVariable(String name, Position position) implements Expression {}

  /** The word DEFAULT in VALUES, in SET, or as an argument. */
  record Default(Position position) implements Expression {}

  record Unary(Unary.Operator operator, Expression operand, Position position)
      implements Expression {
    public enum Operator {
      PLUS,
      MINUS,
      BIT_NOT
    }
  }

  record Binary(Binary.Operator operator, Expression left, Expression right, Position position)
      implements Expression {
    public enum Operator {
      ADD,
      SUBTRACT,
      MULTIPLY,
      DIVIDE,
      INTEGER_DIVIDE,
      MODULO,
      CONCATENATE,
      BIT_AND,
      BIT_OR,
      BIT_XOR,
      SHIFT_LEFT,
      SHIFT_RIGHT
    }
  }

  record And(List<Expression> operands, Position position) implements Expression {}

  record Or(List<Expression> operands, Position position) implements Expression {}

  /** NOT, and the negated forms: NOT IN, NOT LIKE, NOT BETWEEN and IS NOT NULL. */
  record Not(Expression operand, Position position) implements Expression {}

  /** A comparison. {@code x IS TRUE} is {@code x IS NOT DISTINCT FROM TRUE}. */
  record Comparison(
      Comparison.Operator operator, Expression left, Expression right, Position position)
      implements Expression {
    public enum Operator {
      EQUAL,
      NOT_EQUAL,
      LESS,
      LESS_OR_EQUAL,
      GREATER,
      GREATER_OR_EQUAL,
      DISTINCT,
      NOT_DISTINCT
    }
  }

  /** A comparison with ALL of a query's rows, or else with ANY. */
  record Quantified(
      Comparison.Operator operator, Expression left, boolean all, Query query, Position position)
      implements Expression {}

  /**
   * {@code left operator ANY (array)}, or else ALL. {@link Operations#of} says what the symbol
   * means; LIKE is {@code ~~}.
   */
  record QuantifiedArray(
      String operator, Expression left, boolean all, Expression array, Position position)
      implements Expression {}

  record IsNull(Expression operand, Position position) implements Expression {}

  /** PostgreSQL's IS NOT NULL, which for a row is not the negation of IS NULL. */
  record IsNotNull(Expression operand, Position position) implements Expression {}

  /** PostgreSQL's IS TRUE, IS FALSE, and with no truth IS UNKNOWN. */
  record IsTruth(Expression operand, @Nullable Boolean truth, Position position)
      implements Expression {}

  /** SYMMETRIC takes the bounds in either order. */
  record Between(
      Expression operand, Expression low, Expression high, boolean symmetric, Position position)
      implements Expression {}

  record InList(Expression operand, List<Expression> values, Position position)
      implements Expression {}

  record InQuery(Expression operand, Query query, Position position) implements Expression {}

  record Like(
      Like.Kind kind,
      Expression operand,
      Expression pattern,
      @Nullable Expression escape,
      Position position)
      implements Expression {
    public enum Kind {
      LIKE,
      ILIKE,
      REGEXP,
      IREGEXP
    }
  }

  record Exists(Query query, Position position) implements Expression {}

  record Subquery(Query query, Position position) implements Expression {}

  /** Both forms of CASE; the searched form has no operand. */
  record Case(
      @Nullable Expression operand,
      List<When> branches,
      @Nullable Expression otherwise,
      Position position)
      implements Expression {
    public record When(Expression test, Expression result) {}
  }

  /**
   * CAST, CONVERT, PARSE and their TRY_ forms, and literals such as {@code DATE '2024-01-31'}.
   *
   * @param style CONVERT's style, PARSE's culture, or the FORMAT of Impala's CAST
   */
  record Cast(
      Cast.Kind kind,
      boolean orNull,
      Expression operand,
      TypeName type,
      @Nullable Expression style,
      Position position)
      implements Expression {
    public enum Kind {
      CAST,
      CONVERT,
      PARSE
    }
  }

  record Collate(Expression operand, String collation, Position position) implements Expression {}

  /**
   * A call of any function. Forms with keywords become plain calls:
   *
   * <ul>
   *   <li>{@code EXTRACT(part FROM x)} is {@code extract(x, 'part')};
   *   <li>{@code TRIM([side] c FROM x)} is {@code trim}, {@code ltrim} or {@code rtrim(x, c)};
   *   <li>{@code SUBSTRING(x FROM a FOR b)} is {@code substring(x, a, b)};
   *   <li>{@code x AT TIME ZONE z} is {@code at time zone(x, z)};
   *   <li>CURRENT_TIMESTAMP, CURRENT_USER and their like have no arguments;
   *   <li>{@code JSON_OBJECT(k: v)} is {@code json_object(k, v)};
   *   <li>a trigger's {@code UPDATE(c)} is {@code update(c)}.
   * </ul>
   *
   * <p>PostgreSQL's forms become the calls that PostgreSQL itself makes of them:
   *
   * <ul>
   *   <li>{@code EXTRACT(part FROM x)} is {@code extract('part', x)};
   *   <li>{@code TRIM([side] c FROM x)} is {@code btrim}, {@code ltrim} or {@code rtrim(x, c)};
   *   <li>{@code SUBSTRING(x FROM a FOR b)} and {@code SUBSTRING(x SIMILAR a ESCAPE b)} are {@code
   *       substring(x, a, b)}, and {@code SUBSTRING(x FOR b)} is {@code substring(x, 1, b::int4)};
   *   <li>{@code POSITION(part IN x)} is {@code position(x, part)};
   *   <li>{@code OVERLAY(x PLACING y FROM a FOR b)} is {@code overlay(x, y, a, b)};
   *   <li>{@code x AT TIME ZONE z} is {@code timezone(z, x)};
   *   <li>{@code x SIMILAR TO p [ESCAPE e]} is {@code x ~ similar_to_escape(p[, e])};
   *   <li>{@code (a, b) OVERLAPS (c, d)} is {@code overlaps(a, b, c, d)};
   *   <li>{@code NORMALIZE(x, NFC)} is {@code normalize(x, 'NFC')}, and {@code x IS NFC NORMALIZED}
   *       is {@code is_normalized(x, 'NFC')};
   *   <li>{@code COLLATION FOR (x)} is {@code pg_collation_for(x)};
   *   <li>CURRENT_TIMESTAMP, LOCALTIME, USER and their like are calls of those names, with a
   *       precision as their argument if they have one;
   *   <li>an operator that has no node is a call of its symbol, with one argument or two.
   * </ul>
   *
   * @param withinGroup the ORDER BY of WITHIN GROUP, or the one among the arguments
   * @param ordersInside whether PostgreSQL's ORDER BY stood among the arguments
   * @param star whether the argument list is {@code (*)}
   */
  record Call(
      Name name,
      List<Expression> arguments,
      boolean distinct,
      boolean star,
      Nulls nulls,
      List<Ordering> withinGroup,
      boolean ordersInside,
      @Nullable Expression filter,
      @Nullable Window over,
      Position position)
      implements Expression {
    /** IGNORE NULLS or ABSENT ON NULL; RESPECT NULLS or NULL ON NULL. */
    public enum Nulls {
      UNSTATED,
      IGNORE,
      RESPECT
    }

    public static Call of(Name name, List<Expression> arguments) {
      return new Call(
          name,
          arguments,
          false,
          false,
          Nulls.UNSTATED,
          List.of(),
          false,
          null,
          null,
          name.position());
    }
  }

  /** {@code name => value} among a call's arguments. */
  record NamedArgument(String name, Expression value, Position position) implements Expression {}

  /** {@code VARIADIC value}, the last of a call's arguments. */
  record Variadic(Expression value, Position position) implements Expression {}

  /** {@code ARRAY[…]}. Brackets inside the brackets are such a node too. */
  record ArrayOf(List<Expression> elements, Position position) implements Expression {}

  /** {@code ARRAY(query)}. */
  record ArrayQuery(Query query, Position position) implements Expression {}

  /** An array or a JSON value with all the subscripts that follow each other. */
  record Subscript(Expression container, List<Index> indexes, Position position)
      implements Expression {
    /** {@code [upper]}, or the slice {@code [lower:upper]}, which may leave either bound out. */
    public record Index(boolean slice, @Nullable Expression lower, @Nullable Expression upper) {}
  }

  /** The map of the new fields in a row of an INSERT. No script writes one. */
  record FieldMap(List<String> names, List<Expression> values, Position position)
      implements Expression {}

  /** {@code (row).name}. With no parenthesis or subscript before the dot, it is a Reference. */
  record FieldOf(Expression row, String name, Position position) implements Expression {}

  /**
   * A value with one part replaced, as {@code SET a[1].f = x} makes it.
   *
   * @param part subscripts and fields of a {@link Reference}, which stands for the whole
   */
  record Amended(Expression whole, Expression part, Expression value, Position position)
      implements Expression {}

  /** {@code (row).*}, and {@code t.*} anywhere but as a whole entry of a select list. */
  record AllFields(Expression row, Position position) implements Expression {}

  record NextValue(Name sequence, @Nullable Window over, Position position) implements Expression {}

  /** {@code sequence.CURRVAL}. */
  record CurrentValue(Name sequence, Position position) implements Expression {}

  /**
   * A value that only its clause gives a meaning. SYS_CONNECT_BY_PATH has its separator as a second
   * operand.
   */
  record Marked(Mark mark, List<Expression> operands, Position position) implements Expression {
    public enum Mark {
      /** {@code column(+)}. */
      OUTER_JOIN,
      PRIOR,
      ROOT,
      PATH,
      /** The count of FETCH FIRST, as a share of the rows. */
      PERCENT
    }

    /** The name under which its clause shows the value, and which no script can write. */
    public String key() {
      return "\"" + mark + position.offset();
    }
  }

  /** {@code aggregate KEEP (DENSE_RANK FIRST ORDER BY …)}, or else LAST. */
  record Kept(Call aggregate, boolean first, List<Ordering> order, Position position)
      implements Expression {}

  /** The function {@code IDENTITY(type, seed, increment)} of SELECT INTO. */
  record Identity(TypeName type, ColumnDefinition.Identity numbering, Position position)
      implements Expression {}

  /** {@code INTERVAL 3 DAYS}; the unit is singular and in lower case. */
  record Interval(Expression amount, String unit, Position position) implements Expression {}

  /** Two or more values in parentheses, or any number of them in {@code ROW(…)}. */
  record Row(List<Expression> values, Position position) implements Expression {}

  /** {@code c%FOUND}; the attribute is isopen, found, notfound or rowcount. */
  record CursorAttribute(String cursor, String attribute, Position position)
      implements Expression {}

  /**
   * {@code (query FOR XML …, TYPE).value('.', 'type')}: the text of the query's XML.
   *
   * @param nullIfEmpty the path was {@code text()[1]}, and the XML has no elements
   */
  record XmlText(Query query, TypeName type, boolean nullIfEmpty, Position position)
      implements Expression {}

  /** The whole of {@code WHERE CURRENT OF cursor}. */
  record CurrentOf(Control.CursorName cursor, Position position) implements Expression {}

  /** Valid SQL that Tarn refuses by name. */
  record Unsupported(String feature, Position position) implements Expression {}
}
