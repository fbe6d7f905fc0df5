-- One workload for each thing that a procedure spends its time on.
CREATE TABLE events AS SELECT i::bigint AS id, (i % 613)::bigint AS weight FROM generate_series(1, 1000000) i;
CREATE TABLE stock (item bigint PRIMARY KEY, units bigint);
INSERT INTO stock SELECT i, i % 211 FROM generate_series(0, 100000) i;
CREATE TABLE journal (step bigint, remark varchar(40));
CREATE TABLE people AS
  SELECT i::bigint AS id, 'person ' || i AS name, 'town ' || i % 900 AS town, (i % 7000)::numeric(12,2) AS credit
  FROM generate_series(1, 2000000) i;
CREATE TABLE arrivals (id bigint, name text, town text, credit numeric(12,2));
CREATE TABLE receipts AS
  SELECT i % 30 AS shop, i % 1009 AS item, 1 + i % 40 AS units, (i % 9000 * 0.01)::numeric(12,2) AS price
  FROM generate_series(1, 6000000) i;
ANALYZE;

CREATE FUNCTION count_up(turns bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE turn bigint := 0; total bigint := 0;
BEGIN
  WHILE turn < turns LOOP
    turn := turn + 1;
    IF turn % 4 = 1 THEN total := total + turn; ELSE total := total - turn % 11; END IF;
  END LOOP;
  RETURN total;
END $$;
CREATE FUNCTION fill_in(turns int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE total bigint := 0; command text;
BEGIN
  FOR turn IN 1..turns LOOP
    command := 'DELETE FROM @table WHERE batch = ' || turn || ' AND done';
    command := substr(replace(command, '@table', 'load_' || turn), 1, 42) || ' RETURNING 1';
    total := total + length(command) + strpos(command, 'batch');
  END LOOP;
  RETURN total;
END $$;
CREATE FUNCTION paths(steps int, seed int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  IF steps <= 1 THEN RETURN seed + 1; END IF;
  RETURN paths(steps - 1, seed) + paths(steps - 2, seed);
END $$;
CREATE FUNCTION climb(seed int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  RETURN paths(26, seed);
END $$;
CREATE FUNCTION read_events(after bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE later CURSOR FOR SELECT id, weight FROM events WHERE id > after; event bigint; load bigint; total bigint := 0;
BEGIN
  OPEN later;
  FETCH later INTO event, load;
  WHILE FOUND LOOP
    total := total + event - load;
    FETCH later INTO event, load;
  END LOOP;
  CLOSE later;
  RETURN total;
END $$;
CREATE FUNCTION write_journal(steps int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  FOR turn IN 1..steps LOOP INSERT INTO journal VALUES (turn, 'step ' || turn); END LOOP;
  RETURN steps;
END $$;
CREATE FUNCTION write_by_text(steps int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  FOR turn IN 1..steps LOOP EXECUTE 'INSERT INTO journal VALUES (' || turn || ', ''step ' || turn || ''')'; END LOOP;
  RETURN steps;
END $$;
CREATE FUNCTION check_stock(turns int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE total bigint := 0; held bigint;
BEGIN
  FOR turn IN 1..turns LOOP
    SELECT units INTO held FROM stock WHERE item = turn * 13 % 100000;
    total := total + held;
  END LOOP;
  RETURN total;
END $$;
CREATE FUNCTION restock(turns int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  FOR turn IN 1..turns LOOP UPDATE stock SET units = units + 2 WHERE item = turn * 13 % 100000; END LOOP;
  RETURN turns;
END $$;
CREATE FUNCTION take_arrivals(round int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  MERGE INTO people p USING arrivals a ON a.id = p.id
  WHEN MATCHED THEN UPDATE SET name = a.name, town = a.town, credit = a.credit
  WHEN NOT MATCHED THEN INSERT VALUES (a.id, a.name, a.town, a.credit);
  RETURN round;
END $$;
CREATE FUNCTION best_shop(ignored int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE best bigint;
BEGIN
  CREATE TEMP TABLE takings AS
    SELECT shop, item, sum(units * price) AS amount FROM receipts WHERE item <> ignored GROUP BY shop, item;
  SELECT sum(amount) * 100 INTO best FROM takings GROUP BY shop ORDER BY 1 DESC LIMIT 1;
  DROP TABLE takings;
  RETURN best;
END $$;

-- race arithmetic 20
SELECT count_up(5000000 + {n}); -- timed
-- race strings 3
SELECT fill_in(500000 + {n}); -- timed
-- race calls 20
SELECT climb({n}); -- timed
-- race cursor 3
SELECT read_events({n}); -- timed
-- race insert 2
TRUNCATE journal;
SELECT write_journal(200000 + {n}); -- timed
SELECT count(*), sum(step), max(remark) FROM journal;
-- race dynamic-insert 2
TRUNCATE journal;
SELECT write_by_text(100000 + {n}); -- timed
SELECT count(*), sum(step), max(remark) FROM journal;
-- race look-up 5
SELECT check_stock(200000 + {n}); -- timed
-- race keyed-update 2
SELECT restock(50000 + {n}); -- timed
SELECT sum(units) FROM stock;
-- race merge 2
TRUNCATE arrivals;
INSERT INTO arrivals SELECT CASE WHEN i % 2 = 0 THEN i * 19 + {n} ELSE 3000000 + {n} * 100000 + i END, 'arrival ' || i, 'town ' || i % 500, i % 3000 FROM generate_series(1, 100000) i;
ANALYZE arrivals;
SELECT take_arrivals({n}); -- timed
SELECT count(*), sum(credit) FROM people;
-- race report 6
SELECT best_shop({n}); -- timed
