package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.longshore.config.Settings;
import org.longshore.config.Times;
import org.longshore.spi.Entry;

/** Holds back files that have the names which upload tools give to what they have not finished. */
record Unfinished(Run run) implements Flow {
    private static final Pattern NAMES = Pattern.compile(
            String.join(
                    "|",
                    // WinSCP, browsers, rclone, Hadoop's shell, Flume, Syncthing and many scripts.
                    "(?i:.+\\.(filepart|part|partial|crdownload|opdownload|download|tmp|temp|uploading|inprogress|_COPYING_))",
                    // ProFTPD, Pure-FTPd and DistCp.
                    "\\.in\\..+\\.([0-9]+)?",
                    "\\.pureftpd-upload\\..+",
                    "\\.distcp\\.tmp\\..+",
                    // A file that was removed while it was open, on NFS or FUSE.
                    "\\.(nfs|fuse_hidden)[0-9a-f]{8,}",
                    // rsync adds six random characters. Those of .env.sample are a word.
                    "\\..+\\.(?![a-z]{6}$)[A-Za-z0-9]{6}"),
            Pattern.DOTALL);

    /** Why the file waits, if it does. */
    static Optional<String> reason(Settings task, Entry file, Instant now) {
        Duration wait = task.get(SyncSettings.UNFINISHED_WAIT);
        return !wait.isZero()
                        && file.changed().plus(wait).isAfter(now)
                        && NAMES.matcher(file.location().name()).matches()
                ? Optional.of(
                        "it is named as upload tools name an unfinished file, so it waits to be renamed, or to be still for "
                                + Times.describe(wait) + " (UnfinishedWait)")
                : Optional.empty();
    }

    @Override
    public boolean admits(Offer offer) {
        Optional<String> reason = reason(run.task().settings(), offer.entry(), Instant.now());
        reason.ifPresent(why ->
                run.books().eventually(() -> run.books().deferred(offer.entry().location(), why)));
        return reason.isEmpty();
    }
}
