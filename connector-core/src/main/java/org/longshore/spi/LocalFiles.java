package org.longshore.spi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Facts about files on this machine, which core needs too: for its own files, and for inserts by path. All that differs
 * on Windows is here.
 */
public final class LocalFiles {
    /** Starts the identity of every local file. */
    public static final String IDENTITY_PREFIX = "file://";

    private static final Pattern VERSION = Pattern.compile("\\d+ \\S+ (\\d+)\\.(\\d+)");
    private static final String ATTRIBUTES =
            "unix:mode,dev,ino,nlink,size,creationTime,lastModifiedTime,lastAccessTime,ctime";
    private static final int TYPE_BITS = 0170000;
    private static final int REGULAR = 0100000;
    private static final int DIRECTORY = 0040000;
    private static final Pattern DRIVE = Pattern.compile("/?([A-Za-z]:)(.*)");

    private LocalFiles() {}

    public static boolean isWindows(FileSystem disk) {
        return disk.getSeparator().equals("\\");
    }

    public static Entry entry(Path path, Location location, LinkOption... options) throws IOException {
        if (isWindows(path.getFileSystem())) {
            return windowsEntry(Files.readAttributes(path, BasicFileAttributes.class, options), location);
        }
        Map<String, Object> all = Files.readAttributes(path, ATTRIBUTES, options);
        int mode = (Integer) requireNonNull(all.get("mode"));
        long size = (Long) requireNonNull(all.get("size"));
        Entry.Kind kind = switch (mode & TYPE_BITS) {
            case REGULAR -> Entry.Kind.FILE;
            case DIRECTORY -> Entry.Kind.FOLDER;
            default -> Entry.Kind.OTHER;
        };
        Instant modified = time(all, "lastModifiedTime");
        // No program can set ctime, so it exposes an edit whose mtime was put back.
        Instant changed = time(all, "ctime");
        return new Entry(
                location,
                kind,
                size,
                mode & 0777,
                time(all, "creationTime"),
                modified,
                time(all, "lastAccessTime"),
                changed,
                version(size, modified, changed),
                new Entry.Inode((Long) requireNonNull(all.get("dev")), (Long) requireNonNull(all.get("ino")), (Integer)
                        requireNonNull(all.get("nlink"))));
    }

    private static Entry windowsEntry(BasicFileAttributes file, Location location) {
        // A junction is a folder and "other" at once.
        Entry.Kind kind = file.isOther() || file.isSymbolicLink()
                ? Entry.Kind.OTHER
                : file.isDirectory() ? Entry.Kind.FOLDER : Entry.Kind.FILE;
        // There is no ctime. A copy keeps its original's mtime, but has a creation time of its own.
        Instant created = file.creationTime().toInstant();
        Instant modified = file.lastModifiedTime().toInstant();
        return new Entry(
                location,
                kind,
                file.size(),
                // An access list has no mode, so only the narrowest is sure not to be wider.
                kind == Entry.Kind.FOLDER ? 0700 : 0600,
                created,
                modified,
                file.lastAccessTime().toInstant(),
                created.isAfter(modified) ? created : modified,
                version(file.size(), modified, created),
                // Java gives no file number on Windows, but a rename keeps the creation time.
                new Entry.Inode(0, created.toEpochMilli(), 1));
    }

    private static String version(long size, Instant modified, Instant other) {
        return size + " " + modified.getEpochSecond() + "." + modified.getNano() + " " + other.getEpochSecond() + "."
                + other.getNano();
    }

    /** The ctime in a version that {@link #entry} has given. Empty for any other text. */
    public static Optional<Instant> changedIn(String version) {
        return Optional.of(VERSION.matcher(version))
                .filter(Matcher::matches)
                .map(found -> Instant.ofEpochSecond(Long.parseLong(found.group(1)), Long.parseLong(found.group(2))));
    }

    private static Instant time(Map<String, Object> all, String name) {
        return ((FileTime) requireNonNull(all.get(name))).toInstant();
    }

    /** For setting a file's time. Java would set one before 1970 to 0, unless it is a whole second. */
    public static FileTime fileTime(Instant time) {
        return FileTime.from(time.isBefore(Instant.EPOCH) ? time.truncatedTo(ChronoUnit.SECONDS) : time);
    }

