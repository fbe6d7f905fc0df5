package io.tarn.ir.schedule;

import io.tarn.ir.session.ProfiledText;
import java.util.List;

/** What each line of one of a schedule's runs took. */
public record RunProfile(long run, List<ProfiledText> texts) {}
