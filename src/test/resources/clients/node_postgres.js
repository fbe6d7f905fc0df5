// Uses node-postgres as an application would. It fails by an assertion.
const assert = require('node:assert/strict');
const { Pool } = require('pg');

async function main() {
  const pool = new Pool({ max: 4, ssl: { rejectUnauthorized: false }, enableChannelBinding: true });
  await pool.query('CREATE TABLE events (id int, at timestamptz, tags text[], body jsonb, raw bytea, price numeric(9,2))');
  const row = (id) => ({ id, at: new Date(1e12), tags: ['a b', '"'], body: { n: [id] }, raw: Buffer.from([0, 255]), price: '1.50' });
  const ids = [...Array(12).keys()];
  const inserts = await Promise.all(ids.map((id) =>
    pool.query({ name: 'add', text: 'INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6)', values: Object.values(row(id)) })));
  assert.deepEqual(inserts.map((done) => [done.command, done.rowCount]), ids.map(() => ['INSERT', 1]));

  assert.deepEqual((await pool.query('SELECT * FROM events WHERE id = ANY($1) ORDER BY id', [[2, 5]])).rows, [row(2), row(5)]);
  assert.equal((await pool.query({ text: 'SELECT id FROM events', rows: 5 })).rows.length, 12);
  assert.deepEqual((await pool.query('SELECT 1 AS a; SELECT 2 AS b')).map((each) => each.rows), [[{ a: 1 }], [{ b: 2 }]]);
  await assert.rejects(pool.query('SELECT * FROM nowhere'), { code: '42P01', severity: 'ERROR', position: '15' });

  const client = await pool.connect();
  await client.query("SET tarn.result_sets = 'all'; SET dialect = tsql");
  await client.query('CREATE PROCEDURE both_ways @n int AS SELECT @n AS a SELECT -@n AS b');
  await client.query('SET dialect = postgres');
  assert.deepEqual((await client.query('CALL both_ways($1)', [1])).map((each) => each.rows), [[{ a: 1 }], [{ b: -1 }]]);
  client.release();
  await pool.end();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