    /** The path with every link followed, as far as it exists. */
    public static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null ? path : real(parent).resolve(path.getFileName());
        }
    }

    public static String identity(Path path) {
        return IDENTITY_PREFIX + location(real(path)).path();
    }

    /** For an absolute path. On Windows, {@code C:\a} is {@code /C:/a} and {@code \\nas\a} is {@code /nas/a}. */
    public static Location location(Path path) {
        if (!isWindows(path.getFileSystem())) {
            return new Location(path.toString());
        }
        String text = path.toString().replace('\\', '/');
        Matcher drive = DRIVE.matcher(text);
        return Location.TOP.resolve(drive.matches() ? drive.group(1).toUpperCase(Locale.ROOT) + drive.group(2) : text);
    }

    public static Path path(Location location) {
        return path(FileSystems.getDefault(), location);
    }

    static Path path(FileSystem disk, Location location) {
        String text = location.path();
        if (!isWindows(disk)) {
            return path(disk, text);
        }
        // To a location it is part of a name, so it could hide a "..".
        if (text.contains("\\")) {
            throw Failure.invalid(text + " has a backslash; write a reference as in /C:/docs/a.txt");
        }
        Matcher drive = DRIVE.matcher(text);
        return path(disk, drive.matches() ? drive.group(1) + "/" + drive.group(2) : "/" + text);
    }

    /** A path from a request, which may be relative to the folder. It cannot make Windows call another host. */
    public static Path requested(Path folder, String text) {
        Path path = path(folder.getFileSystem(), text);
        if (String.valueOf(path.getRoot()).startsWith("\\\\")) {
            throw Failure.denied(text + " is on another host; use a drive letter or a relative path");
        }
        return folder.resolve(path);
    }

    public static Path path(String text) {
        return path(FileSystems.getDefault(), text);
    }

    private static Path path(FileSystem disk, String text) {
        try {
            return disk.getPath(text);
        } catch (InvalidPathException e) {
            throw Failure.invalid(text + " is not a path here: " + e.getReason() + "; is the locale UTF-8?");
        }
    }

    private static Set<PosixFilePermission> permissions(int mode) {
        StringBuilder letters = new StringBuilder();
        for (int bit = 8; bit >= 0; bit--) {
            letters.append((mode >> bit & 1) == 0 ? '-' : "xwr".charAt(bit % 3));
        }
        return PosixFilePermissions.fromString(letters.toString());
    }

    /** For creating a file or folder with this mode, less the umask. On Windows it inherits its folder's access list. */
    public static FileAttribute<?>[] withMode(int mode) {
        return isWindows(FileSystems.getDefault())
                ? new FileAttribute<?>[0]
                : new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions(mode))};
    }

    /** Takes away the permissions that the mode does not have. */
    public static void narrow(Path path, int mode) throws IOException {
        if (!isWindows(path.getFileSystem())) {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path);
            permissions.retainAll(permissions(mode));
            Files.setPosixFilePermissions(path, permissions);
        }
    }

    /**
     * Gives a file a name that is free, on the same file system. It never copies, so an open file stays the same file. A
     * crash can leave a file that had a reserved name with both names.
     */
    public static void rename(Path file, Path to) throws IOException {
        if (location(file).isReserved() && linked(file, to)) {
            try {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                // The file has its new name, so this must not pass for a refusal that changed nothing.
                throw new IOException(e);
            }
        } else if (Files.exists(to, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(to.toString());
        } else {
            Files.move(file, to, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    // Unlike a rename, a link cannot replace a file that another program has just created.
    private static boolean linked(Path file, Path to) throws FileAlreadyExistsException {
        try {
            Files.createLink(to, file);
            return true;
        } catch (FileAlreadyExistsException taken) {
            // Its own message names both files.
            throw new FileAlreadyExistsException(to.toString());
        } catch (IOException | UnsupportedOperationException noLinksHere) {
            return false;
        }
    }

    /** Makes a file's bytes, or a folder's names, survive a power cut. */
    public static void force(Path path) throws IOException {
        // On Windows, Java cannot open a folder, and only a file that is open for writing can be synced.
        boolean windows = isWindows(path.getFileSystem());
        if (windows && Files.isDirectory(path)) {
            return;
        }
        try (FileChannel channel =
                FileChannel.open(path, windows ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
