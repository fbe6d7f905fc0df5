const assert = require('node:assert/strict');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { Connection, Request, TYPES } = require('tedious');

async function connect(options) {
  const connection = new Connection({
    server: 'localhost',
    authentication: { type: 'default', options: { userName: 'admin', password: process.env.TARN_PASSWORD } },
    options: { port: Number(process.env.TARN_PORT), ...options },
  });
  await promisify(connection.connect.bind(connection))();
  return connection;
}

function run(connection, method, text, prepare = () => {}) {
  return new Promise((resolve, reject) => {
    const result = { rows: [], outputs: {} };
    const request = new Request(text, (error, count) => (error ? reject(error) : resolve({ ...result, count })));
    request.on('row', (row) => result.rows.push(row.map((column) => column.value)));
    request.on('returnValue', (name, value) => (result.outputs[name] = value));
    request.on('doneProc', (count, more, status) => (result.status = status));
    prepare(request);
    connection[method](request);
  });
}

async function main() {
  const connection = await connect({ trustServerCertificate: true });
  const batch = (text) => run(connection, 'execSqlBatch', text);
  const call = (method, ...values) => promisify((done) => connection[method](done, ...values))();

  const values = [
    [TYPES.Bit, true], [TYPES.TinyInt, 255], [TYPES.SmallInt, -32768], [TYPES.Int, 2147483647],
    [TYPES.BigInt, '-9223372036854775808'], [TYPES.Real, 0.5], [TYPES.Float, 1e308], [TYPES.Money, -1.2345],
    [TYPES.SmallMoney, 2.5], [TYPES.Decimal, 12.5, { precision: 9, scale: 2 }], [TYPES.Char, 'abc'],
    [TYPES.VarChar, 'żółć 日本'], [TYPES.Text, 'é'], [TYPES.NVarChar, '😀'.repeat(9000)], [TYPES.NText, '日'],
    [TYPES.VarBinary, Buffer.alloc(9000, 7)], [TYPES.Image, Buffer.of(1)],
    [TYPES.UniqueIdentifier, '00112233-4455-6677-8899-AABBCCDDEEFF'],
    [TYPES.SmallDateTime, new Date('2079-06-06T23:59:00Z')], [TYPES.DateTime, new Date('1753-01-01T00:00:00.003Z')],
    [TYPES.Date, new Date('9999-12-31Z')], [TYPES.Time, new Date('1970-01-01T23:59:59.999Z')],
    [TYPES.DateTime2, new Date('2024-02-29T13:05:00.123Z')], [TYPES.DateTimeOffset, new Date('2024-02-29T13:05:00Z')],
  ];
  for (const [type, value, options] of values) {
    const { rows } = await run(connection, 'execSql', 'SELECT @v, @none', (request) => {
      request.addParameter('v', type, value, options);
      request.addParameter('none', type, null, options);
    });
    assert.deepEqual(rows, [[value, null]], type.name);
  }

  await batch('CREATE TYPE ids AS TABLE (id int) CREATE TABLE t (id int NOT NULL, name nvarchar(9))');
  await batch('CREATE PROC total @ids ids READONLY, @sum int OUTPUT AS SELECT @sum = SUM(id) FROM @ids RETURN 7');
  const called = await run(connection, 'callProcedure', 'total', (request) => {
    request.addParameter('ids', TYPES.TVP, { columns: [{ name: 'id', type: TYPES.Int }], rows: [[1], [2]] });
    request.addOutputParameter('sum', TYPES.Int);
  });
  assert.deepEqual([called.outputs, called.status], [{ sum: 3 }, 7]);

  const loaded = await promisify((done) => {
    const load = connection.newBulkLoad('t', done);
    load.addColumn('id', TYPES.Int, { nullable: false });
    load.addColumn('name', TYPES.NVarChar, { length: 9, nullable: true });
    connection.execBulkLoad(load, Array.from({ length: 3000 }, (_, id) => [id, id % 2 ? null : 'é']));
  })();
  assert.equal(loaded, 3000);

  await call('beginTransaction');
  assert.equal((await batch('DELETE t')).count, 3000);
  await call('rollbackTransaction');
  assert.equal(connection.inTransaction, false);

  // A message under NOWAIT arrives while its batch is still running, even after a change.
  connection.once('infoMessage', () => connection.cancel());
  await assert.rejects(batch("DELETE t WHERE id = 0 RAISERROR('now', 0, 1) WITH NOWAIT WHILE 1 = 1 SET NOCOUNT ON"), { code: 'ECANCEL' });
  await batch('CREATE TABLE #gone (a int)');
  await call('reset');
  await assert.rejects(batch('SELECT * FROM #gone'), { number: 208 });
  assert.deepEqual((await batch('SELECT COUNT(*), COUNT(name) FROM t')).rows, [[2999, 1499]]);
  connection.close();

  const ca = fs.readFileSync(process.env.TARN_CERTIFICATE);
  const strict = await connect({ encrypt: 'strict', cryptoCredentialsDetails: { ca } });
  assert.deepEqual((await run(strict, 'execSql', 'SELECT 8')).rows, [[8]]);
  strict.close();
  console.log('ok');
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
