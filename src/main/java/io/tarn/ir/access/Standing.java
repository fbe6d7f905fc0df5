package io.tarn.ir.access;

/** A tie between a principal and an object that is more than one privilege. */
public enum Standing implements Right {
  OWNER,
  /** Of a role. A login is also a member of each of its users. */
  MEMBER
}
