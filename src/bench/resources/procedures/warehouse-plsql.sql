-- The routines of warehouse.sql in PL/SQL. The rows come from its tables, which are in the schema "source".
CREATE TABLE customers (id NUMBER(9) PRIMARY KEY, email VARCHAR2(60) UNIQUE, tier NUMBER(9), balance NUMBER(14,2));
INSERT INTO customers SELECT * FROM source.customers;
CREATE TABLE tiers (tier NUMBER(9) PRIMARY KEY, discount NUMBER(5,4));
INSERT INTO tiers SELECT * FROM source.tiers;
CREATE TABLE prices (product NUMBER(9), day DATE, price NUMBER(10,2), PRIMARY KEY (product, day));
INSERT INTO prices SELECT * FROM source.prices;
CREATE TABLE orders (id NUMBER(9) PRIMARY KEY, customer NUMBER(9), product NUMBER(9), day DATE, quantity NUMBER(9));
INSERT INTO orders SELECT * FROM source.orders;
CREATE INDEX orders_by_customer ON orders (customer);
CREATE TABLE invoices (order_id NUMBER(9), amount NUMBER(14,2));
CREATE TABLE totals (product NUMBER(9) PRIMARY KEY, quantity NUMBER(18));
CREATE TABLE seen (id NUMBER(9) PRIMARY KEY);
CREATE TABLE readings (id NUMBER(9), height NUMBER(9));
INSERT INTO readings SELECT * FROM source.readings;
CREATE GLOBAL TEMPORARY TABLE basket (product NUMBER(9), quantity NUMBER(9));

CREATE FUNCTION amortise(loans NUMBER) RETURN NUMBER IS
  owed NUMBER(14,2);
  interest NUMBER(14,2);
  paid NUMBER(18,2) := 0;
BEGIN
  FOR loan IN 1 .. loans LOOP
    owed := 10000 + loan;
    FOR month IN 1 .. 120 LOOP
      interest := ROUND(owed * 0.0525 / 12, 2);
      owed := owed + interest - 107.29;
      paid := paid + interest;
    END LOOP;
  END LOOP;
  RETURN paid;
END;
/
CREATE FUNCTION working_days(days NUMBER) RETURN NUMBER IS
  today DATE := DATE '1900-01-01';
  counted NUMBER := 0;
BEGIN
  FOR i IN 1 .. days LOOP
    today := today + 1;
    IF today - TRUNC(today, 'IW') < 5 AND today <> LAST_DAY(today) THEN counted := counted + 1; END IF;
  END LOOP;
  RETURN counted;
END;
/
CREATE FUNCTION weigh(low NUMBER) RETURN NUMBER IS
  heaviest orders%ROWTYPE;
  total NUMBER := 0;
BEGIN
  FOR o IN (SELECT * FROM orders WHERE id > low) LOOP
    IF heaviest.id IS NULL OR o.quantity * o.product > heaviest.quantity * heaviest.product THEN heaviest := o; END IF;
    o.quantity := o.quantity + 1;
    total := total + o.quantity * o.product;
  END LOOP;
  RETURN total + heaviest.quantity * heaviest.product;
