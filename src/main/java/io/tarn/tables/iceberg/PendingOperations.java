package io.tarn.tables.iceberg;

import java.nio.file.Path;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.LocationProvider;

/** Lets Iceberg's updates commit to memory, so that Tarn can commit several tables as one. */
final class PendingOperations implements TableOperations {
  private final TableFileIo io;
  private final Locations locations;
  private final Path folder;
  private TableMetadata current;

  PendingOperations(Locations locations, long table, TableMetadata current) {
    this(locations, locations.metadataFolder(table), current);
  }

  PendingOperations(Locations locations, Path folder, TableMetadata current) {
    this.io = new TableFileIo(locations);
    this.folder = folder;
    this.locations = locations;
    this.current = current;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    current = next;
  }

  @Override
  public TableFileIo io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return locations.of(folder.resolve(name));
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }
}
