package io.tarn.analysis.postgres.copy;

import com.google.common.base.Splitter;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.standard.NewTables;
import io.tarn.analysis.ddl.standard.Relations;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Creates Greenplum's external tables. Their locations are looked for through mounts when they are
 * used.
 */
public final class LocatedTables {
  private static final Set<String> PROTOCOLS =
      Set.of("file", "gpfdist", "gpfdists", "pxf", "s3", "http", "https", "gphdfs");

  /** PXF's options that choose a server or tune it, and change no row. */
  private static final Set<String> PXF_TUNING =
      Vocabulary.words(
          "profile server compression_codec compression_type rowgroup_size page_size dictionary_page_size parquet_version ");

  private LocatedTables() {}

  public static Command create(Context context, PostgresDdl.CreateExternalTable statement) {
    Relations relations = new Relations(context);
    long place = relations.placeFor(statement.name(), statement.temporary());
    if (relations.ifTaken(place, statement.name().last(), statement.ifNotExists())
        instanceof Command skipped) {
      return skipped;
    }
    Identity identity = relations.fresh(place, statement.name().last());
    List<TableColumn> columns = NewTables.plainColumns(context, identity, statement.elements());
    Set<String> profiles =
        statement.locations().stream().map(LocatedTables::profile).collect(Collectors.toSet());
    boolean custom =
        Option.find(statement.options(), "format")
            .map(Option::text)
            .filter(Set.of("custom", "parquet")::contains)
            .isPresent();
    if (custom
        ? !profiles.equals(Set.of("parquet"))
        : !Set.of("", "text", "csv").containsAll(profiles)) {
      throw GeneralError.UNSUPPORTED.error(
          profiles.contains("")
              ? "custom formatters of external tables"
              : "the PXF profile " + profiles.iterator().next() + " in this format");
    }
    CopyFormat format =
        custom
            ? null
            : CopyOptions.format(
                statement.options(),
                columns.stream().map(TableColumn::name).toList(),
                !statement.writable());
    if (format != null
        && (format.kind() == CopyFormat.Kind.BINARY
            || (statement.writable() && format.header() != CopyFormat.Header.NONE))) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          statement.writable()
              ? "HEADER is not yet supported for writable external tables"
              : "unsupported format 'binary'");
    }
    return Command.Define.put(
        new ExternalTable(
            identity,
            columns,
            0,
            0,
            "",
            List.of(),
            FileLayout.Rejection.NONE,
            false,
            new ExternalTable.Located(statement.locations(), format, statement.writable()),
            null));
  }

  /**
   * Checks a location, and returns the kind of file that its PXF profile reads; empty if it is not
   * PXF's.
   */
  private static String profile(String location) {
    String protocol =
        location.substring(0, Math.max(0, location.indexOf("://"))).toLowerCase(Locale.ROOT);
    if (!PROTOCOLS.contains(protocol)) {
      throw RelationError.MALFORMED_STATEMENT.error(
          "invalid URI '" + Secrets.masked(location) + "' : undefined structure");
    } else if (location.contains("#transform=")) {
      throw GeneralError.UNSUPPORTED.error("gpfdist's transformations");
    } else if (!protocol.equals("pxf")) {
      return "";
    }
    String profile = "none";
    for (String option :
        Splitter.on('&')
            .omitEmptyStrings()
            .split(location.substring(location.indexOf('?') + 1).toLowerCase(Locale.ROOT))) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(option);
      if (location.contains("?") && !PXF_TUNING.contains(parts.getFirst())) {
        throw GeneralError.UNSUPPORTED.error(
            "the PXF option " + parts.getFirst().toUpperCase(Locale.ROOT));
      }
      profile = parts.getFirst().equals("profile") ? parts.getLast() : profile;
    }
    return profile.matches("hdfstext(simple|multi)")
        ? "text"
        : profile.replaceFirst("^(hdfs|s3|file|adl|abfss|wasbs|gs):", "").replace(":multi", "");
  }
}
