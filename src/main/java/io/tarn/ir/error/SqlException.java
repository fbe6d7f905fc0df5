package io.tarn.ir.error;

import io.tarn.ir.Dialect;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An error in a user's SQL or data. Any other exception that reaches a door is a fault in Tarn. */
@SuppressWarnings("serial")
public final class SqlException extends RuntimeException {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d)}");

  private final Condition condition;
  private Wording wording;
  private final List<String> arguments;
  private final List<Position> callers = new ArrayList<>();
  private @Nullable Position position;
  private @Nullable String hint;
  private @Nullable String routine;
  private @Nullable SqlException wrapped;
  private int state = 1;
  private Map<Diagnostic, String> diagnostics = Map.of();

  /**
   * Most errors come from {@link Condition#error}; a program that raises its own sets the codes.
   */
  public SqlException(Condition condition, Wording wording, List<String> arguments) {
    // Procedures catch errors in loops, and the SQL call stack is the one that users need.
    super(null, null, true, false);
    this.condition = condition;
    this.wording = wording;
    this.arguments = arguments;
  }

  /** Records where the error lies, unless a more exact place is known already. */
  public SqlException at(Position place) {
    if (position == null) {
      position = place;
    }
    return this;
  }

  /** Records that this error only reports another. */
  public SqlException wrapping(SqlException inner) {
    wrapped = inner;
    return this;
  }

  /** The error that this one reports, or else this one, as found at another place. */
  public SqlException unwrappedAt(Position place) {
    SqlException inner = wrapped == null ? this : wrapped;
    return new SqlException(inner.condition, inner.wording, inner.arguments)
        .at(place)
        .withHint(hint);
  }

  /** Adds the likely fix. */
  public SqlException withHint(@Nullable String fix) {
    hint = fix;
    return this;
  }

  /** Adds a diagnostic, unless its value is null. */
  public SqlException with(Diagnostic item, @Nullable String value) {
    if (value != null) {
      diagnostics = diagnostics.isEmpty() ? new EnumMap<>(Diagnostic.class) : diagnostics;
      diagnostics.put(item, value);
    }
    return this;
  }

  public SqlException withDetail(@Nullable String detail) {
    return with(Diagnostic.DETAIL, detail);
  }

  public @Nullable String diagnostic(Diagnostic item) {
    return diagnostics.get(item);
  }

  public SqlException withState(int newState) {
    state = newState;
    return this;
  }

  /** Records the stored routine in which the error arose, unless one is known already. */
  public SqlException inRoutine(@Nullable String name) {
    if (routine == null) {
      routine = name;
    }
    return this;
  }

  /** Adds the next outer entry to the call stack. */
  public SqlException calledFrom(Position caller) {
    callers.add(caller);
    return this;
  }

  public Condition condition() {
    return condition;
  }

  /** Whether it is one of the standard's data exceptions, which some value has caused. */
  public boolean isAboutValue() {
    return condition instanceof DataError || wording.sqlState().startsWith("22");
  }

  public Wording wording() {
    return wording;
  }

  public List<String> arguments() {
    return arguments;
  }

  public @Nullable Position position() {
    return position;
  }

  public @Nullable String hint() {
    return hint;
  }

  public @Nullable String routine() {
    return routine;
  }

  /** T-SQL's error state. */
  public int state() {
    return state;
  }

  /** The calls that led to the error, innermost first. */
  public List<Position> callers() {
    return List.copyOf(callers);
  }

  /** The code by which a dialect's users know this error. */
  public String code(Dialect dialect) {
    return switch (dialect) {
      case TSQL -> Integer.toString(wording.number());
      case LPSQL -> wording.sqlState();
      case POSTGRES -> wording.postgresState();
      case PLSQL -> OracleCodes.code(OracleCodes.number(this));
    };
  }

  public String text(Dialect dialect) {
    String pattern =
        switch (dialect) {
          case TSQL -> wording.tsqlText();
          case LPSQL -> wording.text();
          case POSTGRES -> wording.postgresText();
          case PLSQL -> OracleCodes.pattern(this);
        };
    return PLACEHOLDER
        .matcher(pattern)
        .replaceAll(match -> Matcher.quoteReplacement(argument(Integer.parseInt(match.group(1)))));
  }

  /**
   * No protocol has a field for an ORA number, so a client that speaks PL/SQL finds it in the text.
   */
  public SqlException forClientsOf(Dialect dialect) {
    if (dialect == Dialect.PLSQL) {
      wording =
          Wording.ora(wording.postgresState(), OracleCodes.number(this), OracleCodes.pattern(this));
    }
    return this;
  }

  private String argument(int index) {
    String argument = index < arguments.size() ? arguments.get(index) : "";
    return condition instanceof SyntaxError && position != null
        ? Secrets.quotable(argument, position)
        : argument;
  }

  @Override
  public String getMessage() {
    return text(Dialect.TSQL);
  }
}
