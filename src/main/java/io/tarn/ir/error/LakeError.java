package io.tarn.ir.error;

/** A file or folder of the lake that cannot be found, read or written. */
public enum LakeError implements Condition {
  NOT_MOUNTED(
      Wording.of(
          "58P01",
          15883,
          16,
          Reach.STATEMENT,
          "Cannot access '{0}': no mount or data source covers it.")),
  STORE_FAILED(Wording.of("58030", 15883, 16, Reach.STATEMENT, "Cannot access '{0}': {1}.")),

  TABLE_UNREADABLE(
      Wording.of(
          "XX001", 16513, 16, Reach.STATEMENT, "Error reading external metadata of '{0}': {1}")),
  HOLDS_TABLE(
      Wording.of(
          "2BP01",
          33165,
          16,
          Reach.STATEMENT,
          "Cannot drop or move the external data source '{0}' because it holds the table '{1}'.")),
  OUTSIDE_ROOT(
      Wording.of(
          "42501",
          15860,
          16,
          Reach.STATEMENT,
          "The path '{0}' leads outside its data source or mount.")),
  BAD_WILDCARDS(
      Wording.of("22023", 15854, 16, Reach.STATEMENT, "The path '{0}' is not valid: {1}.")),
  NO_SUCH_FOLDER(
      Wording.of(
          "58P01",
          13807,
          16,
          Reach.STATEMENT,
          "Content of directory on path '{0}' cannot be listed.")),
  NO_TABLE_FOLDER(
      Wording.of(
          "58P01",
          16561,
          16,
          Reach.STATEMENT,
          "External table '{0}' is not accessible because content of directory '{1}' cannot be listed.")),
  NO_SUCH_FILE(
      Wording.of(
          "58P01",
          13822,
          16,
          Reach.STATEMENT,
          "File '{0}' cannot be opened because it does not exist or it is used by another process.")),
  NO_FILE_TO_INFER(
      Wording.of(
          "58P01",
          15809,
          16,
          Reach.STATEMENT,
          "Schema cannot be determined since no files were found matching the name pattern(s) '{0}'. Please use WITH clause in the OPENROWSET function to define the schema.")),
  DAMAGED_FILE(
      Wording.of("XX001", 15813, 16, Reach.STATEMENT, "Error handling external file '{0}': {1}")),
  TIME_OUT_OF_RANGE(
      Wording.of(
          "22008",
          517,
          16,
          Reach.STATEMENT,
          "Parquet column '{0}' has a time outside the years 1 to 9999.")),
  FILE_TYPE_CLASH(
      Wording.of(
          "42804",
          15814,
          16,
          Reach.STATEMENT,
          "Column '{0}' of type '{1}' is not compatible with external data type '{2}' in file '{3}'.")),
  FILE_TYPE_UNSUPPORTED(
      Wording.of(
          "0A000",
          15815,
          16,
          Reach.STATEMENT,
          "External data type '{0}' of column '{1}' in file '{2}' is currently not supported.")),
  FILE_VALUE_UNFIT(
      Wording.of(
          "22000",
          15855,
          16,
          Reach.STATEMENT,
          "The value '{0}' of column '{1}' in file '{2}' does not fit the type {3}.")),
  FIELD_TOO_LONG(
      Wording.of(
          "22001",
          4863,
          16,
          Reach.STATEMENT,
          "Bulk load data conversion error (truncation) in line {1} of file '{0}', column {2} ({3}): the value '{4}' does not fit the type {5}.")),
  FIELD_UNFIT(
      Wording.of(
          "22018",
          4864,
          16,
          Reach.STATEMENT,
          "Bulk load data conversion error (type mismatch) in line {1} of file '{0}', column {2} ({3}): the value '{4}' does not fit the type {5}.")),
  BAD_RECORD(
      Wording.of("22P04", 4879, 16, Reach.STATEMENT, "Cannot read line {1} of file '{0}': {2}.")),
  TOO_MANY_REJECTED(
      Wording.of(
          "22P04",
          4865,
          16,
          Reach.STATEMENT,
          "Cannot bulk load because the maximum number of errors ({0}) was exceeded. {1}")),
  NOT_IN_HEADER(
      Wording.of(
          "42703", 49402, 16, Reach.STATEMENT, "The header of file '{0}' has no column '{1}'.")),
  FILE_CHANGED(
      Wording.of(
          "40001",
          15862,
          16,
          Reach.STATEMENT,
          "File '{0}' was changed or removed while it was being read.")),
  PATH_WITHOUT_NAMES(
      Wording.of(
          "42601",
          15867,
          16,
          Reach.ROUTINE,
          "Column '{0}' has a JSON path, which delimited text does not allow.")),
  IRREGULAR_TEXT(
      Wording.of(
          "22P04",
          49403,
          16,
          Reach.STATEMENT,
          "A text file turned out to have mixed line ends, uneven rows or stray quotes after some rows were sent, and the query cannot go on from there.")),
  NEEDS_QUOTING(
      Wording.of(
          "22P04",
          49404,
          16,
          Reach.STATEMENT,
          "The value '{0}' of column '{1}' holds a terminator, so the file could not be read back.")),
  BAD_PARTITION_COLUMN(
      Wording.of("42P17", 49405, 16, Reach.ROUTINE, "Cannot partition by '{0}': {1}.")),
  NOT_A_PARTITION_FOLDER(
      Wording.of(
          "22P04",
          49406,
          16,
          Reach.STATEMENT,
          "The folder '{0}' is not named for a value of the column '{1}'.")),
  FILE_COLUMN_AMBIGUOUS(
      Wording.of(
          "42702",
          49400,
          16,
          Reach.STATEMENT,
          "File '{0}' has several columns that differ from '{1}' only in letter case.")),
  FILE_PATH_MISSING(
      Wording.of(
          "22023",
          13608,
          16,
          Reach.STATEMENT,
          "Property '{0}' cannot be found on the specified JSON path in file '{1}'.")),
  WILDCARD_NOT_CONSTANT(
      Wording.of(
          "42601",
          15823,
          16,
          Reach.ROUTINE,
          "The argument of filepath must be a constant integer.")),
  WILDCARD_OUT_OF_RANGE(
      Wording.of(
          "22023",
          15824,
          16,
          Reach.ROUTINE,
          "The argument of filepath is out of range: the path has {0} wildcard(s).")),
  LOCATION_HAS_WILDCARDS(
      Wording.of(
          "22023",
          15841,
          16,
          Reach.STATEMENT,
          "Cannot write to the location '{0}', since it has wildcards.")),
  LOCATION_IS_FILE(
      Wording.of("22023", 15840, 16, Reach.STATEMENT, "The location '{0}' is not a folder.")),
  LOCATION_BUSY(
      Wording.of(
          "55006",
          49401,
          16,
          Reach.STATEMENT,
          "Another connection is writing to the location '{0}'.")),
  LOADED_FILE_CHANGED(
      Wording.of(
          "55000",
          49420,
          16,
          Reach.STATEMENT,
          "{0} changed after being loaded into '{1}', and not loaded again: {2}.")),
  NO_COLUMN_MATCHES(
      Wording.of(
          "42703",
          49421,
          16,
          Reach.STATEMENT,
          "The file '{0}' has none of the columns that are loaded into '{1}'.")),
  COLUMN_NOT_WRITABLE(
      Wording.of(
          "0A000",
          15877,
          16,
          Reach.ROUTINE,
          "Column '{0}' of type {1} cannot be written to a file.")),
  BAD_LAKE_OPTION(
      Wording.of(
          "22023",
          46504,
          16,
          Reach.ROUTINE,
          "External option '{0}' is not valid. Ensure that the length and range are appropriate.")),
  MISSING_LAKE_OPTION(
      Wording.of("22023", 46505, 16, Reach.ROUTINE, "Missing required external DDL option '{0}'.")),
  UNKNOWN_LAKE_OBJECT(
      Wording.of("42704", 46501, 16, Reach.ROUTINE, "External {0} '{1}' does not exist.")),
  LAKE_OBJECT_EXISTS(
      Wording.of(
          "42710", 46502, 16, Reach.STATEMENT, "An external {0} named '{1}' already exists.")),
  LAKE_OBJECT_IN_USE(
      Wording.of(
          "2BP01",
          33165,
          16,
          Reach.STATEMENT,
          "Cannot drop the external {0} '{1}' because it is used by the external table '{2}'.")),
  LOCATION_EXISTS(
      Wording.of(
          "58P02",
          15842,
          16,
          Reach.STATEMENT,
          "Cannot create external table. External table location already exists. Location provided: '{0}'."));

  private final Wording wording;

  LakeError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
