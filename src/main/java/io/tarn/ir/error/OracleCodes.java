package io.tarn.ir.error;

import com.google.common.base.Strings;
import io.tarn.ir.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's numbers and texts for the conditions that it shares with other dialects. A condition
 * that is not listed keeps its own text, and takes the number of its SQLSTATE.
 */
public final class OracleCodes {
  private static final int UNKNOWN_FAILURE = 20_999;
  private static final int DIGITS = 5;

  private record Entry(int number, String text) {}

  private OracleCodes() {}

  /** Such as {@code ORA-01403}. */
  public static String code(int number) {
    return "ORA-" + Strings.padStart(Integer.toString(number), DIGITS, '0');
  }

  /** Positive, where SQLCODE is mostly negative. */
  public static int number(SqlException error) {
    return entry(error).number();
  }

  /** The code and the text, as SQLERRM gives them. */
  public static String message(SqlException error) {
    return error.code(Dialect.PLSQL) + ": " + error.text(Dialect.PLSQL);
  }

  /** An error that a program raises by its positive number. */
  public static SqlException raise(int number, String text) {
    return new SqlException(
        OracleError.RAISED_BY_NUMBER, Wording.ora(number, "{0}"), List.of(text));
  }

  /** The text of a number with nothing in the places of its arguments; null if it is not known. */
  public static @Nullable String standardText(int number) {
    return Stream.concat(
            Table.BY_CONDITION.values().stream(),
            Condition.all()
                .map(Condition::wording)
                .filter(each -> each.oracleNumber() != 0)
                .map(OracleCodes::own))
        .filter(entry -> entry.number() == number)
        .map(entry -> entry.text().replaceAll("\\{\\d}", ""))
        .findFirst()
        .orElse(null);
  }

  static String pattern(SqlException error) {
    return entry(error).text();
  }

  private static Entry entry(SqlException error) {
    Wording wording = error.wording();
    if (wording.oracleNumber() != 0) {
      return own(wording);
    }
    if (byArguments(error) instanceof Entry particular) {
      return particular;
    }
    return Table.BY_CONDITION.get(error.condition()) instanceof Entry listed
        ? listed
        : new Entry(numberOf(wording.postgresState()), wording.text());
  }

  /**
   * Scripts drop what may not exist and pass over just that error, whose number depends on the kind
   * of object.
   */
  private static @Nullable Entry byArguments(SqlException error) {
    List<String> arguments = error.arguments();
    return switch (error.condition()) {
      case RelationError.NO_SUCH_RELATION,
          RelationError.NO_SUCH_MEMBER,
          NameError.NOTHING_TO_DROP ->
          switch (arguments.getFirst()) {
            case "relation", "table", "view" ->
                new Entry(942, "table or view \"{1}\" does not exist");
            case "sequence" -> new Entry(2289, "sequence \"{1}\" does not exist");
            case "index" -> new Entry(1418, "specified index does not exist");
            case "materialized view" ->
                new Entry(12003, "materialized view \"{1}\" does not exist");
            case "synonym" ->
                arguments.get(1).startsWith("public.")
                    ? new Entry(1432, "public synonym to be dropped does not exist")
                    : new Entry(1434, "private synonym to be dropped does not exist");
            default -> null;
          };
      case RelationError.INVALID_TABLE_DEFINITION ->
          arguments.getFirst().startsWith("multiple primary keys")
              ? Table.BY_CONDITION.get(TableDefinitionError.TWO_PRIMARY_KEYS)
              : null;
      case RelationError.OF_OTHER_KIND ->
          new Entry(arguments.get(1).endsWith("sequence") ? 2289 : 942, error.wording().text());
      case RelationError.STILL_NEEDED ->
          switch (arguments.getFirst().split(" ", 2)[0]) {
            case "table" ->
                new Entry(2449, "unique/primary keys in table referenced by foreign keys");
            case "constraint" ->
                new Entry(2273, "this unique/primary key is referenced by some foreign keys");
            case "index" ->
                new Entry(2429, "cannot drop index used for enforcement of unique/primary key");
            case "schema" -> new Entry(1922, "CASCADE must be specified to drop {0}");
            default -> null;
          };
      case ChangeError.WIDTH_DIFFERS_FROM_TABLE ->
          Table.BY_CONDITION.get(
              Integer.parseInt(arguments.getFirst()) > Integer.parseInt(arguments.get(1))
                  ? ChangeError.FEWER_VALUES_THAN_COLUMNS
                  : ChangeError.MORE_VALUES_THAN_COLUMNS);
      case RelationError.GENERATED_ALWAYS ->
          Table.BY_CONDITION.get(
              !String.valueOf(error.diagnostic(Diagnostic.DETAIL)).contains("identity")
                  ? ChangeError.COMPUTED_COLUMN_ASSIGNED
                  : arguments.getFirst().startsWith("cannot insert")
                      ? ChangeError.IDENTITY_GIVEN
                      : ChangeError.IDENTITY_UPDATED);
      default -> null;
    };
  }

