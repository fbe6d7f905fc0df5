package io.tarn;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.tarn.ir.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the layers of docs/architecture.md in place. */
class LayersTest {
  private static final Path SOURCES = Path.of("src/main/java");

  /** From the top down. A layer may use any that comes after it. */
  private static final List<String> LAYERS =
      List.of(
          "cli",
          "importer",
          "jdbc",
          "web",
          "tds",
          "pgwire",
          "server",
          "session",
          "runtime",
          "analysis",
          "syntax",
          "tables",
          "engine",
          "catalog",
          "lake",
          "ir");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter().withImportOption(LayersTest::isProduct).importPackages("io.tarn");

  private static boolean isProduct(Location location) {
    String uri = location.asURI().toString();
    String file =
        uri.substring(uri.lastIndexOf("io/tarn/")).replaceFirst("(\\$.*)?\\.class$", ".java");
    return Files.exists(SOURCES.resolve(file));
  }

  private static String[] packages(Stream<String> names) {
    return names.map(name -> "io.tarn." + name + "..").toArray(String[]::new);
  }

  private static void onlyUsedFrom(String used, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(Stream.of(users)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(PRODUCT);
  }

  @Test
  void everyClassIsInALayer() {
    classes().should().resideInAnyPackage(packages(LAYERS.stream())).check(PRODUCT);
  }

  @Test
  void dependenciesPointDown() {
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.stream().skip(i)))
          .should()
          .dependOnClassesThat()
          .resideInAPackage("io.tarn." + LAYERS.get(i - 1) + "..")
          .check(PRODUCT);
    }
  }

  @Test
  void doorsUseOnlySessionAndIr() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(LAYERS.stream().limit(LAYERS.indexOf("session"))))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            packages(LAYERS.subList(LAYERS.indexOf("session") + 1, LAYERS.indexOf("ir")).stream()))
        .check(PRODUCT);
  }

  @Test
  void duckDbIsKnownOnlyInItsPackage() {
    onlyUsedFrom("org.duckdb..", "engine.duckdb");
    // A home has to choose the engine that it starts.
    onlyUsedFrom("io.tarn.engine.duckdb..", "engine", "session");
  }

  @Test
  void icebergIsKnownOnlyWhereTablesAreStored() {
    onlyUsedFrom("org.apache.iceberg..", "tables", "catalog", "lake");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void aDialectIsKnownOnlyInSyntaxAndAnalysis(Dialect dialect) {
    onlyUsedFrom("io.tarn.." + dialect.id() + "..", "syntax", "analysis");
  }
}