END;
/
CREATE FUNCTION by_two_keys(n NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  found_price NUMBER;
BEGIN
  FOR i IN 1 .. n LOOP
    SELECT price INTO found_price FROM prices WHERE product = 1 + MOD(i, 1000) AND day = DATE '2024-01-01' + MOD(i, 97);
    total := total + found_price;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION by_email(n NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  c customers%ROWTYPE;
BEGIN
  FOR i IN 1 .. n LOOP
    BEGIN
      SELECT * INTO c FROM customers WHERE email = 'user' || MOD(i * 13, 110000) || '@example.com';
      total := total + c.tier;
    EXCEPTION WHEN NO_DATA_FOUND THEN NULL;
    END;
  END LOOP;
  RETURN total;
END;
/
CREATE PROCEDURE invoice(last_id NUMBER) IS
  unit NUMBER;
  off NUMBER;
BEGIN
  FOR o IN (SELECT * FROM orders WHERE id <= last_id ORDER BY id) LOOP
    SELECT price INTO unit FROM prices WHERE product = o.product AND day = o.day;
    SELECT t.discount INTO off FROM customers c JOIN tiers t ON t.tier = c.tier WHERE c.id = o.customer;
    INSERT INTO invoices VALUES (o.id, unit * o.quantity * (1 - off));
    UPDATE customers SET balance = balance + unit WHERE id = o.customer;
  END LOOP;
END;
/
CREATE PROCEDURE tally(n NUMBER) IS
BEGIN
  FOR i IN 1 .. n LOOP
    UPDATE totals SET quantity = quantity + i WHERE product = MOD(i * 17, 20000);
    IF SQL%NOTFOUND THEN INSERT INTO totals VALUES (MOD(i * 17, 20000), i); END IF;
  END LOOP;
END;
/
CREATE PROCEDURE upsert(n NUMBER) IS
BEGIN
  FOR i IN 1 .. n LOOP
    MERGE INTO totals t USING (SELECT MOD(i * 17, 20000) AS product FROM dual) s ON (t.product = s.product)
    WHEN MATCHED THEN UPDATE SET quantity = t.quantity + i
    WHEN NOT MATCHED THEN INSERT VALUES (s.product, i);
  END LOOP;
END;
/
CREATE FUNCTION count_repeats(n NUMBER) RETURN NUMBER IS
  repeats NUMBER := 0;
BEGIN
  FOR i IN 1 .. n LOOP
    BEGIN
      INSERT INTO seen VALUES (i - TRUNC(MOD(i, 10) / 9));
    EXCEPTION WHEN DUP_VAL_ON_INDEX THEN repeats := repeats + 1;
    END;
  END LOOP;
  RETURN repeats;
END;
/
CREATE FUNCTION baskets(n NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  units NUMBER;
BEGIN
  FOR i IN 1 .. n LOOP
    INSERT INTO basket SELECT product, quantity FROM orders WHERE customer = i;
    INSERT INTO basket VALUES (0, 1);
    DELETE FROM basket WHERE quantity > 7;
    SELECT SUM(quantity) INTO units FROM basket;
    total := total + units;
    DELETE FROM basket;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION band(height NUMBER) RETURN NUMBER DETERMINISTIC IS
BEGIN
  IF height < 20000 THEN RETURN 1; ELSIF height < 70000 THEN RETURN 2 + MOD(height, 3); END IF;
  RETURN 9;
END;
/
CREATE FUNCTION spending(n NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  spent NUMBER;
BEGIN
  FOR i IN 1 .. n LOOP
    SELECT NVL(SUM(p.price * o.quantity), 0) INTO spent
    FROM orders o JOIN prices p USING (product, day) WHERE o.customer = i;
    total := total + spent;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION walk(last_id NUMBER) RETURN NUMBER IS
  place NUMBER := 0;
  total NUMBER := 0;
  large NUMBER;
BEGIN
  LOOP
    SELECT MIN(id) INTO place FROM customers WHERE id > place;
    EXIT WHEN place > last_id;
    SELECT COUNT(*) INTO large FROM orders WHERE customer = place AND quantity > 4 AND ROWNUM = 1;
    IF large > 0 THEN total := total + place; END IF;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION dynamic_look_up(n NUMBER) RETURN NUMBER IS
  total NUMBER := 0;
  found_tier NUMBER;
  source VARCHAR2(30) := 'customers';
BEGIN
  FOR i IN 1 .. n LOOP
    EXECUTE IMMEDIATE 'SELECT tier FROM ' || source || ' WHERE id = :1' INTO found_tier USING i;
    total := total + found_tier;
    EXECUTE IMMEDIATE 'SELECT tier FROM customers WHERE id = ' || i INTO found_tier;
    total := total + found_tier;
  END LOOP;
  RETURN total;
END;
/
CREATE FUNCTION sieve(n NUMBER) RETURN NUMBER IS
  TYPE marks IS TABLE OF BOOLEAN;
  TYPE numbers IS TABLE OF NUMBER INDEX BY PLS_INTEGER;
  struck marks := marks(FALSE);
  primes numbers;
BEGIN
  struck.EXTEND(n - 1, 1);
  FOR i IN 2 .. n LOOP
    CONTINUE WHEN struck(i);
    primes(primes.COUNT + 1) := i;
    FOR j IN 2 * i .. n BY i LOOP struck(j) := TRUE; END LOOP;
  END LOOP;
  RETURN primes.COUNT;
END;
/
CREATE FUNCTION tier_of(customer NUMBER) RETURN NUMBER IS
  found NUMBER;
BEGIN
  SELECT tier INTO found FROM customers WHERE id = customer;
  RETURN found;
END;
/
CREATE PROCEDURE pay(n NUMBER) IS
BEGIN
  FOR i IN 1 .. n LOOP
    UPDATE customers SET balance = balance - 1.25 WHERE id = 1 + MOD(i * 13, 100000);
    INSERT INTO invoices VALUES (i, 1.25);
    IF MOD(i, 10) = 0 THEN ROLLBACK; ELSE COMMIT; END IF;
  END LOOP;
END;
/
