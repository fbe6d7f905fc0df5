package io.tarn.ir.function.jsonpath;

import io.tarn.ir.function.jsonb.Json;
import io.tarn.ir.function.jsonb.JsonOutput;
import java.util.function.Predicate;

/** An expression of a jsonpath, which gives a sequence of items. Its text is PostgreSQL's. */
sealed interface Term {
  int TIGHTEST = 6;

  /** How tightly it binds. */
  default int priority() {
    return TIGHTEST;
  }

  String text();

  /** The text as the operand of an operator of this priority. */
  default String within(int outer) {
    return priority() <= outer ? "(" + text() + ")" : text();
  }

  /** One that is true, false or unknown. */
  sealed interface Test extends Term {}

  enum Context implements Term {
    ROOT,
    CURRENT,
    LAST;

    @Override
    public String text() {
      return this == ROOT ? "$" : this == CURRENT ? "@" : "last";
    }
  }

  record Literal(Json value) implements Term {
    @Override
    public String text() {
      return JsonOutput.canonical(value);
    }
  }

  record Variable(String name) implements Term {
    @Override
    public String text() {
      return "$" + JsonOutput.quoted(name);
    }
  }

  record Access(Term base, Step step) implements Term {
    @Override
    public String text() {
      boolean enclosed = base.priority() < TIGHTEST || base instanceof Literal(Json.Numeric _);
      return (enclosed ? "(" + base.text() + ")" : base.text()) + step.text();
    }
  }

  record Signed(String sign, Term operand) implements Term {
    @Override
    public int priority() {
      return TIGHTEST - 1;
    }

    @Override
    public String text() {
      return sign + operand.within(priority());
    }
  }

  record Calculation(Term left, String operator, Term right) implements Term {
    @Override
    public int priority() {
      return "+-".contains(operator) ? 3 : 4;
    }

    @Override
    public String text() {
      return infix(left, operator, right, priority());
    }
  }

  /** Also {@code starts with}. */
  record Comparing(Term left, String operator, Term right) implements Test {
    @Override
    public int priority() {
      return 2;
    }

    @Override
    public String text() {
      return infix(left, operator, right, priority());
    }
  }

  record Logic(Test left, boolean isAnd, Test right) implements Test {
    @Override
    public int priority() {
      return isAnd ? 1 : 0;
    }

    @Override
    public String text() {
      return infix(left, isAnd ? "&&" : "||", right, priority());
    }
  }

  record Not(Test operand) implements Test {
    @Override
    public String text() {
      return "!(" + operand.text() + ")";
    }
  }

  record IsUnknown(Test operand) implements Test {
    @Override
    public String text() {
      return "(" + operand.text() + ") is unknown";
    }
  }

  record Exists(Term operand) implements Test {
    @Override
    public String text() {
      return "exists (" + operand.text() + ")";
    }
  }

  record Like(Term operand, String pattern, String flags, Predicate<String> finds) implements Test {
    @Override
    public String text() {
      return operand.within(TIGHTEST - 1)
          + " like_regex "
          + JsonOutput.quoted(pattern)
          + (flags.isEmpty() ? "" : " flag \"" + flags + "\"");
    }
  }

  private static String infix(Term left, String operator, Term right, int priority) {
    return left.within(priority) + " " + operator + " " + right.within(priority);
  }
}