  private static Entry own(Wording wording) {
    int number = wording.oracleNumber();
    return new Entry(number, wording.text().substring(code(number).length() + ": ".length()));
  }

  private static int numberOf(String sqlState) {
    return switch (sqlState) {
      case "0A000" -> 3001;
      case "21000" -> 1427;
      case "22001" -> 12899;
      case "22003" -> 1426;
      case "22007", "22008" -> 1861;
      case "22018", "22P02" -> 1722;
      case "2201B" -> 12725;
      case "23502" -> 1400;
      case "23503" -> 2291;
      case "23505" -> 1;
      case "23514" -> 2290;
      case "25006" -> 1456;
      case "28000", "28P01" -> 1017;
      case "3F000" -> 1918;
      case "40001" -> 8177;
      case "42501" -> 1031;
      case "42701" -> 957;
      case "42702" -> 918;
      case "42703", "42883" -> 904;
      case "42704" -> 4043;
      case "42710", "42723", "42P06", "42P07" -> 955;
      case "42803" -> 979;
      case "42804", "42846" -> 932;
      case "42P01" -> 942;
      case "53200" -> 4030;
      case "55P03" -> 54;
      case "57014" -> 1013;
      default ->
          switch (sqlState.substring(0, 2)) {
            case "22" -> 6502;
            case "24", "34" -> 1001;
            case "42" -> 900;
            default -> UNKNOWN_FAILURE;
          };
    };
  }

  /** Loaded with the first error, since it touches every subject's conditions. */
  private static final class Table {
    static final Map<Condition, Entry> BY_CONDITION = new LinkedHashMap<>();

    static {
      values();
      constraints();
      names();
      queries();
      changes();
      programs();
    }

    private Table() {}

    private static void add(int number, String text, Condition... conditions) {
      for (Condition condition : conditions) {
        BY_CONDITION.put(condition, new Entry(number, text));
      }
    }

    private static void values() {
      add(1476, "divisor is equal to zero", DataError.DIVIDE_BY_ZERO);
      add(
          1426,
          "numeric overflow",
          DataError.OVERFLOW,
          ValueError.NUMERIC_FORMAT_OVERFLOW,
          ValueError.TYPE_RANGE);
      add(
          1438,
          "value larger than specified precision allowed for this column",
          ValueError.NUMERIC_FIELD_OVERFLOW);
      add(1425, "escape character must be character string of length 1", DataError.BAD_LIKE_ESCAPE);
      add(
          1428,
          "argument is out of range",
          DataError.BAD_TILE_COUNT,
          DataError.NEGATIVE_ROW_OFFSET,
          ValueError.LOGARITHM_DOMAIN,
          ValueError.POWER_DOMAIN,
          ValueError.NTH_ARGUMENT);
      add(1428, "argument '{1}' is out of range", TextError.REGEX_PARAMETER);
      add(1428, "argument '{0}' is out of range", ValueError.PERCENTILE_RANGE);
      add(
          1873,
          "the leading precision of the interval is too small",
          CalendarError.INTERVAL_FIELD_RANGE);
      add(
          8004,
          "sequence {0}.NEXTVAL exceeds MAXVALUE and cannot be instantiated",
          TableError.SEQUENCE_EXHAUSTED);
      add(
          8002,
          "sequence CURRVAL is not yet defined in this session",
          RelationError.SEQUENCE_NOT_CALLED);
    }

