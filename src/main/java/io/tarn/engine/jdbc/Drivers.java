package io.tarn.engine.jdbc;

import io.tarn.ir.error.EngineError;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Loads engines' drivers from a folder of jars when they are first needed, apart from Tarn's own
 * libraries.
 */
public final class Drivers {
  private static final Map<List<Object>, Driver> LOADED = new ConcurrentHashMap<>();

  /** Gives a driver the JDK and Tarn's silent logging, without which Hive's prints warnings. */
  private static final class SharedLogging extends ClassLoader {
    SharedLogging() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith("org.slf4j.")
          ? Drivers.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }

  private Drivers() {}

  public static Driver load(Path folder, String className) {
    return LOADED.computeIfAbsent(
        List.of(folder.toAbsolutePath(), className), _ -> find(folder, className));
  }

  private static Driver find(Path folder, String className) {
    File[] jars =
        Objects.requireNonNullElse(
            folder.toFile().listFiles((_, name) -> name.endsWith(".jar")), new File[0]);
    try {
      URL[] urls = new URL[jars.length];
      for (int i = 0; i < jars.length; i++) {
        urls[i] = jars[i].toURI().toURL();
      }
      ClassLoader loader = new URLClassLoader(urls, new SharedLogging());
      return loader.loadClass(className).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | MalformedURLException | LinkageError e) {
      throw EngineError.NO_DRIVER
          .error(className, folder)
          .withHint(
              e instanceof ClassNotFoundException
                  ? "Put its jar there; docs/engines.md says which."
                  : e.toString());
    }
  }
}
