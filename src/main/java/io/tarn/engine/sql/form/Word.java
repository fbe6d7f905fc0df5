package io.tarn.engine.sql.form;

/**
 * An operation that engines spell differently. Each gives NULL for a NULL operand, and counts text
 * in code points. Timestamps have microseconds and no zone.
 */
public enum Word {
  /** (message): fails the statement. */
  RAISE,
  /** (dividend, divisor): of integers, toward zero. */
  QUOTIENT,
  /** (left, right): of decimals, or NULL if that overflows. */
  PRODUCT_OR_NULL,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  IS_NAN,
  /** Of a double, as a double. */
  FLOOR,
  /** (double): the nearest whole one, or the even one of two. */
  ROUND_TO_EVEN,
  RANDOM_FRACTION,
  /** (text): a BIGINT from 0 up. */
  HASH,
  /** Maps each character by itself. */
  LOWER,
  /** May make a character longer. */
  UPPER,
  UTF8,
  UTF8_LENGTH,
  /** (text, sought): from 1, or 0. */
  POSITION,
  /** (text, start). */
  STARTS_WITH,
  /** (text, count from 0 to 10,000). */
  REPEAT,
  /** (text, regular expression): an array of the parts between matches, empty ones included. */
  SPLIT,
  /** (number from 0 to 0xD7FF). */
  CHARACTER,
  /** (text that is not empty). */
  FIRST_CODE_POINT,
  /** (bytes): capital digits. */
  HEX,
  /** (number that is not negative): digits in either case. */
  HEX_OF_NUMBER,
  FROM_HEX,
  /** (bytes), as bytes. */
  MD5,
  SHA_1,
  SHA_256,
  SHA_512,
  /** (elements with commas between them). */
  ARRAY,
  /** (array, place from 1): NULL past the end. */
  ELEMENT,
  /** (array, value): NULL if it is not found and an element is NULL. */
  CONTAINS,
  /** (count from 1): an array of the BIGINTs from 0 that are less. */
  COUNT_UP,
  /** (array of text): as JSON. */
  JSON,
  /** (date): the days since 1970. */
  EPOCH_DAYS,
  /** (date, days). */
  ADD_DAYS,
  MONTH_END,
  /** (date or timestamp): from 1 for Monday. */
  WEEKDAY,
  DAY_OF_YEAR,
  ISO_WEEK,
  /** (timestamp, months). */
  ADD_MONTHS,
  /** (timestamp, days). */
  ADD_WHOLE_DAYS,
  /** (timestamp, milliseconds). */
  ADD_MILLISECONDS,
  /** (timestamp): the whole seconds since 1970, rounded down. */
  EPOCH_SECONDS,
  EPOCH_MICROSECONDS,
  OF_EPOCH_MICROSECONDS,
  /** (timestamp): within its second. */
  MILLISECOND,
  MICROSECOND,
  /** (timestamp, a pattern of java.time's that has only numbers down to seconds). */
  FORMAT
}
