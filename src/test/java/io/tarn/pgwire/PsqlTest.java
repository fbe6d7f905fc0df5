package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PsqlTest extends WithServer {
  @Test
  void verifiesTheCertificateAndBindsTheChannel() {
    String target =
        "sslmode=verify-full channel_binding=require sslrootcert=" + server.certificate();

    assertThat(clients.psql("SELECT 1 + 1", "-At", target).succeeded()).isEqualTo("2\n");
    assertThat(clients.psql("SELECT 3", "-At", "sslmode=disable dbname=postgres").succeeded())
        .isEqualTo("3\n");
  }

  @Test
  void isRefusedWithoutTheRightPasswordOrDatabase() {
    assertThat(clients.psql("", "password=wrong").err())
        .contains("FATAL:  password authentication failed for user \"admin\"");
    assertThat(clients.psql("", "user=nobody").err())
        .contains("FATAL:  password authentication failed for user \"nobody\"");
    assertThat(clients.psql("", "dbname=other").err())
        .contains("FATAL:  database \"other\" does not exist");
    assertThat(server.log())
        .anyMatch(line -> line.endsWith("the login 'nobody' failed"))
        .noneMatch(line -> line.contains("wrong"));
  }

  @Test
  void startsWithTheSettingsThatItAsksFor() {
    String target = "application_name=nightly options='-c my.town=New\\\\ York --lock-timeout=5s'";

    assertThat(
            clients
                .psql("SHOW my.town; SHOW lock_timeout; SHOW application_name", "-At", target)
                .succeeded())
        .isEqualTo("New York\n5s\nnightly\n");
    assertThat(clients.psql("", "client_encoding=SJIS").err())
        .contains("FATAL:  Tarn does not support client_encoding = SJIS");
  }

  @Test
  void showsWhereAnErrorLies() {
    assertThat(clients.psql("SELECT 'é', nothing;").err())
        .contains(
            """
            LINE 1: SELECT 'é', nothing;
                                ^
            """);
  }

  @Test
  void getsTheMessagesAndResultSetsOfATsqlProcedure() {
    Clients.Run run =
        clients.psql(
            "",
            "-A",
            "-c",
            "SET dialect = tsql",
            "-c",
            "CREATE PROCEDURE report @n int AS PRINT 'begun' SELECT @n AS a SELECT @n + 1 AS b",
            "-c",
            "EXEC report 1",
            "-c",
            "SELECT 1 / 0 SELECT 7 AS later");

    assertThat(run.out()).endsWith("a\n1\n(1 row)\nb\n2\n(1 row)\nlater\n7\n(1 row)\n");
    assertThat(run.err()).containsIgnoringCase("NOTICE:  begun\nERROR:  division by zero");
  }
}
