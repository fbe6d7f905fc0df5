package io.tarn.analysis.function;

import com.google.common.base.Suppliers;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.FunctionLibrary;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A library's functions. Each subject is defined only when a search reaches it. */
public abstract class Subjects implements FunctionLibrary {
  private final List<Supplier<Map<String, BuiltIn>>> subjects;

  /** Takes the subjects with the most used first. */
  protected Subjects(List<Consumer<Subject>> subjects) {
    this.subjects = subjects.stream().map(Subjects::lazily).toList();
  }

  @Override
  public final @Nullable BuiltIn find(String name) {
    for (Supplier<Map<String, BuiltIn>> subject : subjects) {
      BuiltIn function = subject.get().get(name);
      if (function != null) {
        return function;
      }
    }
    return null;
  }

  @Override
  public final Set<String> names() {
    return subjects.stream()
        .flatMap(subject -> subject.get().entrySet().stream())
        .filter(function -> !function.getValue().equals(Subject.REFUSED))
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Supplier<Map<String, BuiltIn>> lazily(Consumer<Subject> subject) {
    return Suppliers.memoize(() -> {
      Subject defined = new Subject();
      subject.accept(defined);
      return defined.functions();
    });
  }
}
