package io.tarn.tables;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.TableFacts;
import io.tarn.tables.iceberg.TableHistory;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** What a statement's snapshot holds of the tables, without its transaction's own changes. */
public final class CommittedTables {
  private final Claims claims;
  private final ReadScopes scopes;

  CommittedTables(Claims claims, ReadScopes scopes) {
    this.claims = claims;
    this.scopes = scopes;
  }

  /** The states that time travel can reach, oldest first. */
  public List<TableHistory.State> history(Table table) {
    TableVersion version = claims.edition().tables().get(table.id());
    return version == null ? List.of() : version.history().states();
  }

  /** A table's files, in the order of their partitions. */
  public List<TableFacts.DataFile> files(Table table) {
    TableVersion version = claims.edition().tables().get(table.id());
    return version == null ? List.of() : version.describeFiles(scopes.engine());
  }

  /** As {@link Transaction#read}, for the files that have these versions. */
  public Plan readFiles(Table table, Set<String> versions) {
    scopes.pinFiles(claims.edition().publishedMillis());
    return TableContents.of(
            table,
            version(table).files().stream()
                .filter(file -> versions.contains(file.file().version()))
                .toList())
        .read(scopes);
  }

  /** As {@link Transaction#read}, for changes whose two points are constants. */
  public Plan read(Plan.Changes changes) {
    scopes.pinFiles(claims.edition().publishedMillis());
    return StateDifference.read(
        changes, claims.edition().tables().get(changes.table().id()), scopes);
  }

  TableVersion version(Table table) {
    TableVersion version = claims.edition().tables().get(table.id());
    if (version == null) {
      throw GeneralError.STORAGE_FAILED.error(
          table.name(), "another program dropped or renamed its Iceberg table");
    }
    return version;
  }

  long snapshot(Table table, Expr.Constant asOf) {
    TableVersion version = claims.edition().tables().get(table.id());
    return (version == null ? OptionalLong.empty() : version.history().snapshot(asOf.value()))
        .orElseThrow(
            () -> TableError.NO_SUCH_SNAPSHOT.error(table.name(), String.valueOf(asOf.value())));
  }

  List<FileSegment> filesOf(Table table, long snapshotId) {
    return TableVersion.segments(version(table).history().files(snapshotId));
  }
}
