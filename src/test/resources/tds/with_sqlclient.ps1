using namespace System.Data
using namespace System.Data.SqlClient

$ErrorActionPreference = 'Stop'

function Connect($more) {
    $connection = [SqlConnection]::new("Server=tcp:127.0.0.1,$env:TARN_PORT;User ID=admin;Password=$env:TARN_PASSWORD;$more")
    $connection.Open()
    $connection
}
function Command($text) { [SqlCommand]::new($text, $connection) }
function Scalar($text) { (Command $text).ExecuteScalar() }
function Same($actual, $expected) {
    if ("$actual" -cne "$expected") { throw "line $($MyInvocation.ScriptLineNumber): '$actual' is not '$expected'" }
}
function Fails($number, $work) {
    try { & $work } catch { Same $_.Exception.InnerException.Number $number; return }
    throw "no error $number"
}

$connection = Connect 'Application Name=probe'
Same (Scalar 'SELECT APP_NAME()') probe

# Each value goes as its own type and inside a sql_variant, and comes back as a row and as an output.
$values = $true, [byte]255, [int16]::MinValue, [int]::MaxValue, [long]::MinValue, [float]0.5, 1e308, [decimal]'-1.50',
    '日本😀', [guid]::NewGuid(), [datetime]'9999-12-31 23:59:59.997', [datetimeoffset]'2024-02-29 00:05 +05:30',
    [timespan]'23:59:59.999999', [byte[]](0, 255)
foreach ($value in $values) {
    $command = Command 'SET @out = @variant SELECT @v, @variant'
    $null = $command.Parameters.AddWithValue('@v', $value)
    $command.Parameters.Add('@variant', [SqlDbType]::Variant).Value = $value
    $command.Parameters.Add('@out', [SqlDbType]::Variant).Direction = 'Output'
    $reader = $command.ExecuteReader()
    $null = $reader.Read()
    $returned = $reader.GetValue(0), $reader.GetValue(1)
    $reader.Close()
    foreach ($each in $returned[0], $returned[1], $command.Parameters['@out'].Value) {
        Same $each.GetType() $value.GetType()
        Same ($each | ConvertTo-Json -Compress) ($value | ConvertTo-Json -Compress)
    }
}
$command = Command 'SELECT @x'
$command.Parameters.Add('@x', [SqlDbType]::Xml).Value = '<a>日</a>'
Same $command.ExecuteScalar() '<a>日</a>'
Same (Scalar "SELECT CAST(N'日本' AS varchar(2))") '日本'

$null = Scalar 'CREATE TYPE lines AS TABLE (id int, name nvarchar(9)) CREATE TABLE t (id int PRIMARY KEY, name varchar(9), note ntext)'
$null = Scalar "CREATE PROC take @lines lines READONLY, @step int = 10, @last varchar(9) OUTPUT AS
    INSERT t (id, name) SELECT id + @step, name FROM @lines SELECT @last = MAX(name) FROM t PRINT 'taken' RETURN 5"
$table = [DataTable]::new()
$null = $table.Columns.Add('id', [int]), $table.Columns.Add('name', [string])
$null = $table.Rows.Add(1, 'é'), $table.Rows.Add(2, [DBNull]::Value)

$messages = [Collections.Generic.List[string]]::new()
$connection.add_InfoMessage({ $messages.Add($args[1].Message) })
$command = Command 'take'
$command.CommandType = 'StoredProcedure'
[SqlCommandBuilder]::DeriveParameters($command)
Same $command.Parameters.SqlDbType 'Int Structured Int VarChar'
$command.Parameters['@lines'].TypeName = ''
$command.Parameters['@lines'].Value = $table
$command.Parameters['@last'].Value = [DBNull]::Value
Same $command.ExecuteNonQuery() 2
Same ($command.Parameters[0].Value, $command.Parameters['@last'].Value, $messages[0]) '5 é taken'

$null = $table.Columns.Add('note', [string])
3..9 + 100..3000 | ForEach-Object { $null = $table.Rows.Add($_, 'row', '日') }
foreach ($target in 't', '#copy') {
    if ($target -eq '#copy') { $null = Scalar 'SELECT TOP 0 * INTO #copy FROM t' }
    $copy = [SqlBulkCopy]::new($connection)
    $copy.DestinationTableName = $target
    $copy.WriteToServer($table)
    Same (Scalar "SELECT COUNT(*) FROM $target WHERE note LIKE N'日'") 2908
}

$transaction = $connection.BeginTransaction([IsolationLevel]::Serializable)
$null = [SqlCommand]::new('DELETE t WHERE id = 1', $connection, $transaction).ExecuteNonQuery()
$transaction.Save('point')
$null = [SqlCommand]::new('DELETE t', $connection, $transaction).ExecuteNonQuery()
$transaction.Rollback('point')
$transaction.Commit()
Same (Scalar 'SELECT COUNT(*) FROM t') 2911

$reader = (Command 'DELETE t SELECT * FROM t').ExecuteReader([CommandBehavior]::SchemaOnly)
Same $reader.GetSchemaTable().Rows.DataTypeName 'int varchar ntext'
$reader.Close()
Same $connection.GetSchema('Tables').Rows.TABLE_NAME t
Same $connection.GetSchema('Columns').Rows.COLUMN_NAME 'id name note'
Fails 2627 { Scalar 'INSERT t (id) VALUES (2)' }
$command = Command "WAITFOR DELAY '01:00'"
$command.CommandTimeout = 1
Fails -2 { $command.ExecuteNonQuery() }

# The pool hands out the same connection, as new.
$id = Scalar 'SELECT @@SPID'
$connection.Close()
$connection = Connect 'Application Name=probe'
Same (Scalar 'SELECT @@SPID') $id
Fails 208 { Scalar 'SELECT * FROM #copy' }

$connection = Connect 'MultipleActiveResultSets=True;Encrypt=True;TrustServerCertificate=True'
$reader = (Command 'SELECT value FROM GENERATE_SERIES(1, 30000) ORDER BY value').ExecuteReader()
$null = $reader.Read()
Same (Scalar "SELECT LEN(N'$('x' * 50000)')") 50000
for ($count = 1; $reader.Read(); $count++) {}
Same $count 30000
$reader.Close()
$command = Command "WAITFOR DELAY '01:00'"
$command.CommandTimeout = 1
Fails -2 { $command.ExecuteNonQuery() }
Same (Scalar 'SELECT COUNT(*) FROM t') 2911
'ok'
