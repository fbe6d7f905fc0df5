-- Work that warehouses' procedures do, beyond the core workloads.
CREATE TABLE customers (id int PRIMARY KEY, email text UNIQUE, tier int, balance numeric(14,2));
INSERT INTO customers
  SELECT i, 'user' || i || '@example.com', i % 5, (i % 977) * 1.25 FROM generate_series(1, 100000) i;
CREATE TABLE tiers (tier int PRIMARY KEY, discount numeric(5,4));
INSERT INTO tiers SELECT i, i * 0.0125 FROM generate_series(0, 4) i;
CREATE TABLE prices (product int, day date, price numeric(10,2), PRIMARY KEY (product, day));
INSERT INTO prices SELECT p, date '2024-01-01' + d, 5 + (p * 7 + d) % 300 * 0.1
  FROM generate_series(1, 1000) p, generate_series(0, 99) d;
CREATE TABLE orders (id int PRIMARY KEY, customer int, product int, day date, quantity int);
INSERT INTO orders SELECT i, 1 + i * 31 % 100000, 1 + i % 1000, date '2024-01-01' + i % 100, 1 + i % 9
  FROM generate_series(1, 200000) i;
CREATE INDEX ON orders (customer);
CREATE TABLE invoices (order_id int, amount numeric(14,2));
CREATE TABLE totals (product int PRIMARY KEY, quantity bigint);
CREATE TABLE seen (id int PRIMARY KEY);
CREATE TABLE readings AS SELECT i AS id, (i::bigint * 7919 % 100000)::int AS level FROM generate_series(1, 3000000) i;
ANALYZE;

CREATE FUNCTION amortise(loans int) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE owed numeric(14,2); interest numeric(14,2); paid numeric(18,2) := 0;
BEGIN
  FOR loan IN 1..loans LOOP
    owed := 10000 + loan;
    FOR month IN 1..120 LOOP
      interest := round(owed * 0.0525 / 12, 2);
      owed := owed + interest - 107.29;
      paid := paid + interest;
    END LOOP;
  END LOOP;
  RETURN paid;