    private static void constraints() {
      add(
          1,
          "unique constraint ({1}) violated",
          ChangeError.DUPLICATE_KEY,
          ChangeError.DUPLICATE_INDEX_KEY);
      add(1, "unique constraint ({0}.{2}) violated", ViolationError.KEY_OF_NEW_ROW);
      add(
          1452,
          "cannot CREATE UNIQUE INDEX; duplicate keys found",
          ChangeError.EXISTING_DUPLICATE_KEY,
          ViolationError.KEY_OF_OLD_ROW);
      add(1400, "cannot insert NULL into (\"{1}\".\"{0}\")", TableError.NULL_NOT_ALLOWED);
      add(
          1400,
          "cannot insert NULL into (\"{0}\".\"{1}\".\"{2}\")",
          ViolationError.NULL_IN_NEW_ROW);
      add(2296, "cannot enable ({0}.{1}.{2}) - null values found", ViolationError.NULL_IN_OLD_ROW);
      add(2290, "check constraint ({2}) violated", ChangeError.CHECK_CONFLICT);
      add(
          1407,
          "cannot update (\"{0}\".\"{1}\".\"{2}\") to NULL",
          ViolationError.NULL_IN_UPDATED_ROW);
      add(
          2298,
          "cannot validate ({0}.{2}) - parent keys not found",
          ViolationError.PARENT_OF_OLD_ROW);
      add(
          2437,
          "cannot validate ({0}.{2}) - primary key violated",
          ViolationError.PRIMARY_KEY_OF_OLD_ROW);
      add(
          2299,
          "cannot validate ({0}.{2}) - duplicate keys found",
          ViolationError.UNIQUE_KEY_OF_OLD_ROW);
      add(2290, "check constraint ({0}.{2}) violated", ViolationError.CHECK_OF_NEW_ROW);
      add(
          2293,
          "cannot validate ({0}.{2}) - check constraint violated",
          ViolationError.CHECK_OF_OLD_ROW);
      add(
          2291,
          "integrity constraint ({0}.{2}) violated - parent key not found",
          ViolationError.PARENT_MISSING);
      add(
          2292,
          "integrity constraint ({0}.{2}) violated - child record found",
          ViolationError.PARENT_NEEDED);
      add(
          14400,
          "inserted partition key does not map to any partition",
          ViolationError.NO_PARTITION_FOR_ROW);
      add(
          2266,
          "unique/primary keys in table referenced by enabled foreign keys",
          ChangeError.TRUNCATE_REFERENCED);
      add(
          2449,
          "unique/primary keys in table referenced by foreign keys",
          DefinitionError.TABLE_IS_REFERRED);
      add(
          2260,
          "table can have only one primary key",
          TableDefinitionError.TWO_PRIMARY_KEYS,
          TableDefinitionError.PRIMARY_KEY_EXISTS);
      add(
          2264,
          "name already used by an existing constraint",
          TableDefinitionError.DUPLICATE_CONSTRAINT);
      add(
          2270,
          "no matching unique or primary key for this column-list",
          TableDefinitionError.NO_KEY_TO_REFER);
      add(
          2443,
          "Cannot drop constraint - nonexistent constraint",
          TableDefinitionError.NOT_A_CONSTRAINT,
          TableDefinitionError.UNKNOWN_CONSTRAINT,
          RelationError.NO_SUCH_CONSTRAINT);
    }

    private static void names() {
      add(942, "table or view \"{0}\" does not exist", NameError.UNKNOWN_OBJECT);
      add(
          904,
          "\"{0}\": invalid identifier",
          NameError.UNKNOWN_COLUMN,
          NameError.UNKNOWN_COLUMN_OF_TABLE,
          NameError.UNBOUND_NAME,
          NameError.UNKNOWN_FUNCTION);
      add(904, "\"{1}\": invalid identifier", NameError.UNKNOWN_USER_FUNCTION);
      add(6550, "PLS-00201: identifier '{0}' must be declared", NameError.UNKNOWN_PROCEDURE);
      add(918, "column \"{0}\" ambiguously defined", NameError.AMBIGUOUS_COLUMN);
      add(955, "name \"{0}\" is already used by an existing object", NameError.OBJECT_EXISTS);
      add(
          955,
          "name is already used by an existing object",
          TableDefinitionError.INDEX_EXISTS,
          RelationError.RELATION_TAKEN);
      add(1918, "user '{0}' does not exist", LoginError.UNKNOWN_LOGIN);
      add(
          1920,
          "user name '{0}' conflicts with another user or role name",
          LoginError.LOGIN_EXISTS);
      add(902, "invalid datatype {0}", NameError.UNKNOWN_TYPE);
      add(980, "synonym translation is no longer valid", NameError.BROKEN_SYNONYM);
      add(1418, "specified index does not exist", TableDefinitionError.UNKNOWN_INDEX);
      add(4080, "trigger does not exist", DefinitionError.UNKNOWN_TRIGGER);
      add(1430, "column being added already exists in table", RelationError.COLUMN_TAKEN);
      add(
          1758,
          "table must be empty to add mandatory (NOT NULL) column",
          TableDefinitionError.COLUMN_NEEDS_VALUES);
      add(1756, "quoted string not properly terminated", SyntaxError.UNCLOSED_QUOTE);
      add(972, "identifier is too long", SyntaxError.NAME_TOO_LONG);
    }

