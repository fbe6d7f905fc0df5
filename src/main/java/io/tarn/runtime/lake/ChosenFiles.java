package io.tarn.runtime.lake;

import io.tarn.ir.lake.FileSet;
import io.tarn.lake.ListedFile;
import java.util.List;

/** The files that a statement has picked from a listing, at the versions that it saw. */
final class ChosenFiles implements FileSet.Chosen {
  private final List<ListedFile> files;

  ChosenFiles(List<ListedFile> files) {
    this.files = files;
  }

  List<ListedFile> files() {
    return files;
  }
}
