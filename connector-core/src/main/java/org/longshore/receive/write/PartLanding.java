package org.longshore.receive.write;

import java.util.List;
import java.util.Optional;
import org.longshore.parts.PartReceiver;
import org.longshore.parts.PartSender;
import org.longshore.parts.PartSettings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.SinkWriter;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.InsertBody;
import org.longshore.wire.LargeFile;
import org.longshore.wire.OpenUpload;
import org.longshore.wire.Outcome;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lands the large files of one request: those whose parts have come ahead, and those that it names by their paths. */
record PartLanding(PartReceiver parts, DocumentWriter documents, Control control) {
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");
    private static final int STREAMS = 4;

    Outcome finish(WriteRequest request, Insert.InParts ahead, Attributes attributes, SinkWriter writer) {
        if (request.insert().base().length() > 0) {
            throw Failure.invalid("parts cannot be added to a file");
        }
        return parts.finish(
                request.task(),
                request.location(),
                ahead,
                joined -> documents.write(request, new Content.Joined(joined), attributes, writer));
    }

    /** Empty if the file is to be read in one piece. Only a sync comes back for what it has begun. */
    Optional<Outcome> fromPath(PathTransfer transfer, SinkWriter writer) {
        WriteRequest request = transfer.request();
        Task task = request.task();
        Entry file = transfer.source().entry();
        String sender = request.insert().origin().sender();
        Optional<Long> partSize = PartSettings.partSizeFor(task.settings(), file.size());
        if (partSize.isEmpty() || sender.isEmpty()) {
            return Optional.empty();
        }
        Attributes attributes = request.attributes(transfer.source());
        LargeFile large = new LargeFile(LargeFile.versionOf(file), file.size(), partSize.get());
        Optional<Insert.InParts> ahead;
        try {
            ahead = parts.begin(task, request.location(), attributes, sender, large)
                    .map(upload -> copy(transfer, upload));
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            parts.discard(task, request.location(), sender);
            LOG.info("{}: {} is read in one piece: {}", task.key(), request.reference(), failure.getMessage());
            return Optional.empty();
        }
        return ahead.map(all -> finish(request, all, attributes, writer));
    }

    private Insert.InParts copy(PathTransfer transfer, OpenUpload upload) {
        Task task = transfer.request().task();
        Checksum whole = new PartSender(
                        upload,
                        transfer,
                        (offset, range) -> parts.receive(
                                List.of(task),
                                upload.ticket(),
                                offset,
                                control,
                                position -> InsertBody.Opened.of(range.get(position))))
                .send(task.environment(), STREAMS, task.settings().get(PartSettings.PART_SIZE));
        transfer.check(whole);
        return new Insert.InParts(upload.ticket(), whole);
    }
}
