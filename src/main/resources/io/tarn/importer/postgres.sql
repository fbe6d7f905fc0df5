-- The steps that make a PostgreSQL database again, in a good first order. A step with no statement is one that cannot be
-- imported, and one with a query copies rows. The search path is empty, so each name comes with its schema.
WITH RECURSIVE space AS (
  SELECT oid, nspname FROM pg_namespace
  WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' AND (cardinality(?::text[]) = 0 OR nspname = ANY (?::text[]))),
member AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
relation AS (
  SELECT c.*, c.oid::regclass::text AS title FROM pg_class c
  WHERE relnamespace IN (SELECT oid FROM space) AND ('pg_class'::regclass::oid, c.oid) NOT IN (SELECT * FROM member)),
own_table AS (
  -- What must be there before anything may react to the table's rows, or check them.
  SELECT *, ARRAY(SELECT kind || relid::regclass FROM (SELECT relid::oid FROM pg_partition_tree(r.oid) UNION SELECT r.oid) family,
                    unnest(ARRAY['table ', 'rows of ', 'parent of ']) kind) AS filled
  FROM relation r WHERE relkind IN ('r', 'p')),
own_type AS (
  SELECT t.*, format_type(t.oid, NULL) AS title FROM pg_type t
  WHERE typnamespace IN (SELECT oid FROM space) AND ('pg_type'::regclass::oid, t.oid) NOT IN (SELECT * FROM member)),
counter AS (
  SELECT r.title, d.deptype, d.refobjid, d.refobjsubid, a.attname, format_type(s.seqtypid, NULL) AS type,
    format('INCREMENT BY %s MINVALUE %s MAXVALUE %s START WITH %s %s', seqincrement, seqmin, seqmax, seqstart,
           CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END) AS options,
    (xpath('/row/next/text()', query_to_xml(format('SELECT last_value || '', '' || is_called AS next FROM %s', r.title), false, true, '')))[1]::text AS standing
  FROM relation r JOIN pg_sequence s ON s.seqrelid = r.oid
  LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = r.oid AND d.deptype IN ('a', 'i') AND d.refobjsubid > 0
  LEFT JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid),
column_list AS (
  SELECT a.attrelid,
    string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) FILTER (WHERE a.attgenerated = '') AS stored,
    string_agg(concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
      (SELECT 'COLLATE ' || quote_ident(collname) FROM pg_collation WHERE oid = a.attcollation AND oid <> t.typcollation),
      CASE WHEN a.attidentity <> '' THEN
        format('GENERATED %s AS IDENTITY (%s)', CASE a.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, c.options)
      WHEN a.attgenerated <> '' THEN format('GENERATED ALWAYS AS (%s) STORED', pg_get_expr(d.adbin, d.adrelid))
      ELSE 'DEFAULT ' || pg_get_expr(d.adbin, d.adrelid) END,
      CASE WHEN a.attnotnull THEN 'NOT NULL' END), ', ' ORDER BY a.attnum) AS declared
  FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
  LEFT JOIN counter c ON c.deptype = 'i' AND c.refobjid = a.attrelid AND c.refobjsubid = a.attnum
  WHERE a.attrelid IN (SELECT oid FROM relation) AND a.attnum > 0 AND NOT a.attisdropped
  GROUP BY a.attrelid),
direct_use (reader, classid, objid) AS (
  SELECT ev_class, refclassid, refobjid FROM pg_rewrite w JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = w.oid
  UNION
  SELECT inhparent, 'pg_class'::regclass::oid, inhrelid FROM pg_inherits),
reached (reader, classid, objid) AS (
  SELECT oid, 'pg_class'::regclass::oid, oid FROM relation WHERE relkind = 'm'
  UNION
  SELECT r.reader, u.classid, u.objid FROM reached r JOIN direct_use u ON r.classid = 'pg_class'::regclass AND u.reader = r.objid),
view_input AS (
  -- The tables that a materialized view may read. What a user's function reads is not recorded, so that may be any.
  SELECT reader, array_agg(DISTINCT kind || t.title ORDER BY kind || t.title DESC) AS filled
  FROM reached JOIN own_table t ON (classid = 'pg_class'::regclass AND objid = t.oid) OR classid IN ('pg_proc'::regclass, 'pg_operator'::regclass),
    unnest(ARRAY['rows of ', 'parent of ']) kind
  GROUP BY reader),
