package io.tarn.differential;

import io.tarn.ir.Dialect;
import java.util.List;

/**
 * Programs that do in loops what the fast paths are for, in PL/pgSQL or T-SQL. NULLs, overflows,
 * zero divisors and broken keys are common in them. No result depends on the order of rows.
 */
final class LoopPrograms {
  private static final List<String> NUMBERS = List.of("a", "b", "c");

  private final Dice dice;
  private final boolean tsql;

  LoopPrograms(long seed, Dialect dialect) {
    this.dice = new Dice(seed);
    this.tsql = dialect == Dialect.TSQL;
  }

  /** In PostgreSQL's dialect. Some rows lie in files and some in a buffer. */
  static String tables() {
    return """
    DROP TABLE IF EXISTS items, parts;
    CREATE TABLE items (id int PRIMARY KEY, kind int, amount numeric(8,2), note varchar(6));
    CREATE TABLE parts (item int, place int, PRIMARY KEY (item, place));
    INSERT INTO items
      SELECT i, nullif(i % 5, 4), i * 1.25, nullif('n' || i % 7, 'n3') FROM generate_series(0, 24, 2) i;
    INSERT INTO parts SELECT i % 12, i FROM generate_series(1, 30) i;
    INSERT INTO items
      SELECT i, nullif(i % 3, 2), nullif(i % 40, 7), (ARRAY['n1', 'N1 ', 'n12', NULL])[i % 4 + 1]
      FROM generate_series(101, 300) i;
    """;
  }

  String script() {
    String step = number(2).replace(variable("c"), "7").replace(variable("i"), "3");
    String body = statements(2);
    return tsql
        ? """
        CREATE OR ALTER FUNCTION dbo.step(@a int, @b int) RETURNS int AS BEGIN
          IF @b BETWEEN 1 AND 4 RETURN dbo.step(@a, @b - 1) + 1
          RETURN %s
        END
        GO
        SET NOCOUNT ON
        DECLARE @a int = 1, @b int = 5, @c int, @d numeric(8,2) = 0, @s varchar(40) = '', @i int = 0
        DECLARE @sql nvarchar(200)
        WHILE @i < 14 BEGIN
          SET @i += 1
          %s
          SELECT @a, @b, @c, @d, @s
        END
        """
            .formatted(withoutCalls(step), body)
        : """
        CREATE OR REPLACE FUNCTION stride(a int, b int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN
          IF b BETWEEN 1 AND 4 THEN RETURN stride(a, b - 1) + 1; END IF;
          RETURN %s;
        END $$;
        DO $$ DECLARE a int := 1; b int := 5; c int; d numeric(8,2) := 0; s text := '';
          xs int[] := '{1,2,3}'; ys int[]; r record; k refcursor; BEGIN
          FOR i IN 1..14 LOOP
            %s
            RAISE NOTICE '%% %% %% %% %% %% %% %%', a, b, c, d, s, FOUND, xs, ys;
          END LOOP;
        END $$;
        """
            .formatted(withoutCalls(step), body);
  }

  private String withoutCalls(String expression) {
    return expression.replace(function(), "coalesce");
  }

  private String function() {
    return tsql ? "dbo.step" : "stride";
  }

  private String variable(String name) {
    // The parentheses keep one name from being a part of another word.
    return tsql ? "(@" + name + ")" : "(" + name + ")";
  }

  private String statements(int depth) {
    return String.join("\n", dice.upTo(5, () -> guarded(statement(depth))));
  }

  private String guarded(String statement) {
    if (dice.oneIn(8)) {
      return statement;
    }
    return tsql
        ? "BEGIN TRY %s END TRY BEGIN CATCH PRINT ERROR_NUMBER() END CATCH".formatted(statement)
        : "BEGIN %s EXCEPTION WHEN OTHERS THEN RAISE NOTICE '%%', SQLSTATE; END;"
            .formatted(statement);
  }

