package io.tarn.ir.session;

import com.google.common.collect.Maps;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** The values of all settings. */
public record Settings(Map<Setting, Object> changed) {
  public static final Settings INITIAL = new Settings(Map.of());

  public Object get(Setting setting) {
    return changed.getOrDefault(setting, setting.initial());
  }

  public boolean isOn(Setting setting) {
    return (Boolean) get(setting);
  }

  public long number(Setting setting) {
    return (Long) get(setting);
  }

  public String text(Setting setting) {
    return (String) get(setting);
  }

  public ZoneId zone() {
    return changed.get(Setting.TIME_ZONE) instanceof String id ? ZoneId.of(id) : ZoneOffset.UTC;
  }

  public Settings with(Setting setting, Object value) {
    Map<Setting, Object> values = new EnumMap<>(Setting.class);
    values.putAll(changed);
    values.put(setting, value);
    return new Settings(values);
  }

  @SuppressWarnings("unchecked")
  public Map<String, String> variables() {
    return (Map<String, String>) get(Setting.VARIABLES);
  }

  public Settings withVariable(String name, String value) {
    Map<String, String> variables = new HashMap<>(variables());
    variables.put(name, value);
    return with(Setting.VARIABLES, variables);
  }

  /** The running transaction's level, in lower case. */
  public String isolation() {
    return ownOr(Setting.ISOLATION, Setting.DEFAULT_ISOLATION);
  }

  /** Whether a transaction locks the tables that it reads, which makes it serializable. */
  public boolean locksReads() {
    return isOn(Setting.LOCKS_READS) || !isolation().startsWith("read ");
  }

  public boolean isReadOnly() {
    return ownOr(Setting.READ_ONLY, Setting.DEFAULT_READ_ONLY).equals("on");
  }

  /** What has been chosen for the running transaction alone. */
  public Map<Setting, Object> transactionModes() {
    return Map.copyOf(
        Maps.filterKeys(changed, each -> each == Setting.ISOLATION || each == Setting.READ_ONLY));
  }

  private String ownOr(Setting own, Setting fallback) {
    return text(own).isEmpty() ? text(fallback) : text(own);
  }
}
