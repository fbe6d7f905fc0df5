package io.tarn.importer;

import io.tarn.ir.Dialect;
import java.sql.SQLException;
import java.util.List;

/** A kind of database that can be imported. It only ever reads. */
interface Origin {
  Dialect dialect();

  /** What a connection must set so that it reads and writes values as this one does. */
  String settings();

  /** Gives the home's database the source's own rules, before anything is put in it. */
  default void adapt(Destination destination) {}

  /** The steps for some schemas, or with none for all. */
  List<Step> steps(List<String> schemas) throws SQLException;

  /** Makes the connection usable again after a query has failed. */
  void recover() throws SQLException;
}
