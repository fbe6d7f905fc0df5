package io.tarn.ir.access;

/** What a grant gives. The constants' names are part of the home's format. */
public sealed interface Right permits Privilege, FixedRole, Standing {
  String name();
}
