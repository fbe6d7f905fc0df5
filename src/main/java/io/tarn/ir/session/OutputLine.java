package io.tarn.ir.session;

/**
 * A message that a routine printed.
 *
 * @param call the same for all that one outermost call printed, and greater for a later call
 * @param number its place among those, from 1
 * @param called the outermost routine
 * @param routine the one that printed it
 * @param login the principal whose connection it was
 */
public record OutputLine(
    long call,
    long number,
    long millis,
    int connection,
    String called,
    String routine,
    String text,
    long login) {}
