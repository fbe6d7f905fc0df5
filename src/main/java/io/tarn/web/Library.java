package io.tarn.web;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Properties;

/**
 * An ES module that the console imports, which is served as it is from a jar of Maven Central's.
 *
 * @param specifier the name by which it is imported
 * @param file its path within the npm package
 */
record Library(String specifier, Library.Packager packager, String artifact, String file) {
  /** Who has made a jar of the npm package, and where they put its files. */
  enum Packager {
    WEBJARS("org.webjars.npm", "webjars"),
    MVNPM("org.mvnpm", "_static");

    private final String group;
    private final String folder;

    Packager(String group, String folder) {
      this.group = group;
      this.folder = folder;
    }
  }

  static final List<Library> ALL =
      List.of(
          webJar("@codemirror/autocomplete", "dist/index.js"),
          webJar("@codemirror/commands", "dist/index.js"),
          webJar("@codemirror/language", "dist/index.js"),
          webJar("@codemirror/lint", "dist/index.js"),
          webJar("@codemirror/search", "dist/index.js"),
          webJar("@codemirror/state", "dist/index.js"),
          webJar("@codemirror/view", "dist/index.js"),
          webJar("@lezer/common", "dist/index.js"),
          webJar("@lezer/highlight", "dist/index.js"),
          webJar("@marijn/find-cluster-break", "src/index.js"),
          webJar("crelt", "index.js"),
          webJar("style-mod", "src/style-mod.js"),
          webJar("w3c-keyname", "index.js"),
          webJar("preact", "dist/preact.module.js"),
          new Library("preact/hooks", Packager.WEBJARS, "preact", "hooks/dist/hooks.module.js"),
          new Library("htm", Packager.MVNPM, "htm", "dist/htm.module.js"));

  private static Library webJar(String name, String file) {
    return new Library(name, Packager.WEBJARS, name.replace("@", "").replace("/", "__"), file);
  }

  /** Its name under /library/. */
  String served() {
    return specifier + ".js";
  }

  /** The jar says which version it is, so that pom.xml is the one place that does. */
  String resource() throws IOException {
    Properties facts = new Properties();
    try (InputStream in =
        Library.class.getResourceAsStream(
            "/META-INF/maven/%s/%s/pom.properties".formatted(packager.group, artifact))) {
      facts.load(Objects.requireNonNull(in, artifact));
    }
    return String.join(
        "/", "/META-INF/resources", packager.folder, artifact, facts.getProperty("version"), file);
  }
}
