package org.longshore.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An account of this host's operating system. */
record LocalUser(int uid) {
    static final LocalUser ROOT = new LocalUser(0);

    /** The user that runs this process. Empty on a system that has no /proc. */
    static Optional<LocalUser> own() {
        // The line has the real, effective, saved and file-system ids. A socket belongs to the last.
        return linesOf("/proc/self/status").stream()
                .filter(line -> line.startsWith("Uid:"))
                .map(line -> parse(line.substring(line.lastIndexOf('\t') + 1)))
                .findFirst();
    }

    /** A number is a uid. A name is looked up as the system does, so it may come from LDAP. */
    static LocalUser parse(String text) {
        if (text.matches("[0-9]+")) {
            return new LocalUser(Integer.parseUnsignedInt(text));
        }
        try {
            // The JDK has no call for another user's uid, but uses it as the hash code.
            return new LocalUser(FileSystems.getDefault()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByName(text)
                    .hashCode());
        } catch (IOException unknown) {
            throw new IllegalArgumentException("this host has no user " + text + "; give a user's name or uid");
        }
    }

    /** The name in /etc/passwd, or else the uid. Either can be written in {@code Users}. */
    @Override
    public String toString() {
        String number = Integer.toUnsignedString(uid);
        return linesOf("/etc/passwd").stream()
                .map(line -> line.split(":", -1))
                .filter(account -> account.length > 2 && account[2].equals(number))
                .map(account -> account[0])
                .filter(name -> name.matches("[A-Za-z_][\\w.-]*"))
                .findFirst()
                .orElse(number);
    }

    private static List<String> linesOf(String file) {
        try {
            return Files.readAllLines(Path.of(file), ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
