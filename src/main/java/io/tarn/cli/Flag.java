package io.tarn.cli;

import org.apache.commons.cli.Option;

/** The options of the commands. */
enum Flag {
  HOME("home", true),
  DIALECT("dialect", true),
  FORMAT("format", true),
  CONTINUE("continue", false),
  VAR("var", true),
  MOUNT("mount", true),
  SQL("c", true),
  SYNTAX_ONLY("syntax-only", false),
  DATABASE("database", true),
  SCHEMA("schema", true),
  VERIFY("verify", false),
  PG_PORT("pg-port", true),
  TDS_PORT("tds-port", true),
  HTTP_PORT("http-port", true),
  LISTEN("listen", true),
  TLS_CERTIFICATE("tls-cert", true),
  TLS_KEY("tls-key", true),
  REQUIRE_TLS("require-tls", false),
  TDS_CLEAR_LOGINS("tds-clear-logins", false),
  MAX_CONNECTIONS("max-connections", true),
  MAX_MESSAGE("max-message-mb", true),
  MEMORY("memory-mb", true),
  LOGIN_TIMEOUT("login-timeout", true),
  STATEMENT_TIMEOUT("statement-timeout", true),
  SEND_TIMEOUT("send-timeout", true),
  IDLE_TRANSACTION_TIMEOUT("idle-transaction-timeout", true),
  HELP("help", false);

  private final String word;
  private final boolean takesValue;

  Flag(String word, boolean takesValue) {
    this.word = word;
    this.takesValue = takesValue;
  }

  String word() {
    return word;
  }

  Option option() {
    Option.Builder option =
        word.length() == 1 ? Option.builder(word) : Option.builder().longOpt(word);
    return option.hasArg(takesValue).get();
  }

  @Override
  public String toString() {
    return (word.length() == 1 ? "-" : "--") + word;
  }
}
