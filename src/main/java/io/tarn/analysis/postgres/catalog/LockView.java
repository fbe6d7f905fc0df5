package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.function.AdvisoryLocks;
import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.session.LockEntry;
import io.tarn.ir.text.TypeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** pg_locks and pg_blocking_pids, for the locks on relations and the advisory ones. */
final class LockView {
  /** A lock on a relation, or else on an advisory key. */
  private record Shown(LockEntry lock, long database, @Nullable Long relation, List<Long> key) {
    @Nullable Long part(int index) {
      return switch (key.size()) {
        case 0 -> null;
        case 1 ->
            Integer.toUnsignedLong(
                (int) (index == 0 ? key.getFirst() >> Integer.SIZE : key.getFirst()));
        default -> Integer.toUnsignedLong(key.get(index).intValue());
      };
    }

    String mode() {
      return switch (lock.purpose()) {
        case SHARE -> relation == null ? "ShareLock" : "RowShareLock";
        case APPEND -> "RowExclusiveLock";
        case EXCLUSIVE -> "ExclusiveLock";
      };
    }
  }

  private LockView() {}

  static void declare(CatalogViews.Registry all) {
    all.view(
        "pg_locks",
        () ->
            CatalogView.of(survey -> locks(survey).flatMap(lock -> shown(survey, lock).stream()))
                .text("locktype", each -> each.relation() == null ? "advisory" : "relation")
                .oid("database", each -> TypeIdentity.oidOfObject(each.database()))
                .oid("relation", Shown::relation)
                .absent("page:int4 tuple:int2 virtualxid:text transactionid:oid")
                .oid("classid", each -> each.part(0))
                .oid("objid", each -> each.part(1))
                .small("objsubid", each -> each.key().isEmpty() ? null : each.key().size())
                .absent("virtualtransaction:text")
                .integer("pid", each -> each.lock().connection())
                .text("mode", Shown::mode)
                .flag("granted", each -> each.lock().blockers().isEmpty())
                .off("fastpath")
                .absent("waitstart:timestamptz"));
  }

  static void define(Signatures all) {
    CatalogFunctions.define(
        all,
        "pg_blocking_pids(int4) int4[]",
        given ->
            locks(given.survey())
                .filter(lock -> lock.connection() == given.oid(0))
                .flatMap(lock -> lock.blockers().stream().map(Integer::longValue))
                .toList());
  }

  private static Stream<LockEntry> locks(Survey survey) {
    return survey.session().nameLocks().allLocks().stream();
  }

  private static Optional<Shown> shown(Survey survey, LockEntry lock) {
    return switch (lock.key()) {
      case Long id ->
          survey
              .relation(TypeIdentity.oidOfObject(id))
              .map(relation ->
                  new Shown(lock, survey.session().database().id(), relation.oid(), List.of()));
      case String name ->
          AdvisoryLocks.numbersOf(name)
              .map(numbers ->
                  new Shown(lock, numbers.getFirst(), null, numbers.subList(1, numbers.size())));
      default -> Optional.empty();
    };
  }
}
