CREATE SCHEMA sales;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE address AS (street text, number int);
CREATE DOMAIN code AS varchar(8) NOT NULL DEFAULT 'none' CHECK (VALUE IS NOT NULL);
CREATE TABLE customers (
  id serial PRIMARY KEY,
  name varchar(40) NOT NULL DEFAULT 'nobody',
  email text UNIQUE,
  feeling mood,
  tags text[],
  credit numeric(12,2) DEFAULT 0,
  ratio numeric,
  age smallint CONSTRAINT adult CHECK (age >= 18),
  active boolean DEFAULT true,
  token uuid,
  notes jsonb,
  photo bytea,
  seen timestamptz(3) DEFAULT now(),
  label code
);
CREATE TABLE orders (
  id bigint GENERATED ALWAYS AS IDENTITY,
  day date,
  customer int REFERENCES customers ON DELETE CASCADE,
  "Weight" double precision,
  wait interval,
  doubled int GENERATED ALWAYS AS (customer * 2) STORED,
  PRIMARY KEY (id, day)
);
CREATE TABLE sales.lines (
  order_id bigint NOT NULL,
  day date NOT NULL,
  grade char(2),
  CONSTRAINT of_order FOREIGN KEY (order_id, day) REFERENCES orders (id, day) ON UPDATE CASCADE
);
CREATE INDEX recent ON orders (day DESC, customer) WHERE customer > 1;
CREATE UNIQUE INDEX folded ON customers (lower(email));
CREATE VIEW adults AS SELECT customers.id,
    customers.name
   FROM customers
  WHERE customers.age > 20;
CREATE MATERIALIZED VIEW counted AS SELECT count(*) AS total FROM orders;
CREATE SEQUENCE tickets START 100 INCREMENT 5;
CREATE TABLE events (day date, kind int) PARTITION BY RANGE (day);
CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE events_rest PARTITION OF events DEFAULT;
COMMENT ON TABLE orders IS 'what was bought';
COMMENT ON COLUMN orders.day IS 'in UTC';
COMMENT ON SCHEMA sales IS 'the shop';
COMMENT ON INDEX recent IS 'for the front page';
COMMENT ON CONSTRAINT adult ON customers IS 'by law';
CREATE FUNCTION discount(price numeric, kind text DEFAULT 'none', OUT amount numeric) LANGUAGE sql IMMUTABLE STRICT AS 'SELECT price';
CREATE FUNCTION discount(VARIADIC prices int[]) RETURNS SETOF int LANGUAGE sql AS 'SELECT unnest(prices)';
CREATE FUNCTION sales.top(int) RETURNS TABLE (id int, name text) LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$ BEGIN RETURN; END $$;
CREATE PROCEDURE close_day(day date, INOUT total bigint DEFAULT 0) LANGUAGE plpgsql AS $$ BEGIN total := 1; END $$;
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
COMMENT ON PROCEDURE close_day IS 'nightly';
CREATE TRIGGER stamped BEFORE INSERT OR UPDATE OF name ON customers FOR EACH ROW WHEN (new.age > 1) EXECUTE FUNCTION stamp('a');
