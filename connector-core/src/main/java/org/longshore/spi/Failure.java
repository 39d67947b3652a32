package org.longshore.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** An error for users to read: the message names the cause and, where it can, what to do. */
public final class Failure extends RuntimeException {
    /** Tells code that cares more than the fault does, so that none has to read the message. */
    public interface Tag {}

    private final Fault fault;
    private final @Nullable Tag tag;
    private final boolean inDoubt;

    public Failure(Fault fault, String message) {
        this(fault, message, null);
    }

    public Failure(Fault fault, String message, @Nullable Throwable cause) {
        this(fault, message, cause, null, fault == Fault.UNAVAILABLE || fault == Fault.FAILED);
    }

    private Failure(Fault fault, String message, @Nullable Throwable cause, @Nullable Tag tag, boolean inDoubt) {
        super(message, cause);
        this.inDoubt = inDoubt;
        this.tag = tag;
        this.fault = fault;
    }

    public static Failure invalid(String message) {
        return new Failure(Fault.INVALID, message);
    }

    public static Failure denied(String message) {
        return new Failure(Fault.DENIED, message);
    }

    public static Failure notFound(String message) {
        return new Failure(Fault.NOT_FOUND, message);
    }

    public static Failure conflict(String message) {
        return new Failure(Fault.CONFLICT, message);
    }

    public static Failure unavailable(String message) {
        return new Failure(Fault.UNAVAILABLE, message);
    }

    /** Sorts an error of the JDK's I/O by its kind. A disk that answers with an unknown one, such as EIO, is not down. {@code doing} reads like "read /srv/a". */
    public static Failure of(String doing, IOException e) {
        Fault fault = Fault.FAILED;
        String why = reasonOf(e);
        if (e instanceof InterruptedIOException
                || e instanceof ClosedChannelException
                || e instanceof SocketException) {
            fault = Fault.UNAVAILABLE;
        } else if (e instanceof NoSuchFileException) {
            fault = Fault.NOT_FOUND;
            why = "it does not exist";
        } else if (e instanceof AccessDeniedException) {
            fault = Fault.DENIED;
            why = "permission denied for user " + System.getProperty("user.name");
        } else if (e instanceof FileAlreadyExistsException || e instanceof DirectoryNotEmptyException) {
            fault = Fault.CONFLICT;
            why = e.getMessage() + " is in the way";
        } else if (e instanceof NotDirectoryException) {
            fault = Fault.CONFLICT;
            why = "it is not a folder";
        } else if (e instanceof FileSystemException refusal) {
            fault = Fault.DENIED;
            why = requireNonNullElse(refusal.getReason(), why);
        }
        return new Failure(fault, "cannot " + doing + ": " + why, e);
    }

    /** The stream, with its errors as failures to read the named file, so that none passes for a broken connection. */
    public static InputStream whileReading(String name, InputStream bytes) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void handleIOException(IOException e) {
                throw of("read " + name, e);
            }
        };
    }

    /** The first line of the innermost message: libraries wrap, and remote errors carry a stack trace. */
    public static String reasonOf(Throwable e) {
        String reason = e.getClass().getSimpleName();
        for (Throwable at = e; at != null; at = at.getCause()) {
            String message = at.getMessage();
            if (message != null && !message.isBlank()) {
                reason = message.strip().lines().findFirst().orElseThrow();
            }
        }
        return reason;
    }

    /** The same fault, with words before its message. */
    public Failure after(String words) {
        return new Failure(fault, words + getMessage(), this, null, inDoubt);
    }

    public Failure tagged(Tag with) {
        return new Failure(fault, getMessage(), getCause(), with, inDoubt);
    }

    /**
     * Whether the step may have taken effect although it failed, as when an answer is lost. Unless it is {@linkplain
     * #inDoubt(boolean) set}, that is assumed of an outage and of an error of no known kind.
     */
    public boolean isInDoubt() {
        return inDoubt;
    }

    public Failure inDoubt(boolean mayHaveTakenEffect) {
        return new Failure(fault, getMessage(), getCause(), tag, mayHaveTakenEffect);
    }

    public @Nullable Tag tag() {
        return tag;
    }

    public Fault fault() {
        return fault;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