  private String statement(int depth) {
    return switch (dice.below(depth == 0 ? 11 : 13)) {
      case 0, 1 -> assign(dice.pick(NUMBERS), number(2));
      case 2 -> assign("d", variable("d") + " + " + number(1) + " * 0.25");
      case 3 -> assign("s", "left(concat(" + number(1) + ", " + variable("s") + "), 9)");
      case 4, 5 -> assign(dice.pick(NUMBERS), "(" + query() + ")");
      case 6, 7 -> change() + (tsql ? " PRINT @@ROWCOUNT" : "");
      case 8 -> dice.oneIn(2) ? dynamic() : recursion();
      case 9 -> cursor();
      case 10 -> tsql ? cursor() : arrays();
      default ->
          (tsql ? "IF %s BEGIN %s END ELSE BEGIN %s END" : "IF %s THEN %s ELSE %s END IF;")
              .formatted(condition(1), statements(depth - 1), statements(depth - 1));
    };
  }

  private String recursion() {
    String following =
        dice.pick(
            "SELECT place, steps + 1 FROM parts JOIN walk ON item = node WHERE steps < 3",
            "SELECT id, steps + 1 FROM walk, items WHERE kind = node % 4 AND steps < 2",
            "SELECT node / 2, steps FROM walk WHERE node > 0");
    String walk =
        "walk(node, steps) AS (SELECT id, 0 FROM items WHERE %s UNION %s %s)"
            .formatted(filter(), tsql || dice.oneIn(2) ? "ALL" : "", following);
    return (tsql
            ? "; WITH %s SELECT @c = count(*) + sum(node) FROM walk;"
            : "WITH RECURSIVE %s SELECT count(*) + sum(node) INTO c FROM walk;")
        .formatted(walk);
  }

  private String cursor() {
    String query = "SELECT id, kind FROM items WHERE " + filter() + " ORDER BY id";
    String body = assign("b", number(2));
    String targets = dice.pick("a, c", "c, s", "d, a");
    if (tsql) {
      String name = dice.name("rows");
      String fetch = "FETCH NEXT FROM " + name + " INTO @" + targets.replace(", ", ", @") + ";";
      return """
      BEGIN IF CURSOR_STATUS('global', '%1$s') > -3 DEALLOCATE %1$s;
      DECLARE %1$s CURSOR STATIC FOR %2$s; OPEN %1$s; %3$s
      WHILE @@FETCH_STATUS = 0 BEGIN %4$s %3$s END PRINT @@ROWCOUNT END\
      """
          .formatted(name, query, fetch, body);
    }
    return dice.oneIn(2)
        ? "FOR r IN %s LOOP c := r.kind; %s END LOOP;".formatted(query, body)
        : "k := NULL; OPEN k FOR %s; LOOP FETCH k INTO %s; EXIT WHEN NOT FOUND; %s END LOOP;"
            .formatted(query, targets, body);
  }

  /** Changes to one array must not show in another that it was copied to or from. */
  private String arrays() {
    List<String> steps =
        dice.upTo(
            4,
            () -> {
              String one = dice.pick("xs", "ys");
              String other = dice.pick("xs", "ys");
              return dice.pick(
                  one + "[j] := " + number(1) + ";",
                  one + "[j + 1] := " + other + "[j] + 1;",
                  one + " := " + one + " || j;",
                  one + " := " + other + ";",
                  "IF j = 2 THEN " + one + " := coalesce(" + other + ", '{}'); END IF;");
            });
    return "FOR j IN 1..4 LOOP " + String.join(" ", steps) + " END LOOP;";
  }

  private String assign(String name, String value) {
    return (tsql ? "SET @%s = %s;" : "%s := %s;").formatted(name, value);
  }

  private String number(int depth) {
    if (depth == 0) {
      return dice.oneIn(4)
          ? dice.pick("0", "1", "2", "7", "(-3)", "1500000000")
          : variable(dice.pick("a", "b", "c", "i", "i"));
    }
    String left = number(depth - 1);
    String right = number(dice.below(depth));
    return switch (dice.below(8)) {
      case 0 -> "coalesce(" + left + ", " + right + ")";
      case 1 -> "(CASE WHEN " + condition(depth - 1) + " THEN " + left + " END)";
      case 2 -> function() + "(" + left + ", " + right + ")";
      default -> "(" + left + dice.pick(" + ", " + ", " - ", " * ", " / ", " % ") + right + ")";
    };
  }