    private static void queries() {
      add(1427, "single-row subquery returns more than one row", QueryError.MANY_ROWS);
      add(
          979,
          "{0}: not a GROUP BY expression",
          QueryError.NOT_GROUPED,
          QueryError.NOT_GROUPED_IN_HAVING,
          QueryError.NOT_GROUPED_IN_ORDER);
      add(934, "group function is not allowed here", QueryError.MISPLACED_AGGREGATE);
      add(935, "group function is nested too deeply", QueryError.NESTED_AGGREGATE);
      add(
          30483,
          "window functions are not allowed here",
          QueryError.MISPLACED_WINDOW,
          QueryError.NESTED_WINDOW);
      add(30484, "missing window specification for this function", QueryError.NEEDS_OVER);
      add(
          30485,
          "missing ORDER BY expression in the window specification",
          QueryError.NEEDS_WINDOW_ORDER);
      add(
          1785,
          "ORDER BY item must be the number of a SELECT-list expression",
          QueryError.ORDINAL_OUT_OF_RANGE,
          QueryError.ORDER_NOT_IN_SET);
      add(1791, "not a SELECTed expression", QueryError.ORDER_NOT_IN_DISTINCT);
      add(1789, "query block has incorrect number of result columns", QueryError.SET_WIDTHS_DIFFER);
      add(
          913,
          "too many values",
          QueryError.SUBQUERY_WIDTH,
          ChangeError.MORE_VALUES_THAN_COLUMNS,
          ChangeError.MORE_ITEMS_THAN_COLUMNS);
      add(909, "invalid number of arguments for {0}", TypeError.ARGUMENT_COUNT);
      add(2287, "sequence number not allowed here", QueryError.MISPLACED_NEXT_VALUE);
    }

    private static void changes() {
      add(
          947,
          "not enough values",
          ChangeError.FEWER_VALUES_THAN_COLUMNS,
          ChangeError.FEWER_ITEMS_THAN_COLUMNS);
      add(
          30926,
          "unable to get a stable set of rows in the source tables",
          ChangeError.ROW_CHANGED_TWICE,
          RelationError.ROW_AFFECTED_TWICE);
      add(
          32795,
          "cannot insert into a generated always identity column",
          ChangeError.IDENTITY_GIVEN);
      add(32796, "cannot update a generated always identity column", ChangeError.IDENTITY_UPDATED);
      add(
          54013,
          "INSERT or UPDATE operation disallowed on virtual columns",
          ChangeError.COMPUTED_COLUMN_ASSIGNED);
      add(1402, "view WITH CHECK OPTION where-clause violation", ChangeError.ROW_LEAVES_VIEW);
      add(60, "deadlock detected while waiting for resource", TableError.DEADLOCK);
      add(
          54,
          "resource busy and acquire with NOWAIT specified or timeout expired",
          TableError.LOCK_TIMEOUT,
          RelationError.LOCK_NOT_AVAILABLE,
          ClauseError.ROW_LOCK_NOT_AVAILABLE);
      add(
          1086,
          "savepoint '{0}' never established in this session or is invalid",
          SessionError.NO_SUCH_SAVEPOINT,
          RoutineError.UNKNOWN_SAVEPOINT);
      add(1013, "user requested cancel of current operation", GeneralError.CANCELLED);
    }

    private static void programs() {
      add(1403, "no data found", RoutineError.NO_DATA, BlockError.NO_ROW_FOR_INTO);
      add(
          1422,
          "exact fetch returns more than requested number of rows",
          RoutineError.TOO_MANY_ROWS,
          BlockError.SEVERAL_ROWS_FOR_INTO);
      add(
          1001,
          "invalid cursor",
          RoutineError.CURSOR_CLOSED,
          RoutineError.UNKNOWN_CURSOR,
          RoutineError.CURSOR_NOT_ALLOCATED,
          BlockError.UNKNOWN_PORTAL);
      add(6511, "PL/SQL: cursor already open", RoutineError.CURSOR_OPEN, BlockError.PORTAL_IN_USE);
      add(6592, "CASE not found while executing CASE statement", BlockError.CASE_NOT_FOUND);
      add(6503, "PL/SQL: Function returned without value", BlockError.MISSING_RETURN);
      add(
          36,
          "maximum number of recursive SQL levels ({0}) exceeded",
          RoutineError.NESTING_TOO_DEEP);
    }
  }
}
