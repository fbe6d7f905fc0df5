package io.tarn.ir.function;

/** Aggregate and window functions. An engine converts each result to the type of the call. */
public enum AggregateFunction {
  COUNT_ROWS,
  COUNT,
  /** Exact for integers, decimals and NUMBER; OVERFLOW if the sum does not fit the call's type. */
  SUM,
  /** Of DOUBLE values only: an exact average is a sum divided by a count. */
  AVERAGE,
  MIN,
  MAX,
  /** The first argument, in the row where the second is least and not NULL. */
  MIN_BY,
  MAX_BY,
  /** The value in the group's first row that has one. */
  ANY_VALUE,
  SAMPLE_DEVIATION,
  POPULATION_DEVIATION,
  SAMPLE_VARIANCE,
  POPULATION_VARIANCE,
  /** This and the next five take y and x, and count the rows that have both. */
  SAMPLE_COVARIANCE,
  POPULATION_COVARIANCE,
  CORRELATION,
  REGRESSION_SLOPE,
  REGRESSION_INTERCEPT,
  REGRESSION_FIT,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  /** A hash of the key of a group, from 1 up to the largest BIGINT. Each engine has its own. */
  FINGERPRINT,
  /** Joins the values that are not NULL, with a constant separator as the second argument. */
  JOIN_TEXT,
  /**
   * An array of the values, NULLs included. With no order of its own it follows that of its input,
   * as JOIN_TEXT does.
   */
  COLLECT,
  /** Takes a constant fraction; the values are its one order key. */
  CONTINUOUS_PERCENTILE,
  DISCRETE_PERCENTILE,
  /** 1 if the grouping set leaves out the argument, which is one of the keys; otherwise 0. */
  GROUPING,
  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUMULATIVE_DISTRIBUTION,
  NTILE,
  /**
   * Takes a value, an offset and a default. A filter on it, or the next three, means IGNORE NULLS.
   */
  LAG,
  LEAD,
  FIRST_VALUE,
  LAST_VALUE,
  /** Takes a value and its place in the frame, from 1. */
  NTH_VALUE
}
