package io.tarn.analysis.tsql.function;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tarn.analysis.function.Operands;
import io.tarn.analysis.function.Subject;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.cast.VariantProperties;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that describe the server or a value's type, and those that Tarn lacks. */
final class ServerFunctions {
  /** Scripts choose their syntax by the version: this is that of SQL Server 2022. */
  private static final String VERSION = "16.0.1000.6";

  private static final String SERVER = "tarn";

  private static final String LACKING =
      """
      @@connections @@cpu_busy @@dbts @@idle @@io_busy @@pack_received @@pack_sent
      @@packet_errors @@remserver @@timeticks @@total_errors @@total_read @@total_write
      assemblyproperty asymkey_id asymkeyproperty cert_id certencoded certprivatekey certproperty
      change_tracking_current_version change_tracking_is_column_in_mask change_tracking_min_valid_version collationproperty
      connectionproperty current_request_id current_timezone current_timezone_id current_transaction_id
      decryptbyasymkey decryptbycert decryptbykey decryptbykeyautoasymkey decryptbykeyautocert
      decryptbypassphrase encryptbyasymkey encryptbycert encryptbykey encryptbypassphrase eventdata file_id file_idex
      file_name filegroup_id filegroup_name filegroupproperty fileproperty filepropertyex fulltextcatalogproperty
      get_filestream_transaction_context getansinull
      is_objectsigned key_guid key_id key_name loginproperty min_active_rowversion
      permissions publishingservername pwdcompare pwdencrypt session_id signbyasymkey signbycert stats_date
      suser_sid symkeyproperty tertiary_weights textptr textvalid indexkey_property original_db_name verifysignedbyasymkey verifysignedbycert
      """;

  private ServerFunctions() {}

  static void define(Subject library) {
    constant(
        library,
        "@@version",
        // Clients find the version by this form.
        "Microsoft SQL Server 2022 dialect of Tarn - " + VERSION,
        Type.Text.nvarchar(300));
    constant(library, "@@servername|@@servicename", SERVER, TextOperands.NAME);
    constant(library, "@@max_precision", (long) Type.Decimal.MAX_PRECISION, Type.Int.UINT8);

    constant(library, "host_name", "localhost", TextOperands.NAME);

    library.state(
        "@@langid",
        Type.Int.INT16,
        session -> session.settings().text(Setting.LANGUAGE).equals("British") ? 23L : 0L);
    library.state(
        "host_id", Type.Text.nvarchar(10), _ -> Long.toString(ProcessHandle.current().pid()));
    constant(library, "@@max_connections", (long) Short.MAX_VALUE, Type.Int.INT32);
    constant(library, "@@microsoftversion", 0x100003E8L, Type.Int.INT32);
    library.state(
        "app_name",
        TextOperands.NAME,
        session ->
            NamedSettings.read(session.settings(), "application_name") instanceof String name
                    && !name.isEmpty()
                ? name
                : "Tarn");
    library.define("serverproperty", 1, ServerFunctions::serverProperty);
    library.define(
        "fulltextserviceproperty",
        1,
        call ->
            property(call, 0).equals("isfulltextinstalled")
                ? Expr.integer(0)
                : Expr.nullOf(Type.Int.INT32));
    library.define("sessionproperty", 1, ServerFunctions::sessionProperty);
    library.define("sql_variant_property", 2, ServerFunctions::variantProperty);
    library.refuse(
        String.join("|", Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(LACKING)));
  }

  private static void constant(Subject library, String names, Object value, Type type) {
    library.define(names, 0, _ -> new Expr.Constant(value, type));
  }

  private static String property(Arguments call, int index) {
    if (!(Operands.known(TextOperands.text(call, index)) instanceof String name)) {
      throw GeneralError.UNSUPPORTED.error(
          call.name().toUpperCase(Locale.ROOT) + " of a property that is not a literal");
    }
    return name.strip().toLowerCase(Locale.ROOT);
  }

  private static Expr serverProperty(Arguments call) {
    String name = property(call, 0);
    return variant(
        switch (name) {
          case "productversion" -> VERSION;
          case "productmajorversion" -> VERSION.substring(0, 2);
          case "productminorversion" -> "0";
          case "productbuild" -> "1000";
          case "productlevel" -> "RTM";
          case "edition" -> "Tarn";
          case "servername", "machinename", "computernamephysicalnetbios" -> SERVER;
          case "instancename", "productupdatelevel", "productbuildtype" -> null;
          case "collation" -> "SQL_Latin1_General_CP1_CI_AS";
          case "engineedition" -> 3L;
          case "isclustered",
              "ishadrenabled",
              "isfulltextinstalled",
              "issingleuser",
              "isintegratedsecurityonly",
              "ispolybaseinstalled",
              "islocaldb",
              "isxtpsupported" ->
              0L;
          default -> throw GeneralError.UNSUPPORTED.error("the server property " + name);
        });
  }

  private static Expr sessionProperty(Arguments call) {
    Function<Setting, Long> flag = setting -> call.setting(setting).equals(true) ? 1L : 0L;
    return variant(
        switch (property(call, 0)) {
          case "ansi_nulls" -> flag.apply(Setting.ANSI_NULLS);
          case "ansi_warnings" -> flag.apply(Setting.ANSI_WARNINGS);
          case "arithabort" -> flag.apply(Setting.ARITHMETIC_ABORTS);
          case "concat_null_yields_null" -> flag.apply(Setting.CONCAT_NULL_YIELDS_NULL);
          case "quoted_identifier" -> flag.apply(Setting.QUOTED_IDENTIFIER);
          case "ansi_padding" -> flag.apply(Setting.ANSI_PADDING);
          case "numeric_roundabort" -> (Object) 0L;
          default -> null;
        });
  }

  private static Expr variant(@Nullable Object value) {
    return new Expr.Constant(VariantProperties.wrap(value), Type.Simple.ANY);
  }

  private static Expr variantProperty(Arguments call) {
    return VariantProperties.PROPERTY.call(
        Type.Simple.ANY,
        Operands.as(call, 0, Type.Simple.ANY),
        TextOperands.text(call, 1),
        Expr.string(
            TextOperands.collation(
                    call, call.get(0).type() instanceof Type.Text text ? text : TextOperands.NAME)
                .name()));
  }
}