  private String condition(int depth) {
    String left = number(depth);
    return switch (dice.below(depth == 0 ? 4 : 6)) {
      case 0 -> left + " IS NULL";
      case 1 -> left + " IN (" + number(0) + ", " + number(0) + ")";
      case 2, 3 -> left + dice.pick(" = ", " <> ", " < ", " >= ") + number(0);
      case 4 -> "NOT (" + condition(0) + dice.pick(" AND ", " OR ") + condition(0) + ")";
      default -> "EXISTS (SELECT 1 FROM items WHERE " + filter() + ")";
    };
  }

  /** It never fails, since whether a condition is evaluated may depend on the plan. */
  private String key() {
    return "(" + variable(dice.pick("a", "b", "c", "i", "i")) + " % " + dice.pick("5", "30") + ")";
  }

  private String filter() {
    return switch (dice.below(17)) {
      case 8 -> "((" + filter() + ") " + dice.pick("OR", "AND") + " (" + filter() + "))";
      case 9 -> "(%1$s IS NULL OR kind = %1$s)".formatted(key());
      case 10 -> "kind = coalesce(" + key() + ", kind)";
      case 11 -> "note LIKE concat('%s', %s, '%%')".formatted(dice.pick("n", "N", "_", ""), key());
      case 12 -> "id IN (SELECT place + 100 FROM parts WHERE item = " + key() + ")";
      case 13 -> dice.pick("kind IS NULL", "kind IS NOT DISTINCT FROM " + key());
      case 14 -> "(kind > %1$s OR (kind = %1$s AND id > 200 + %2$s))".formatted(key(), key());
      case 15 -> "kind = %s %% 2 AND amount %s %s".formatted(key(), dice.pick("<", ">="), key());
      case 16 -> tsql ? "kind = " + key() + " % 2" : "id = ANY (xs || " + key() + ")";
      case 0, 1 -> "id = " + key();
      case 2 -> "kind = " + key() + " AND id <> " + key();
      case 3 -> "id BETWEEN " + key() + " AND " + key() + " + 6";
      case 4 -> dice.pick("id", "kind") + dice.pick(" > ", " <= ") + key();
      case 5 -> "kind IN (" + key() + ", " + key() + ")";
      case 6 -> "note = concat('" + dice.pick("n", "N") + "', " + key() + ")";
      default ->
          dice.pick("", "NOT ")
              + "EXISTS (SELECT 1 FROM parts WHERE item = id AND place > "
              + key()
              + ")";
    };
  }

  private String query() {
    String column = dice.pick("id", "kind");
    String order = column + dice.pick("", " DESC");
    String join = dice.pick("JOIN", "LEFT JOIN") + " parts ON item = " + column;
    return switch (dice.below(12)) {
      case 6, 7 -> first("id", dice.pick("kind", "amount", "amount DESC", "kind DESC, amount"));
      case 8 -> window();
      case 9 ->
          "SELECT count(id) * 100 + count(item) FROM (SELECT * FROM items WHERE %s) f FULL JOIN parts ON item = %s"
              .formatted(filter(), column);
      case 10 -> grouped();
      case 11 ->
          """
          SELECT sum(n) FROM (SELECT id AS n FROM items UNION ALL SELECT place FROM parts) u
          WHERE n %s %s\
          """
              .formatted(dice.pick("=", "<"), key());
      case 0 -> "SELECT kind FROM items WHERE " + filter();
      case 1 -> "SELECT " + dice.pick("min(", "max(") + column + ") FROM items WHERE " + filter();
      case 2 ->
          (tsql
                  ? "SELECT TOP 1 %s FROM items WHERE %s ORDER BY %s"
                  : "SELECT %s FROM items WHERE %s ORDER BY %s LIMIT 1")
              .formatted(column, filter(), order);
      case 3 ->
          "SELECT count(*) + coalesce(sum(place), 0) FROM items " + join + " WHERE " + filter();
      case 4 ->
          "SELECT max(n) FROM (SELECT sum(amount) AS n FROM items WHERE %s GROUP BY kind) g"
              .formatted(filter());
      default ->
          "SELECT count(*) FROM parts WHERE item %s (SELECT kind FROM items WHERE %s)"
              .formatted(dice.pick("IN", "NOT IN"), filter());
    };
  }

