-- The routines of core.sql, as procedures that select their answers.
CREATE DATABASE lpsql;
CREATE PROCEDURE lpsql.count_up(turns BIGINT) BEGIN
  DECLARE turn BIGINT := 0;
  DECLARE total BIGINT := 0;
  WHILE turn < turns LOOP
    turn := turn + 1;
    IF turn % 4 = 1 THEN total := total + turn; ELSE total := total - turn % 11; END IF;
  END LOOP;
  SELECT total;
END;
CREATE PROCEDURE lpsql.fill_in(turns INT) BEGIN
  DECLARE total BIGINT := 0;
  DECLARE command STRING;
  FOR turn IN 1..turns LOOP
    command := 'DELETE FROM @table WHERE batch = ' || turn || ' AND done';
    command := substr(replace(command, '@table', 'load_' || turn), 1, 42) || ' RETURNING 1';
    total := total + length(command) + instr(command, 'batch');
  END LOOP;
  SELECT total;
END;
CREATE FUNCTION lpsql.paths(steps INT, seed INT) RETURNS BIGINT BEGIN
  IF steps <= 1 THEN RETURN seed + 1; END IF;
  RETURN lpsql.paths(steps - 1, seed) + lpsql.paths(steps - 2, seed);
END;
CREATE PROCEDURE lpsql.climb(seed INT) BEGIN
  DECLARE total BIGINT := lpsql.paths(26, seed);
  SELECT total;
END;
CREATE PROCEDURE lpsql.read_events(after BIGINT) BEGIN
  DECLARE event BIGINT;
  DECLARE burden BIGINT;
  DECLARE total BIGINT := 0;
  DECLARE later CURSOR FOR SELECT id, weight FROM default.events WHERE id > after;
  OPEN later;
  FETCH later INTO event, burden;
  WHILE SQLCODE = 0 LOOP
    total := total + event - burden;
    FETCH later INTO event, burden;
  END LOOP;
  CLOSE later;
  SELECT total;
END;
CREATE PROCEDURE lpsql.write_journal(steps INT) BEGIN
  FOR turn IN 1..steps LOOP
    INSERT INTO default.journal VALUES (turn, CAST(concat('step ', CAST(turn AS STRING)) AS VARCHAR(40)));
  END LOOP;
  SELECT steps;
END;
CREATE PROCEDURE lpsql.write_by_text(steps INT) BEGIN
  FOR turn IN 1..steps LOOP
    EXECUTE IMMEDIATE 'INSERT INTO default.journal VALUES (' || turn || ', ''step ' || turn || ''')';
  END LOOP;
  SELECT steps;
END;
CREATE PROCEDURE lpsql.check_stock(turns INT) BEGIN
  DECLARE total BIGINT := 0;
  DECLARE held BIGINT;
  FOR turn IN 1..turns LOOP
    SELECT units INTO held FROM default.stock WHERE item = turn * 13 % 100000;
    total := total + held;
  END LOOP;
  SELECT total;
END;
CREATE PROCEDURE lpsql.restock(turns INT) BEGIN
  FOR turn IN 1..turns LOOP
    UPDATE default.stock SET units = units + 2 WHERE item = turn * 13 % 100000;
  END LOOP;
  SELECT turns;
END;
CREATE PROCEDURE lpsql.take_arrivals(turn INT) BEGIN
  MERGE INTO default.people p USING default.arrivals a ON a.id = p.id
  WHEN MATCHED THEN UPDATE SET name = a.name, town = a.town, credit = a.credit
  WHEN NOT MATCHED THEN INSERT VALUES (a.id, a.name, a.town, a.credit);
  SELECT turn;
END;
CREATE PROCEDURE lpsql.best_shop(ignored INT) BEGIN
  CREATE TEMPORARY TABLE takings AS
    SELECT shop, item, sum(units * price) AS amount FROM default.receipts WHERE item <> ignored GROUP BY shop, item;
  SELECT CAST(sum(amount) * 100 AS BIGINT) FROM takings GROUP BY shop ORDER BY 1 DESC LIMIT 1;
  DROP TABLE takings;
END;
