package io.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.session.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginsTest {
  @TempDir Path folder;

  @Test
  void theExchangeOfRfc7677IsAccepted() {
    PasswordVerifier verifier =
        PasswordVerifier.parse(
            "SCRAM-SHA-256$4096:W22ZaJ0SNY7soEsUEjb6gQ==$WG5d8oPm3OtcPnkdi4Uo7BkeZkBFzpcXkuLmtbsT4qY=:wfPLwcE6nTWhTAmQ7tl2KeoiWGPlZqQxSrmfPwDl2dU=");
    String nonce = "rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    String exchange =
        "n=user,r=rOprNGfwEbeRWgbNEkqO,r=%s,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096,c=biws,r=%s"
            .formatted(nonce, nonce);
    byte[] proof = Base64.getDecoder().decode("dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=");

    assertThat(verifier.matches("pencil")).isTrue();
    assertThat(verifier.matches("Pencil")).isFalse();
    assertThat(verifier.matches("")).isFalse();
    assertThat(verifier.isProvedBy(proof, exchange)).isTrue();
    assertThat(verifier.isProvedBy(proof, exchange + "x")).isFalse();
    assertThat(verifier.isProvedBy(new byte[0], exchange)).isFalse();
    assertThat(verifier.serverSignature(exchange))
        .asBase64Encoded()
        .isEqualTo("6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
  }

  @Test
  void anUnknownLoginLooksLikeAWrongPassword() {
    String salt;
    try (Home home = Home.open(folder, List.of())) {
      home.addLogin("Ann", PasswordVerifier.of("right"));
      salt = claim(home, "nobody").verifier().salt();
    }
    try (Home home = Home.open(folder, List.of())) {
      assertThat(claim(home, "ann").proveByPassword("right")).isEqualTo("Ann");
      assertThat(claim(home, "NOBODY").verifier().salt())
          .isEqualTo(salt)
          .hasSameSizeAs(claim(home, "ann").verifier().salt());
      for (String name : List.of("ann", "nobody")) {
        assertThatThrownBy(() -> claim(home, name).proveByPassword("wrong"))
            .hasMessage("Login failed for user '" + name + "'.");
      }
    }
  }

  @Test
  void aHomeKeepsItsCertificateToItself() throws IOException {
    Tls first = Tls.ofHome(folder, "db.example", false);

    assertThat(Tls.ofHome(folder, "other", false).certificate()).isEqualTo(first.certificate());
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("server/key.pem"))))
        .isEqualTo("rw-------");
  }

  @Test
  void aKeyOfAnotherCertificateIsRefused() {
    var _ = Tls.ofHome(folder.resolve("a"), "a", false);
    var _ = Tls.ofHome(folder.resolve("b"), "b", false);

    assertThatThrownBy(() ->
            Tls.read(
                folder.resolve("a/server/certificate.pem"),
                folder.resolve("b/server/key.pem"),
                false))
        .hasMessageContaining("not the key of the certificate");
  }

  private Claim claim(Home home, String name) {
    return new Logins(home, new PrivateFiles(folder), ServerLimits.DEFAULT.guess())
        .claim(InetAddress.getLoopbackAddress(), name, _ -> {}, () -> {});
  }
}
