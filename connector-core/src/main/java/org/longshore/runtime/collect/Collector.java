package org.longshore.runtime.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.lua.Pipeline;
import org.longshore.lua.Step;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.task.Document;
import org.longshore.task.FolderModes;
import org.longshore.task.Task;
import org.longshore.wire.xml.Identifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies one document into the folders that a Destination names, each copy with an {@code .idx} file of its fields. */
public record Collector(Task task, Location location, Identifier identifier, CollectOrder order) {
    public static final Setting<List<Step>> ACTIONS = Setting.of(
                    Scope.TASK,
                    "CollectActions",
                    Step.LIST,
                    "",
                    "Steps run in order on each document that is collected to a Destination. A request may add META steps.")
            .orByRequest();
    static final Setting<List<Path>> DIRECTORIES = Setting.of(
            Scope.TASK, "CollectDirectories", Type.PATH.list(), "", "Folders that a Collect may write into.");
    private static final Logger LOG = LoggerFactory.getLogger("log.collect");
    private static final Pattern PLACEHOLDER = Pattern.compile("<(DOC|ID)(,?):([^>]+)>", Pattern.CASE_INSENSITIVE);
    private static final int MOST_COPIES = 100;
    /** Leaves room, within 255 bytes, for the prefix and .idx. */
    private static final int LONGEST_NAME = 230;

    private static final int LONGEST_FILENAME = 251;

    public void collect(Pipeline pipeline) {
        requireOneName(order.filename());
        Entry file = task.file(location);
        String reference = task.reference(file.location());
        List<Field> fields = Stream.of(
                        file.fields(),
                        task.store().fields(file.location()),
                        order.fields(),
                        List.of(
                                new Field("AUTN_IDENTIFIER", identifier.encode()),
                                new Field(
                                        "AUTN_COLLECTTIME",
                                        Long.toString(task.now().getEpochSecond()))))
                .flatMap(List::stream)
                .toList();
        Document document = pipeline.apply(
                        new Document(reference, fields), Pipeline.Event.COLLECT, task.localFile(file.location()))
                .orElseThrow(() -> Failure.denied("the script " + pipeline.droppedBy() + " dropped it"));
        List<Path> folders = expand(order.destination(), document)
                .distinct()
                .limit(MOST_COPIES + 1)
                .map(this::confine)
                .toList();
        if (folders.size() > MOST_COPIES) {
            throw Failure.invalid("Destination gives more than the limit of " + MOST_COPIES + " copies");
        }
        if (!order.filename().isEmpty()) {
            folders.forEach(this::requireFree);
        }
        for (Path folder : folders) {
            try {
                copy(file, document, folder);
            } catch (IOException e) {
                throw Failure.of("collect " + reference + " into " + folder, e);
            }
        }
    }

    private static void requireOneName(String filename) {
        if (filename.matches("(?s)\\.\\.?|.*[/\\\\].*")) {
            throw Failure.invalid("the filename " + filename + " must be one name; folders go in the destination");
        }
        if (filename.getBytes(UTF_8).length > LONGEST_FILENAME) {
            throw Failure.invalid("a filename has at most " + LONGEST_FILENAME + " bytes, to leave room for .idx");
        }
    }

    private void requireFree(Path folder) {
        for (String name : List.of(order.filename(), order.filename() + ".idx")) {
            confine(folder + "/" + name);
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw Failure.conflict(folder.resolve(name) + " is already there; give another filename");
            }
        }
    }

    private Stream<String> expand(String template, Document document) {
        Matcher placeholder = PLACEHOLDER.matcher(template);
        if (!placeholder.find()) {
            return Stream.of(template);
        }
        String name = placeholder.group(3);
        Stream<Field> from = placeholder.group(1).equalsIgnoreCase("DOC")
                ? document.fields().stream()
                : identifier.properties().entrySet().stream()
                        .map(property -> new Field(property.getKey(), property.getValue()));
        boolean split = !placeholder.group(2).isEmpty();
        List<String> values = from.filter(field -> field.name().equalsIgnoreCase(name))
                .flatMap(field ->
                        split ? Stream.of(field.value().split(",", -1)).map(String::strip) : Stream.of(field.value()))
                .toList();
        if (values.isEmpty()) {
            throw Failure.invalid("Destination needs " + placeholder.group() + ", which this document does not have");
        }
        String before = template.substring(0, placeholder.start());
        List<String> after = expand(template.substring(placeholder.end()), document)
                .distinct()
                .limit(MOST_COPIES + 1)
                .toList();
        return values.stream().flatMap(value -> after.stream().map(rest -> before + value + rest));
    }

    private Path confine(String folder) {
        return task.confineLocal(folder, DIRECTORIES)
                .orElseThrow(() -> Failure.denied("the Destination " + folder
                        + " is not in a folder that Collect may write; add it to CollectDirectories in [" + task.name()
                        + "]"));
    }

    private String uniqueName(Entry file) {
        String name = file.location().name();
        while (name.getBytes(UTF_8).length > LONGEST_NAME) {
            name = name.substring(name.offsetByCodePoints(0, 1));
        }
        return task.now().getEpochSecond()
                + Integer.toString(ThreadLocalRandom.current().nextInt(100_000_000, 1_000_000_000))
                + "_" + name;
    }

    private void copy(Entry file, Document document, Path folder) throws IOException {
        Path copy = Files.createDirectories(folder)
                .resolve(order.filename().isEmpty() ? uniqueName(file) : order.filename());
        Store store = task.store();
        publish(copy, FolderModes.of(task.store()).effective(file), out -> {
            try (InputStream content = store.open(file.location(), 0)) {
                content.transferTo(out);
            }
            if (store.isBeingWritten(file.location()) || !store.isUnchanged(file)) {
                throw Failure.conflict("it is still being written; collect it again when it is still");
            }
        });
        // The index comes last, so whoever waits for it finds the file whole.
        publish(
                Path.of(copy + ".idx"),
                FolderModes.of(task.store()).effective(file),
                out -> out.write(index(document, copy).getBytes(UTF_8)));
        LOG.info("{}: collected {} as {}", task.key(), document.reference(), copy);
    }

    private static void publish(Path file, int mode, IOConsumer<OutputStream> writer) throws IOException {
        Path temporary = file.resolveSibling(Location.RESERVED_PREFIX + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel = FileChannel.open(
                    temporary,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    LocalFiles.withMode(mode))) {
                writer.accept(Channels.newOutputStream(channel));
                channel.force(true);
            }
            Files.move(temporary, file);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static String index(Document document, Path copy) {
        return Stream.concat(
                        document.fields().stream(), Stream.of(new Field("COLLECTDESTINATIONFILENAME", copy.toString())))
                .map(field -> "#DREFIELD " + oneLine(field.name()) + "=\"" + oneLine(field.value()) + "\"\n")
                .collect(Collectors.joining(
                        "", "#DREREFERENCE " + oneLine(document.reference()) + "\n", "#DREENDDOC\n"));
    }

    // The format has no escapes, and a line break could start a line of its own.
    private static String oneLine(String text) {
        return text.replaceAll("\\R", " ");
    }
}