  private String first(String column, String order) {
    return (tsql
            ? "SELECT TOP 1 %s FROM items WHERE %s ORDER BY %s, id"
            : "SELECT %s FROM items WHERE %s ORDER BY %s, id LIMIT 1")
        .formatted(column, filter(), order);
  }

  private String grouped() {
    String groups =
        "(SELECT %1$s AS k, count(*) AS n FROM items GROUP BY %1$s) g"
            .formatted(dice.pick("kind", "id % 7"));
    return dice.pick(
        "SELECT n FROM %s WHERE k = %s".formatted(groups, key()),
        "SELECT sum(n) FROM parts %s JOIN %s ON k = item WHERE place > %s"
            .formatted(dice.pick("", "LEFT"), groups, key()),
        "SELECT max(n) FROM (SELECT note, count(*) AS n FROM items GROUP BY note) g WHERE note %s"
            .formatted(dice.pick("= 'n1'", "= 'N1'", "LIKE 'n1_'")));
  }

  private String window() {
    String frame =
        dice.pick(
            "",
            "ROWS UNBOUNDED PRECEDING",
            "ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
            "ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING",
            "ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING");
    String call =
        dice.pick(
            "%s(amount) OVER (%%s ORDER BY id %s)"
                .formatted(dice.pick("sum", "min", "count", "first_value", "last_value"), frame),
            dice.pick("lag(id)", "lead(id, 2)", "lag(amount, 1, 5)") + " OVER (%s ORDER BY id)",
            dice.pick("rank()", "dense_rank()", "sum(id)") + " OVER (%s ORDER BY amount)",
            "count(*) OVER (%s)");
    return "SELECT sum(w * (id %% 7)) FROM (SELECT *, %s AS w FROM items) v WHERE %s"
        .formatted(call.formatted(dice.pick("", "PARTITION BY kind")), filter());
  }

  private String change() {
    String row = "(%s, %s, %s, concat('n', %s))".formatted(key(), key(), variable("d"), key());
    return switch (dice.below(8)) {
      case 7 -> "UPDATE items SET kind = 3 WHERE id = (" + first("id", "amount") + ");";
      case 0, 1 -> "INSERT INTO items VALUES " + row + ";";
      case 2 ->
          "UPDATE items SET kind = " + key() + ", amount = amount + 1 WHERE " + filter() + ";";
      case 3 -> "DELETE FROM items WHERE id % 3 = 0 AND " + filter() + ";";
      case 4 -> "UPDATE items SET id = id + 40 WHERE id = " + key() + ";";
      case 5 ->
          """
          MERGE INTO items USING (SELECT %s AS wanted) w ON id = wanted
          WHEN MATCHED THEN UPDATE SET amount = amount + 2
          WHEN NOT MATCHED THEN INSERT (id) VALUES (wanted);\
          """
              .formatted(key());
      default ->
          tsql
              ? "INSERT INTO parts SELECT id, 100 + @i FROM items WHERE " + filter() + ";"
              : "INSERT INTO items VALUES %s ON CONFLICT (id) DO UPDATE SET kind = excluded.kind;"
                  .formatted(row);
    };
  }

  private String dynamic() {
    String text =
        dice.pick(
                "concat('UPDATE items SET note = ''d', %1$s, ''' WHERE id = ', %2$s)",
                "concat('INSERT INTO parts VALUES (', %1$s, ', ''', %2$s, ''')')",
                "concat('DELETE FROM parts WHERE item = ', %1$s, ' AND place > ', %2$s)")
            .formatted(variable("i"), "coalesce(" + key() + ", 9)");
    return tsql ? "SET @sql = " + text + "; EXEC (@sql);" : "EXECUTE " + text + ";";
  }
}
