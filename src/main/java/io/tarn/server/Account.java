package io.tarn.server;

/**
 * A login that may connect now.
 *
 * @param stamp changes with its password, and tells nothing about that
 */
public record Account(long id, String name, String stamp) {}
