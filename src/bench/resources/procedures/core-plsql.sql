-- The routines of core.sql in PL/SQL. The rows come from its tables, which are in the schema "source".
CREATE TABLE events (id NUMBER(12), weight NUMBER(12));
INSERT INTO events SELECT * FROM source.events;
CREATE TABLE stock (item NUMBER(12) PRIMARY KEY, units NUMBER(12));
INSERT INTO stock SELECT * FROM source.stock;
CREATE TABLE journal (step NUMBER(12), remark VARCHAR2(40));
CREATE TABLE people (id NUMBER(12), name VARCHAR2(40), town VARCHAR2(40), credit NUMBER(12,2));
INSERT INTO people SELECT * FROM source.people;
CREATE TABLE arrivals (id NUMBER(12), name VARCHAR2(40), town VARCHAR2(40), credit NUMBER(12,2));
CREATE TABLE receipts (shop NUMBER(9), item NUMBER(9), units NUMBER(9), price NUMBER(12,2));
INSERT INTO receipts SELECT * FROM source.receipts;
CREATE GLOBAL TEMPORARY TABLE takings (shop NUMBER(9), item NUMBER(9), amount NUMBER(18,2));

CREATE FUNCTION count_up(turns NUMBER) RETURN NUMBER IS
  turn NUMBER := 0;
  total NUMBER := 0;
BEGIN
  WHILE turn < turns LOOP
    turn := turn + 1;
    IF MOD(turn, 4) = 1 THEN total := total + turn; ELSE total := total - MOD(turn, 11); END IF;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION fill_in(turns NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  command VARCHAR2(200);
BEGIN
  FOR turn IN 1 .. turns LOOP
    command := 'DELETE FROM @table WHERE batch = ' || turn || ' AND done';
    command := SUBSTR(REPLACE(command, '@table', 'load_' || turn), 1, 42) || ' RETURNING 1';
    total := total + LENGTH(command) + INSTR(command, 'batch');
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION paths(steps NUMBER, seed NUMBER) RETURN NUMBER IS
BEGIN
  IF steps <= 1 THEN RETURN seed + 1; END IF;
  RETURN paths(steps - 1, seed) + paths(steps - 2, seed);
END;
/
CREATE FUNCTION climb(seed NUMBER) RETURN NUMBER IS
BEGIN
  RETURN paths(26, seed);
END;
/
CREATE FUNCTION read_events(after NUMBER) RETURN NUMBER IS
  CURSOR later IS SELECT id, weight FROM events WHERE id > after;
  event NUMBER;
  load NUMBER;
  total NUMBER := 0;
BEGIN
  OPEN later;
  FETCH later INTO event, load;
  WHILE later%FOUND LOOP
    total := total + event - load;
    FETCH later INTO event, load;
  END LOOP;
  CLOSE later;
  RETURN total;
END;
/
CREATE FUNCTION write_journal(steps NUMBER) RETURN NUMBER IS
BEGIN
  FOR turn IN 1 .. steps LOOP INSERT INTO journal VALUES (turn, 'step ' || turn); END LOOP;
  RETURN steps;
END;
/
CREATE FUNCTION write_by_text(steps NUMBER) RETURN NUMBER IS
BEGIN
  FOR turn IN 1 .. steps LOOP
    EXECUTE IMMEDIATE 'INSERT INTO journal VALUES (' || turn || ', ''step ' || turn || ''')';
  END LOOP;
  RETURN steps;
END;
/
CREATE FUNCTION check_stock(turns NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  held NUMBER;
BEGIN
  FOR turn IN 1 .. turns LOOP
    SELECT units INTO held FROM stock WHERE item = MOD(turn * 13, 100000);
    total := total + held;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION restock(turns NUMBER) RETURN NUMBER IS
BEGIN
  FOR turn IN 1 .. turns LOOP
    UPDATE stock SET units = units + 2 WHERE item = MOD(turn * 13, 100000);
  END LOOP;
  RETURN turns;
END;
/
CREATE FUNCTION take_arrivals(turn NUMBER) RETURN NUMBER IS
BEGIN
  MERGE INTO people p USING arrivals a ON (a.id = p.id)
  WHEN MATCHED THEN UPDATE SET name = a.name, town = a.town, credit = a.credit
  WHEN NOT MATCHED THEN INSERT VALUES (a.id, a.name, a.town, a.credit);
  RETURN turn;
END;
/
CREATE FUNCTION best_shop(ignored NUMBER) RETURN NUMBER IS
  best NUMBER;
BEGIN
  INSERT INTO takings
    SELECT shop, item, SUM(units * price) FROM receipts WHERE item <> ignored GROUP BY shop, item;
  SELECT SUM(amount) * 100 INTO best FROM takings GROUP BY shop ORDER BY 1 DESC FETCH FIRST 1 ROW ONLY;
  RETURN best;
END;
/
