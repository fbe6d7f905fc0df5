CREATE OR REPLACE FUNCTION ferry.check_takings(which int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    sold numeric;
    summed numeric;
BEGIN
    SELECT sum(fare) INTO sold FROM ferry.tickets WHERE extract(month FROM sold_on) = which;
    EXECUTE format('SELECT sum(fares) FROM ferry.%I WHERE month_number = $1', 'takings') INTO summed USING which;
    IF sold IS DISTINCT FROM summed THEN
        RAISE EXCEPTION 'month %: % was sold, but % summed', which, sold, summed;
    END IF;
    RETURN to_char(sold, 'FM990.00') || ' agrees';
END $$;

SELECT DISTINCT ON (t.month_number) t.month_number, r.name AS best_route, ferry.check_takings(t.month_number) AS total
FROM ferry.takings AS t JOIN ferry.routes AS r USING (route_id)
ORDER BY t.month_number, t.fares DESC;
