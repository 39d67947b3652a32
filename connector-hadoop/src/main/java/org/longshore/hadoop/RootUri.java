package org.longshore.hadoop;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A task's root. As in references, the path is plain text and not escaped. */
record RootUri(URI fileSystem, String path) {
    private static final Pattern FORM = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?=/)(?://([^/]*))?(.*)");
    private static final Set<String> ATOMIC_RENAME = Set.of("hdfs", "webhdfs", "swebhdfs");

    /** Whether it is reached by HDFS's own protocol, and not over HTTP. */
    boolean isNative() {
        return fileSystem.getScheme().equals("hdfs");
    }

    /** A reference may name the cluster by any of its schemes, and may spell out the default port. */
    List<String> aliases() {
        String authority = fileSystem.getRawAuthority();
        List<String> authorities = isNative() && !authority.matches(".*:[0-9]+")
                ? List.of(authority, authority + ":8020")
                : List.of(authority);
        return ATOMIC_RENAME.stream()
                .sorted()
                .flatMap(scheme -> authorities.stream().map(each -> scheme + "://" + each))
                .filter(alias -> !alias.equals(fileSystem.toString()))
                .toList();
    }

    static boolean isOnACluster(String path) {
        return ATOMIC_RENAME.stream()
                .anyMatch(scheme -> path.regionMatches(true, 0, scheme + ":/", 0, scheme.length() + 2));
    }

    static RootUri parse(String text) {
        Matcher uri = FORM.matcher(text);
        if (!uri.matches()) {
            throw new IllegalArgumentException("expected a URI such as hdfs://namenode:8020/data");
        }
        String scheme = uri.group(1).toLowerCase(Locale.ROOT);
        if (!ATOMIC_RENAME.contains(scheme)) {
            throw new IllegalArgumentException(scheme
                    + ": gives no atomic rename over an existing file, so a reader could find it missing or partial;"
                    + " use hdfs://, webhdfs:// or swebhdfs://");
        }
        if (uri.group(2) == null || !uri.group(2).matches("([\\w.-]+|\\[[0-9a-fA-F:.]+])(:[0-9]{1,5})?")) {
            throw new IllegalArgumentException("name the NameNode or nameservice, as in hdfs://namenode:8020/data");
        }
        return new RootUri(URI.create(scheme + "://" + uri.group(2)), uri.group(3));
    }
}
