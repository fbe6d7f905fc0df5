package io.tarn.ir.error;

import java.io.EOFException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Says in words why Java failed, since the names of its exceptions mean nothing to a user. */
public final class Reasons {
  private Reasons() {}

  /** The texts of an error's arguments, among which an exception stands for its reason. */
  static List<String> texts(Object... arguments) {
    return Arrays.stream(arguments)
        .map(argument ->
            argument instanceof Throwable failure
                ? of(failure, arguments)
                : String.valueOf(argument))
        .toList();
  }

  /** It names the file at fault, unless that is among what the message has {@code named}. */
  public static String of(Throwable failure, Object... named) {
    String message = failure.getMessage();
    if (failure instanceof FileSystemException refusal) {
      String reason = refusal.getReason() instanceof String said ? inSentence(said) : kind(failure);
      return refusal.getFile() instanceof String file
              && Arrays.stream(named).map(String::valueOf).noneMatch(file::equals)
          ? reason + " (" + file + ")"
          : reason;
    } else if (failure.getCause() instanceof Throwable cause) {
      String reason = of(cause, named);
      if (message == null || message.equals(cause.getMessage())) {
        return reason;
      }
      // A wrapper's own message often quotes its cause, with the name of the class.
      String whole = inSentence(message.replace(cause.toString(), reason));
      return whole.toLowerCase(Locale.ROOT).contains(reason.toLowerCase(Locale.ROOT))
          ? whole
          : whole + ": " + reason;
    }
    return message == null || failure instanceof CharacterCodingException
        ? kind(failure)
        : inSentence(message);
  }

  /** What the class alone tells, for an exception whose message is missing or may hold a secret. */
  public static String kind(Throwable failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "permission denied";
      case NoSuchFileException _ -> "no such file or folder";
      case FileAlreadyExistsException _ -> "a file of that name exists";
      case NotDirectoryException _ -> "not a folder";
      case DirectoryNotEmptyException _ -> "the folder is not empty";
      case FileSystemLoopException _ -> "its links form a loop";
      case EOFException _ -> "it ends too soon";
      case CharacterCodingException _ -> "its text is not in the expected encoding";
      case ClosedByInterruptException _ -> "the work was interrupted";
      case ConnectException _ -> "no connection could be made";
      case UnknownHostException _, UnresolvedAddressException _ -> "the host is unknown";
      default ->
          failure
              .getClass()
              .getSimpleName()
              .replaceFirst("(Exception|Error)?$", "Error")
              .replaceAll("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ")
              .toLowerCase(Locale.ROOT);
    };
  }

  /** The system's messages start with a capital. An acronym keeps its own. */
  private static String inSentence(String text) {
    return text.length() > 1 && Character.isLowerCase(text.charAt(1))
        ? Character.toLowerCase(text.charAt(0)) + text.substring(1)
        : text;
  }
}
