package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.FileLayout;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;

/** Reads the layout of files from the options of OPENROWSET or of a file format. */
final class Layouts {
  private static final String CODECS = "ORG.APACHE.HADOOP.IO.COMPRESS.";
  private static final Map<String, FileLayout.Compression> COMPRESSIONS =
      Map.of(
          CODECS + "SNAPPYCODEC",
          FileLayout.Compression.SNAPPY,
          CODECS + "GZIPCODEC",
          FileLayout.Compression.GZIP);

  private Layouts() {}

  static FileLayout ofRowset(Context context, Options options) {
    if (options.find("single_blob") != null) {
      return new FileLayout.Whole(null);
    } else if (options.find("single_nclob") != null) {
      return new FileLayout.Whole(StandardCharsets.UTF_16LE.name());
    } else if (options.find("single_clob") != null) {
      return new FileLayout.Whole(TextLayouts.charset(options));
    }
    String format = options.required("format").toUpperCase(Locale.ROOT);
    return switch (format) {
      case "PARQUET" -> new FileLayout.Parquet(FileLayout.Compression.SNAPPY);
      case "CSV" -> TextLayouts.ofRowset(context, options);
      case "DELTA", "ICEBERG" -> TableFormats.ofRowset(format, options);
      default -> throw GeneralError.UNSUPPORTED.error("the file format " + format);
    };
  }

  static FileLayout ofFormat(Options options) {
    String format = options.required("format_type").toUpperCase(Locale.ROOT);
    return switch (format) {
      case "PARQUET" ->
          new FileLayout.Parquet(
              options.choice("data_compression", COMPRESSIONS, FileLayout.Compression.SNAPPY));
      case "JSON", "KEYVALUE" -> RecordTables.ofFormat(format, options);
      case "DELIMITEDTEXT" -> TextLayouts.ofFormat(options);
      case "DELTA", "ICEBERG" -> TableFormats.ofFormat(format, options);
      default -> throw GeneralError.UNSUPPORTED.error("the file format " + format);
    };
  }
}
