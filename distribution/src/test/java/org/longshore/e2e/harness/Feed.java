package org.longshore.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.longshore.tools.process.Outcome;

/** One task of {@link Feeds}: a source folder, a script, and the folder where its files land. */
public record Feed(Feeds owner, String task, String settings, Path source, Path scriptFile, HdfsFolder landing) {
    /** Over what a connector holds in memory, so such a file streams. */
    public static final int LARGE = 4 << 20;

    public Path write(String name, String text) throws IOException {
        return write(name, text.getBytes(UTF_8));
    }

    public Path write(String name, byte[] bytes) throws IOException {
        Files.createDirectories(source.resolve(name).getParent());
        return Files.write(source.resolve(name), bytes);
    }

    /** The same bytes for the same size. */
    public static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    /** Replaces the script. The statements may change {@code name}, the path below both folders, or return false. */
    public void script(String statements) {
        try {
            Files.writeString(scriptFile, """
                    function handler(config, document, params)
                      local name = document:getReference():sub(#"%s/" + 1)
                      %s
                      document:setReference(config:getValue(params.SECTION, "TargetUri") .. "/" .. name)
                      return true
                    end
                    """.formatted(source, statements));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Reply fetch(String action, String... parameters) {
        return owner.connector()
                .action(
                        "Fetch",
                        Stream.concat(
                                        Stream.of("FetchAction=" + action, "Sync=true", "TaskSections=" + task),
                                        Stream.of(parameters))
                                .toArray(String[]::new));
    }

    /** Runs a sync, which must have these counts, each as {@code added=1}. Errors must be 0 unless they are given. */
    public Reply sync(String... counts) {
        return assertCounts(fetch("Synchronize"), counts);
    }

    /** As {@link #sync}. Missing, altered and extra must also be 0 unless they are given. */
    public Reply verify(String... counts) {
        return assertCounts(fetch("Verify"), counts);
    }

    public static Reply assertCounts(Reply reply, String... counts) {
        reply.assertSuccess();
        Stream<String> zeros = Stream.of("errors=", "missing=", "altered=", "extra=")
                .filter(name -> Stream.of(counts).noneMatch(count -> count.startsWith(name)))
                .map(name -> name + 0);
        Stream.concat(Stream.of(counts), zeros)
                .map(count -> count.split("=", 2))
                .forEach(count -> reply.assertHas("sum(//documentcount/@" + count[0] + ")", count[1]));
        return reply;
    }

    public Reply why(String name) {
        return owner.connector().action("Why", "Path=" + source.resolve(name));
    }

    /** The kinds of a file's latest events, oldest first. */
    public List<String> history(String name) {
        Reply why = why(name);
        return IntStream.rangeClosed(1, Integer.parseInt(why.text("count(//event)")))
                .mapToObj(
                        i -> why.text("//event[" + i + "]").split(" {2}", -1)[2].strip())
                .toList();
    }

    public Reply failed() {
        return owner.connector().action("Failed", "ConfigSection=" + task);
    }

    /** Runs {@code longshore filesystem COMMAND CONFIG TASK OPTIONS}. */
    public Outcome run(String command, String... options) {
        return owner.connector()
                .run(command, Stream.concat(Stream.of(task), Stream.of(options)).toArray());
    }

    /** HDFS's id of a landed file, which changes if the file is written again. */
    public long inode(String name) throws IOException {
        return ((HdfsFileStatus) landing.hdfs().client().getFileStatus(landing.file(name))).getFileId();
    }

    public void assertMirrored() throws IOException {
        landing.assertMirrors(source);
    }
}