END $$;
CREATE FUNCTION working_days(days int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE day date := date '1900-01-01'; counted bigint := 0;
BEGIN
  FOR i IN 1..days LOOP
    day := day + 1;
    IF extract(isodow FROM day) < 6 AND day <> (date_trunc('month', day) + interval '1 month - 1 day')::date THEN
      counted := counted + 1;
    END IF;
  END LOOP;
  RETURN counted;
END $$;
CREATE FUNCTION weigh(low int) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE o record; heaviest orders%ROWTYPE; sum numeric := 0;
BEGIN
  FOR o IN SELECT * FROM orders WHERE id > low LOOP
    IF heaviest.id IS NULL OR o.quantity * o.product > heaviest.quantity * heaviest.product THEN heaviest := o; END IF;
    o.quantity := o.quantity + 1;
    sum := sum + o.quantity * o.product;
  END LOOP;
  RETURN sum + heaviest.quantity * heaviest.product;
END $$;
CREATE FUNCTION by_two_keys(n int) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE sum numeric := 0; found_price numeric;
BEGIN
  FOR i IN 1..n LOOP
    SELECT price INTO STRICT found_price FROM prices WHERE product = 1 + i % 1000 AND day = date '2024-01-01' + i % 97;
    sum := sum + found_price;
  END LOOP;
  RETURN sum;
END $$;
CREATE FUNCTION by_email(n int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE sum bigint := 0; c customers%ROWTYPE;
BEGIN
  FOR i IN 1..n LOOP
    SELECT * INTO c FROM customers WHERE email = 'user' || (i * 13 % 110000) || '@example.com';
    IF FOUND THEN sum := sum + c.tier; END IF;
  END LOOP;
  RETURN sum;
END $$;
CREATE PROCEDURE invoice(last int) LANGUAGE plpgsql AS $$
DECLARE o record; unit numeric; off numeric;
BEGIN
  FOR o IN SELECT * FROM orders WHERE id <= last ORDER BY id LOOP
    SELECT price INTO unit FROM prices WHERE product = o.product AND day = o.day;
    SELECT t.discount INTO off FROM customers c JOIN tiers t ON t.tier = c.tier WHERE c.id = o.customer;
    INSERT INTO invoices VALUES (o.id, unit * o.quantity * (1 - off));
    UPDATE customers SET balance = balance + unit WHERE id = o.customer;
  END LOOP;
END $$;
CREATE PROCEDURE tally(n int) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..n LOOP
    UPDATE totals SET quantity = quantity + i WHERE product = i * 17 % 20000;
    IF NOT FOUND THEN INSERT INTO totals VALUES (i * 17 % 20000, i); END IF;
  END LOOP;
END $$;
CREATE PROCEDURE upsert(n int) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..n LOOP
    INSERT INTO totals VALUES (i * 17 % 20000, i)
      ON CONFLICT (product) DO UPDATE SET quantity = totals.quantity + excluded.quantity;
  END LOOP;
END $$;
CREATE FUNCTION count_repeats(n int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE repeats int := 0;
BEGIN
  FOR i IN 1..n LOOP
    BEGIN
      INSERT INTO seen VALUES (i - i % 10 / 9);
    EXCEPTION WHEN unique_violation THEN repeats := repeats + 1;
    END;
  END LOOP;
  RETURN repeats;
END $$;
CREATE FUNCTION baskets(n int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE sum bigint := 0;
BEGIN
  FOR i IN 1..n LOOP
    CREATE TEMP TABLE basket (product int, quantity int);
    INSERT INTO basket SELECT product, quantity FROM orders WHERE customer = i;
    INSERT INTO basket VALUES (0, 1);
    DELETE FROM basket WHERE quantity > 7;
    sum := sum + (SELECT sum(quantity) FROM basket);
    DROP TABLE basket;
  END LOOP;
  RETURN sum;
END $$;
CREATE FUNCTION band(level int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF level < 20000 THEN RETURN 1; ELSIF level < 70000 THEN RETURN 2 + level % 3; END IF;
  RETURN 9;
END $$;
CREATE FUNCTION spending(n int) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE sum numeric := 0; spent numeric;
BEGIN
  FOR i IN 1..n LOOP
    SELECT coalesce(sum(p.price * o.quantity), 0) INTO spent
    FROM orders o JOIN prices p USING (product, day) WHERE o.customer = i;
    sum := sum + spent;
  END LOOP;
  RETURN sum;
END $$;
CREATE FUNCTION walk(last int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE at int := 0; sum bigint := 0;
BEGIN
  LOOP
    SELECT min(id) INTO at FROM customers WHERE id > at;
    EXIT WHEN at > last;
    IF EXISTS (SELECT 1 FROM orders WHERE customer = at AND quantity > 4) THEN sum := sum + at; END IF;
  END LOOP;
  RETURN sum;
END $$;
CREATE FUNCTION dynamic_look_up(n int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE sum bigint := 0; found_tier int;
BEGIN
  FOR i IN 1..n LOOP
    EXECUTE format('SELECT tier FROM %I WHERE id = $1', 'customers') INTO found_tier USING i;
    sum := sum + found_tier;
    EXECUTE 'SELECT tier FROM customers WHERE id = ' || i INTO found_tier;
    sum := sum + found_tier;
  END LOOP;
  RETURN sum;
END $$;
CREATE FUNCTION sieve(n int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE struck boolean[] := array_fill(false, ARRAY[n]); primes int[] := '{}';
BEGIN
  FOR i IN 2..n LOOP
    CONTINUE WHEN struck[i];
    primes := primes || i;
    FOR j IN 2 * i..n BY i LOOP struck[j] := true; END LOOP;
  END LOOP;
  RETURN cardinality(primes);
END $$;
CREATE FUNCTION tier_of(customer int) RETURNS int LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT tier FROM customers WHERE id = customer);
END $$;
CREATE PROCEDURE pay(n int) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..n LOOP
    UPDATE customers SET balance = balance - 1.25 WHERE id = 1 + i * 13 % 100000;
    INSERT INTO invoices VALUES (i, 1.25);
    IF i % 10 = 0 THEN ROLLBACK; ELSE COMMIT; END IF;
  END LOOP;
END $$;

-- race decimals 2
SELECT amortise(5000 + {n}); -- timed
-- race dates 2
SELECT working_days(500000 + {n}); -- timed
-- race records 2
SELECT weigh({n}); -- timed
-- race composite-key 2
SELECT by_two_keys(100000 + {n}); -- timed
-- race text-key 2
SELECT by_email(100000 + {n}); -- timed
-- race cursor-and-write 2
TRUNCATE invoices;
CALL invoice(30000 + {n}); -- timed
SELECT count(*), sum(amount), (SELECT sum(balance) FROM customers) FROM invoices;
-- race update-else-insert 2
TRUNCATE totals;
CALL tally(60000 + {n}); -- timed
SELECT count(*), sum(quantity) FROM totals;
-- race on-conflict 2
TRUNCATE totals;
CALL upsert(60000 + {n}); -- timed
SELECT count(*), sum(quantity) FROM totals;
-- race exceptions 2
TRUNCATE seen;
SELECT count_repeats(50000 + {n}); -- timed
-- race temporary-tables 2
SELECT baskets(500 + {n}); -- timed
-- race scalar-function 2
SELECT sum(band(level + {n})) FROM readings; -- timed
-- race function-with-query 2
SELECT sum(tier_of(customer)) FROM orders WHERE id > {n}; -- timed
-- race repeated-join 2
SELECT spending(30000 + {n}); -- timed
-- race next-key 2
SELECT walk(50000 + {n}); -- timed
-- race dynamic-look-up 2
SELECT dynamic_look_up(10000 + {n}); -- timed
-- race arrays 2
SELECT sieve(300000 + {n}); -- timed
-- race commit-in-loop 2
TRUNCATE invoices;
CALL pay(5000 + {n}); -- timed
SELECT count(*), sum(amount), (SELECT sum(balance) FROM customers) FROM invoices;
