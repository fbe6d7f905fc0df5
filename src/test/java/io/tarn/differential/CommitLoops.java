package io.tarn.differential;

import io.tarn.ir.Dialect;

/**
 * Loops that end a transaction in each turn, in T-SQL, PL/pgSQL or PL/SQL. Their turns also undo
 * work, and do what makes earlier turns' rows durable in the middle of a transaction.
 */
final class CommitLoops {
  /**
   * In PostgreSQL's dialect. The file of {@code big} is large enough to keep when it loses rows.
   */
  static final String TABLES =
      """
      DROP TABLE IF EXISTS lines, accounts, heap, big, made;
      CREATE TABLE accounts (id int PRIMARY KEY, n int);
      CREATE TABLE lines (id int REFERENCES accounts, n int);
      CREATE TABLE heap (id int, n int);
      CREATE TABLE big (id int, n int);
      INSERT INTO accounts SELECT i, 0 FROM generate_series(0, 6) i;
      INSERT INTO big SELECT i, 0 FROM generate_series(0, 6000) i;
      """;

  static final String CONTENTS =
      """
      SELECT * FROM accounts ORDER BY 1, 2; SELECT * FROM lines ORDER BY 1, 2;
      SELECT id % 50, count(*), sum(n) FROM heap GROUP BY 1 ORDER BY 1;
      SELECT count(*), sum(id), sum(id * n) FROM big;
      """;

  private final Dice dice;
  private final Dialect dialect;
  private final String turn;

  CommitLoops(long seed, Dialect dialect) {
    this.dice = new Dice(seed);
    this.dialect = dialect;
    this.turn = dialect == Dialect.TSQL ? "@i" : "i";
  }

  /** Where the dialect allows it, the last transaction is left open. */
  String script() {
    String body = String.join("\n", dice.upTo(2, this::transaction));
    String last = changes();
    return spelled(
            "DECLARE @i int = 0, @n int WHILE @i < 12 BEGIN SET @i += 1 %s END BEGIN TRAN %s",
            "DO $$ DECLARE i int := 0; n_ int; BEGIN WHILE i < 12 LOOP i := i + 1; %s END LOOP; %s END $$;",
            """
            CREATE OR REPLACE PROCEDURE peek IS PRAGMA AUTONOMOUS_TRANSACTION; n_ NUMBER; BEGIN
              SELECT (SELECT COUNT(*) FROM heap) * 1000 + SUM(n) INTO n_ FROM accounts;
              DBMS_OUTPUT.PUT_LINE('others see ' || n_);
            END;
            /
            DECLARE i PLS_INTEGER := 0; n_ NUMBER; BEGIN WHILE i < 12 LOOP i := i + 1; %s END LOOP; %s END;
            /
            """)
        .formatted(body, last);
  }

  private String spelled(String tsql, String postgres, String plsql) {
    return dialect == Dialect.TSQL ? tsql : dialect == Dialect.POSTGRES ? postgres : plsql;
  }

  private String transaction() {
    String begin = spelled((dice.oneIn(3) ? guarded(change()) : "") + " BEGIN TRAN ", "", "");
    return begin + changes() + choice("ROLLBACK;", "COMMIT;");
  }

  private String changes() {
    return String.join("\n", dice.upTo(4, this::step)) + "\n";
  }

  private String choice(String sometimes, String otherwise) {
    String condition = rest(2 + dice.below(6)) + " = 1";
    return spelled(
            "IF %s BEGIN %s END ELSE BEGIN %s END",
            "IF %s THEN %s ELSE %s END IF;", "IF %s THEN %s ELSE %s END IF;")
        .formatted(condition, sometimes, otherwise);
  }

  private String rest(int divisor) {
    return spelled("%s %% %s", "%s %% %s", "MOD(%s, %s)").formatted(turn, divisor);
  }

  private String step() {
    return switch (dice.below(8)) {
      case 0, 1 -> choice(interruption(), report());
      case 2 -> undone(change() + choice(interruption(), report()) + " " + change());
      default -> guarded(change());
    };
  }

  private String guarded(String statement) {
    return spelled(
            "BEGIN TRY %s END TRY BEGIN CATCH PRINT ERROR_NUMBER() END CATCH",
            "BEGIN %s EXCEPTION WHEN OTHERS THEN RAISE NOTICE '%%', SQLSTATE; END;",
            "BEGIN %s EXCEPTION WHEN OTHERS THEN DBMS_OUTPUT.PUT_LINE(SQLCODE); END;")
        .formatted(statement);
  }

  private String undone(String statements) {
    return spelled(
        "SAVE TRAN s; " + guarded(statements) + " ROLLBACK TRAN s;",
        guarded(statements + " RAISE EXCEPTION 'undo';"),
        "SAVEPOINT s; " + guarded(statements) + " ROLLBACK TO s;");
  }

  private String report() {
    String query =
        "SELECT COUNT(*) * 100 + COALESCE(SUM(n), 0) %s FROM "
            + dice.pick("accounts", "heap", "lines", "big");
    return spelled(
        "SET @n = (" + query.formatted("") + "); PRINT @n;",
        query.formatted("INTO n_") + "; RAISE NOTICE '%', n_;",
        query.formatted("INTO n_") + "; DBMS_OUTPUT.PUT_LINE(n_);");
  }

  private String interruption() {
    return spelled(
        dice.pick(
            "SELECT COUNT(*) FROM heap;",
            "WAITFOR DELAY '00:00:00';",
            "TRUNCATE TABLE heap;",
            "DROP TABLE IF EXISTS made; CREATE TABLE made (n int);"),
        dice.pick(
            "PERFORM pg_sleep(0);",
            "PERFORM pg_sleep(id * 0) FROM accounts;",
            "TRUNCATE heap;",
            "PERFORM pg_advisory_xact_lock(1);"),
        dice.pick("peek;", "peek;", "EXECUTE IMMEDIATE 'TRUNCATE TABLE heap';"));
  }

  private String change() {
    String table = dice.pick("accounts", "heap", "heap", "lines", "big");
    String key = rest(3 + dice.below(9));
    return switch (dice.below(10)) {
      case 0, 1, 2, 3 -> "INSERT INTO %s VALUES (%s, %s);".formatted(table, key, turn);
      case 4, 5, 6 -> "UPDATE %s SET n = n + %s WHERE id = %s;".formatted(table, turn, key);
      case 7 -> "DELETE FROM %s WHERE id = %s;".formatted(table, key);
      case 8 ->
          "DELETE FROM big WHERE id BETWEEN %1$s * 400 AND %1$s * 400 + %2$s;"
              .formatted(turn, dice.pick("3", "350"));
      default ->
          "INSERT INTO heap SELECT id, %s FROM big WHERE id < %s;"
              .formatted(turn, dice.pick("3", "2500"));
    };
  }
}
