package io.tarn.ir.error;

/** A right that is missing, or a grant, user or role that cannot be made. */
public enum AccessError implements Condition {
  PERMISSION_DENIED(
      "42501",
      229,
      14,
      "The {0} permission was denied on the object '{1}', database '{2}', schema '{3}'.",
      "permission denied for {4}"),
  NOT_OWNER(
      "42501",
      1088,
      16,
      "Cannot find the object \"{0}\" because it does not exist or you do not have permissions.",
      "must be owner of {1} {0}"),
  MAY_NOT_TRUNCATE(
      "42501",
      1088,
      16,
      "Cannot find the object \"{0}\" because it does not exist or you do not have permissions.",
      "permission denied for table {0}"),
  MAY_NOT_DROP(
      "42501",
      3701,
      14,
      "Cannot drop the {1} '{0}', because it does not exist or you do not have permission.",
      "must be owner of {1} {0}"),
  MAY_NOT_CREATE(
      "42501", 262, 14, "{0} permission denied in database '{1}'.", "permission denied {2}"),
  SCHEMA_CLOSED(
      "42501",
      2760,
      16,
      "The specified schema name \"{0}\" either does not exist or you do not have permission to use it.",
      "permission denied for schema {1}"),
  NO_DATABASE_ACCESS(
      "42501",
      916,
      14,
      "The server principal \"{0}\" is not able to access the database \"{1}\" under the current security context.",
      "permission denied for database \"{1}\""),
  NOT_PERMITTED(
      "42501", 15247, 16, "User does not have permission to {0}.", "permission denied to {0}"),
  FILES_DENIED(
      "42501",
      4834,
      16,
      "You do not have permission to {0} the files of {1}.",
      "permission denied to {0} the files of {1}"),
  MAY_NOT_GRANT(
      "42501", 4613, 16, "Grantor does not have GRANT permission.", "permission denied for {0}"),
  CANNOT_IMPERSONATE(
      "42501",
      15517,
      16,
      "Cannot execute as the database principal because the principal \"{0}\" does not exist, this type of principal cannot be impersonated, or you do not have permission.",
      "must be member of role \"{0}\""),
  CANNOT_IMPERSONATE_LOGIN(
      "42501",
      15406,
      16,
      "Cannot execute as the server principal because the principal \"{0}\" does not exist, this type of principal cannot be impersonated, or you do not have permission.",
      "permission denied to set role \"{0}\""),
  NOT_REVERTIBLE(
      "42501",
      15196,
      16,
      "The current security context is non-revertible. The \"Revert\" statement failed.",
      "the current security context cannot be reverted"),
  ROLE_IS_FIXED(
      "42501",
      15247,
      16,
      "The role cannot be set under EXECUTE AS.",
      "cannot set parameter \"{0}\" within security-definer function"),
  UNKNOWN_PRINCIPAL(
      "42704",
      15151,
      16,
      "Cannot find the user '{0}', because it does not exist or you do not have permission.",
      "role \"{0}\" does not exist"),
  UNKNOWN_ROLE_TO_SET(
      "22023",
      15151,
      16,
      "Cannot find the role '{0}', because it does not exist or you do not have permission.",
      "role \"{0}\" does not exist"),
  UNKNOWN_SECURABLE(
      "42P01",
      15151,
      16,
      "Cannot find the {1} '{0}', because it does not exist or you do not have permission.",
      "{2} \"{0}\" does not exist"),
  UNKNOWN_SCHEMA_TO_GRANT(
      "3F000",
      15151,
      16,
      "Cannot find the schema '{0}', because it does not exist or you do not have permission.",
      "schema \"{0}\" does not exist"),
  MAY_NOT_ENROL(
      "42501",
      15151,
      16,
      "Cannot alter the role '{0}', because it does not exist or you do not have permission.",
      "must have admin option on role \"{0}\""),
  OPTION_FOR_PUBLIC(
      "0LP01",
      4606,
      16,
      "A grant option cannot be given to public.",
      "grant options can only be granted to roles"),
  UNKNOWN_PRIVILEGE(
      "22023", 4606, 16, "There is no permission {0}.", "unrecognized privilege type: \"{0}\""),
  PRINCIPAL_EXISTS(
      "42710",
      15023,
      16,
      "User, group, or role '{0}' already exists in the current database.",
      "role \"{0}\" already exists"),
  INVALID_LOGIN(
      "42704",
      15007,
      16,
      "'{0}' is not a valid login or you do not have permission.",
      "role \"{0}\" does not exist"),
  LOGIN_HAS_USER(
      "42710",
      15063,
      16,
      "The login already has an account with the user name '{0}'.",
      "the login is already the user \"{0}\""),
  PRINCIPAL_IN_USE(
      "2BP01",
      15138,
      16,
      "The principal '{0}' owns or is needed by the {1}, and cannot be dropped.",
      "role \"{0}\" cannot be dropped because some objects depend on it"),
  ROLE_HAS_MEMBERS(
      "2BP01",
      15144,
      16,
      "The role has members. It must be empty before it can be dropped.",
      "role \"{0}\" has members"),
  CIRCULAR_MEMBERSHIP(
      "0LP01",
      15413,
      11,
      "Cannot make a role a member of itself.",
      "role \"{0}\" is a member of role \"{1}\""),
  INVALID_PRIVILEGE(
      "0LP01",
      4606,
      16,
      "Granted or revoked privilege {0} is not compatible with object.",
      "invalid privilege type {0} for {1}"),
  DEPENDENT_PRIVILEGES(
      "2BP01",
      4611,
      16,
      "To revoke or deny grantable privileges, specify the CASCADE option.",
      "dependent privileges exist");

  private final Wording wording;

  AccessError(String sqlState, int number, int severity, String tsqlText, String text) {
    this.wording =
        Wording.of(sqlState, number, severity, Reach.STATEMENT, tsqlText).elsewhere(text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