step (stage, place, name, needs, statement, table_name, column_names) AS (
  SELECT 1, oid, 'schema ' || quote_ident(nspname), '{}'::text[], format('CREATE SCHEMA IF NOT EXISTS %I', nspname), NULL::text, NULL::text FROM space
  UNION ALL
  SELECT 2, oid, 'extension ' || extname, '{}', format('CREATE EXTENSION IF NOT EXISTS %I', extname), NULL, NULL
  FROM pg_extension WHERE extnamespace IN (SELECT oid FROM space)
  UNION ALL
  SELECT 3, t.oid, 'type ' || title, '{}',
    CASE typtype
      WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', title,
        (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
      WHEN 'c' THEN format('CREATE TYPE %s AS (%s)', title, (SELECT declared FROM column_list WHERE attrelid = typrelid))
      WHEN 'd' THEN concat_ws(' ', 'CREATE DOMAIN', title, 'AS', format_type(typbasetype, typtypmod),
        'DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN 'NOT NULL' END,
        (SELECT string_agg(format('CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)), ' ') FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
    END, NULL, NULL
  FROM own_type t
  WHERE typtype IN ('e', 'd', 'r') OR (typtype = 'b' AND typelem = 0) OR typrelid IN (SELECT oid FROM relation WHERE relkind = 'c')
  UNION ALL
  SELECT 4, 0, 'sequence ' || title, '{}', format('CREATE SEQUENCE %s AS %s %s', title, type, options), NULL, NULL
  FROM counter WHERE deptype IS DISTINCT FROM 'i'
  UNION ALL
  SELECT 5, r.oid, 'table ' || title, '{}',
    concat(format('CREATE TABLE %s (%s)', title, declared), ' PARTITION BY ' || pg_get_partkeydef(r.oid)), NULL, NULL
  FROM own_table r LEFT JOIN column_list ON attrelid = r.oid
  UNION ALL
  SELECT 6, r.oid, 'parent of ' || title, array_agg('table ' || inhparent::regclass) || ('table ' || title),
    string_agg(CASE WHEN relispartition THEN format('ALTER TABLE %s ATTACH PARTITION %s %s', inhparent::regclass, title, bound)
                    ELSE format('ALTER TABLE %s INHERIT %s', title, inhparent::regclass) END, '; ' ORDER BY inhseqno), NULL, NULL
  FROM (SELECT oid, title, relispartition, pg_get_expr(relpartbound, oid) AS bound FROM own_table) r JOIN pg_inherits ON inhrelid = r.oid
  GROUP BY r.oid, title
  UNION ALL
  SELECT 6, 0, 'owner of ' || title, ARRAY['sequence ' || title, 'table ' || refobjid::regclass],
    format('ALTER SEQUENCE %s OWNED BY %s.%I', title, refobjid::regclass, attname), NULL, NULL
  FROM counter WHERE deptype = 'a'
  UNION ALL
  SELECT 7, oid, 'routine ' || oid::regprocedure, '{}',
    CASE WHEN prokind IN ('f', 'p') THEN 'CREATE' || substr(pg_get_functiondef(oid), length('CREATE OR REPLACE') + 1)
    ELSE (SELECT format('CREATE AGGREGATE %s (%s) (%s)', aggfnoid, coalesce(nullif(pg_get_function_arguments(aggfnoid), ''), '*'),
            concat_ws(', ', 'SFUNC = ' || aggtransfn, 'STYPE = ' || format_type(aggtranstype, NULL), 'INITCOND = ' || quote_literal(agginitval),
              CASE WHEN aggfinalfn <> 0 THEN 'FINALFUNC = ' || aggfinalfn END, CASE WHEN aggfinalextra THEN 'FINALFUNC_EXTRA' END))
          FROM pg_aggregate WHERE aggfnoid = pg_proc.oid AND aggkind = 'n') END, NULL, NULL
  FROM pg_proc WHERE pronamespace IN (SELECT oid FROM space) AND ('pg_proc'::regclass::oid, oid) NOT IN (SELECT * FROM member)
  UNION ALL
  SELECT 8, oid, 'view ' || title, '{}',
    CASE relkind WHEN 'v' THEN concat('CREATE VIEW ', title, ' WITH (' || array_to_string(reloptions, ', ') || ')', ' AS ', pg_get_viewdef(oid))
                 ELSE format('CREATE MATERIALIZED VIEW %s AS %s WITH NO DATA', title, rtrim(pg_get_viewdef(oid), ';')) END, NULL, NULL
  FROM relation WHERE relkind IN ('v', 'm')
  UNION ALL
  SELECT 9, r.oid, 'rows of ' || title, ARRAY['table ' || title], NULL, title, stored
  FROM own_table r JOIN column_list ON attrelid = r.oid WHERE relkind = 'r'
  UNION ALL
  -- The position is a part of the name, so that a resumed import moves a sequence on past the rows that it then copies.
  SELECT 10, 0, format('position of %s (%s)', title, standing), ARRAY[CASE WHEN deptype = 'i' THEN 'table ' || refobjid::regclass ELSE 'sequence ' || title END],
    format('SELECT setval(%s, %s)',
           CASE WHEN deptype = 'i' THEN format('pg_get_serial_sequence(%L, %L)', refobjid::regclass, attname) ELSE quote_literal(title) END, standing), NULL, NULL
  FROM counter
  UNION ALL
  SELECT CASE contype WHEN 'f' THEN 13 ELSE 11 END, c.oid, format('constraint %I of %s', conname, r.title), r.filled || parent.filled,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', r.title, conname, pg_get_constraintdef(c.oid)), NULL, NULL
  FROM pg_constraint c JOIN own_table r ON r.oid = conrelid LEFT JOIN own_table parent ON parent.oid = confrelid
  WHERE contype IN ('p', 'u', 'c', 'f', 'x') AND conislocal AND conparentid = 0
  UNION ALL
  SELECT 12, i.oid, 'index ' || i.title, coalesce(r.filled, ARRAY['view ' || indrelid::regclass]),
    replace(pg_get_indexdef(i.oid), ' ON ONLY ' || indrelid::regclass, ' ON ' || indrelid::regclass), NULL, NULL
  FROM relation i JOIN pg_index ON indexrelid = i.oid LEFT JOIN own_table r ON r.oid = indrelid
  WHERE indisvalid AND NOT i.relispartition AND indrelid IN (SELECT oid FROM relation)
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = i.oid AND contype IN ('p', 'u', 'x'))
  UNION ALL
  SELECT 14, t.oid, format('trigger %I of %s', tgname, tgrelid::regclass), coalesce(r.filled, ARRAY['view ' || tgrelid::regclass]),
    pg_get_triggerdef(t.oid) || CASE tgenabled WHEN 'O' THEN '' ELSE format('; ALTER TABLE %s %s TRIGGER %I', tgrelid::regclass,
      CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END, tgname) END, NULL, NULL
  FROM pg_trigger t LEFT JOIN own_table r ON r.oid = tgrelid
  WHERE tgrelid IN (SELECT oid FROM relation) AND NOT tgisinternal
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_trigger'::regclass AND objid = t.oid AND deptype = 'P')
  UNION ALL
  SELECT 15, oid, 'contents of ' || title, filled || ('view ' || title),
    'REFRESH MATERIALIZED VIEW ' || title, NULL, NULL
  FROM relation LEFT JOIN view_input ON reader = oid WHERE relkind = 'm' AND relispopulated
  UNION ALL
  SELECT 16, oid, 'foreign table ' || title, '{}', NULL, NULL, NULL FROM relation WHERE relkind = 'f'
  UNION ALL
  SELECT 16, oid, 'row security of ' || title, '{}', NULL, NULL, NULL FROM relation WHERE relrowsecurity
  UNION ALL
  SELECT 16, oid, format('rule %I of %s', rulename, ev_class::regclass), '{}', NULL, NULL, NULL
  FROM pg_rewrite WHERE ev_class IN (SELECT oid FROM relation) AND rulename <> '_RETURN'
  UNION ALL
  SELECT 16, oid, format('cast from %s to %s', castsource::regtype, casttarget::regtype), '{}', NULL, NULL, NULL
  FROM pg_cast WHERE ('pg_cast'::regclass::oid, oid) NOT IN (SELECT * FROM member)
    AND (castsource IN (SELECT oid FROM own_type) OR casttarget IN (SELECT oid FROM own_type)
         OR castfunc IN (SELECT oid FROM pg_proc WHERE pronamespace IN (SELECT oid FROM space)))
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_cast'::regclass AND objid = pg_cast.oid AND deptype = 'i')
  UNION ALL
  SELECT 16, oid, 'event trigger ' || quote_ident(evtname), '{}', NULL, NULL, NULL
  FROM pg_event_trigger WHERE evtfoid IN (SELECT oid FROM pg_proc WHERE pronamespace IN (SELECT oid FROM space))
  UNION ALL
  SELECT 16, 0, 'large objects', '{}', NULL, NULL, NULL WHERE EXISTS (SELECT FROM pg_largeobject_metadata)
  UNION ALL
  SELECT 16, oid, 'operator ' || oid::regoperator, '{}', NULL, NULL, NULL
  FROM pg_operator WHERE oprnamespace IN (SELECT oid FROM space) AND ('pg_operator'::regclass::oid, oid) NOT IN (SELECT * FROM member))
SELECT name, needs, statement, table_name, column_names FROM step ORDER BY stage, place, name
