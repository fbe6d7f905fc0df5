-- The source of PostgresImportTest.
CREATE SCHEMA "Sales Dept";
CREATE TYPE mood AS ENUM ('calm', 'it''s fine');
CREATE TYPE price AS (value numeric(9,2), currency char(3));
CREATE DOMAIN percent AS numeric(5,2) DEFAULT 0 CHECK (VALUE BETWEEN 0 AND 100);
CREATE SEQUENCE ticket START 100 INCREMENT 5;
CREATE SEQUENCE unused;
ALTER SEQUENCE unused RESTART WITH 50;
CREATE FUNCTION usual_mood() RETURNS mood LANGUAGE sql AS $$ SELECT 'calm'::mood $$;

CREATE TABLE customer (id serial PRIMARY KEY, gone int, name varchar(20) COLLATE "C" NOT NULL, mood mood DEFAULT usual_mood());
ALTER TABLE customer DROP COLUMN gone;
CREATE UNIQUE INDEX customer_name ON customer (lower(name)) WHERE name <> '';
CREATE TABLE "Sales Dept"."Order" (
  "No" bigint GENERATED ALWAYS AS IDENTITY (START WITH 1000) PRIMARY KEY,
  customer_id int NOT NULL REFERENCES customer,
  amount numeric(9,2) CHECK (amount > 0),
  gross numeric GENERATED ALWAYS AS (amount * 1.2) STORED);
CREATE TABLE audit (note text);
CREATE FUNCTION note_order() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO audit VALUES (TG_OP); RETURN NEW; END $$;
CREATE TRIGGER noted AFTER INSERT ON "Sales Dept"."Order" FOR EACH ROW EXECUTE FUNCTION note_order();
CREATE TRIGGER asleep AFTER INSERT ON customer FOR EACH ROW EXECUTE FUNCTION note_order();
ALTER TABLE customer DISABLE TRIGGER asleep;
INSERT INTO customer (name, mood) VALUES ('Ann', 'it''s fine'), ('Bob', NULL), ('left', NULL);
DELETE FROM customer WHERE name = 'left';
INSERT INTO "Sales Dept"."Order" (customer_id, amount) VALUES (1, 10), (1, 5.25), (2, 1);

CREATE VIEW best AS SELECT 'x'::varchar(20) COLLATE "C" AS name, 0::numeric AS total;
CREATE VIEW totals AS SELECT c.id, c.name, sum(o.amount) AS total FROM customer c JOIN "Sales Dept"."Order" o ON o.customer_id = c.id GROUP BY c.id;
CREATE OR REPLACE VIEW best AS SELECT name, total FROM totals WHERE total > 2 AND name IN ('Ann', 'Bob') AND name LIKE '%n%';
CREATE MATERIALIZED VIEW totals_kept AS SELECT * FROM totals;
CREATE FUNCTION spent(who int DEFAULT 1) RETURNS numeric LANGUAGE sql STABLE AS $$ SELECT total FROM totals WHERE id = who $$;
CREATE FUNCTION all_totals() RETURNS SETOF totals LANGUAGE sql AS $$ SELECT * FROM totals $$;
CREATE FUNCTION times(a numeric, b numeric) RETURNS numeric LANGUAGE sql AS 'SELECT a * b';
CREATE AGGREGATE product(numeric) (SFUNC = times, STYPE = numeric, INITCOND = '1');
CREATE PROCEDURE forget(INOUT n int) LANGUAGE plpgsql AS $$ BEGIN DELETE FROM audit; n := 0; END $$;

CREATE TABLE visit (day date NOT NULL, n int, page text, PRIMARY KEY (day, n)) PARTITION BY RANGE (day);
CREATE TABLE visit_2024 PARTITION OF visit FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE visit_rest PARTITION OF visit DEFAULT;
CREATE INDEX visit_page ON visit (page);
INSERT INTO visit SELECT date '2024-01-01' + n % 366, n, 'page ' || n FROM generate_series(1, 5000) n;
INSERT INTO visit VALUES ('2025-05-05', 1, NULL);
CREATE TABLE reading (n int CHECK (n >= 0));
CREATE TABLE old_reading (note text) INHERITS (reading);
INSERT INTO reading VALUES (1);
INSERT INTO old_reading VALUES (2, 'old');

CREATE TABLE every_type (
  a smallint, b bigint, c real, d double precision, e numeric, f numeric(38,10), g boolean, h text, i char(4), j bytea, k uuid, l date, m time,
  n timestamp(3), o timestamptz, p interval, q json, r jsonb, s int[], t text[], u price, v percent, w inet, x int4range, y money, z bit(3));
INSERT INTO every_type VALUES
  (-32768, 9223372036854775807, 1.1, 1e-300, 1.50, -1234567890123456789012345678.0123456789, true, E'tab\tline\nslash\\ "é" 😀', 'ab', '\x00ff',
   'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '0001-01-01', '23:59:59.999999', '2024-02-29 13:05:00.123', '2024-06-01 12:00+02', '1 year 2 days 03:00',
   '{"b": 1,  "a": [2]}', '{"b": 1, "a": [2.0]}', '{1,NULL}', '{"a b","",NULL}', (1.5, 'EUR'), 99.5, '10.0.0.0/8', '[1,5)', 12.34, B'101'),
  (0, 0, 'NaN', '-Infinity', 123456789012345678901234567890123456789012.5, 0, false, '', '', '', NULL, 'infinity', '00:00', '1900-01-01', '-infinity', '-1 mon',
   'null', '"\\N"', '{}', '{}', (NULL, NULL), 0, '::1', 'empty', -1, NULL);
INSERT INTO every_type (v) VALUES (NULL);
SELECT nextval('ticket');
