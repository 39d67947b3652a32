package org.longshore.receive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Packer;
import org.longshore.state.StagingJournal;
import org.longshore.wire.Insert;
import org.longshore.wire.InsertBody;
import org.longshore.wire.Outcome;

/** Lands the documents of one Insert request as their bytes arrive. Small ones go to the writers; large ones stream. */
public final class Intake {

    private final Lander lander;
    private final Writers writers;
    private final InsertBody body;
    private final Control control;
    private final Gathering gathering;
    private final Map<Order, LocalSource> temporarySources = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Set<LocalSource> toRemove = new LinkedHashSet<>();

    public Intake(
            Lander lander,
            Writers writers,
            Path scratch,
            InsertBody body, Control control) {
        this.lander = lander;
        this.writers = writers;
        this.body = body;
        this.control = control;
        gathering = new Gathering(lander, writers, scratch);
    }

    /** One outcome for each order. Once it is stopped, the rest fail as unavailable. */
    public List<Outcome> land(List<Order> orders) {
        Runnable giveBack = lander.temporaries()
                .use(orders.stream()
                        .map(order -> new StagingJournal.Folder(
                                order.task().key(), order.location().parent()))
                        .collect(Collectors.toSet()));
        try (gathering) {
            Map<String, CompletableFuture<Outcome>> latest = new HashMap<>();
            List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
            for (Order order : orders) {
                CompletableFuture<Outcome> earlier = latest.get(order.reference());
                if (earlier != null) {
                    // Two documents for one reference land in the order in which they were written.
                    gathering.flush();
                    earlier.join();
                }
                CompletableFuture<Outcome> outcome = guarded(order, () -> start(order));
                latest.put(order.reference(), outcome);
                outcomes.add(outcome);
            }
            gathering.flush();
            for (int i = 0; i < orders.size(); i++) {
                if (outcomes.get(i).join() instanceof Outcome.Landed) {
                    Optional.ofNullable(temporarySources.get(orders.get(i))).ifPresent(toRemove::add);
                }
            }
            return outcomes.stream().map(CompletableFuture::join).toList();
        } finally {
            giveBack.run();
        }
    }

    private static CompletableFuture<Outcome> guarded(Order order, IOSupplier<CompletableFuture<Outcome>> work) {
        Failure failure;
        try {
            return work.get();
        } catch (IOException e) {
            failure = Content.unreceived(e);
        } catch (Failure e) {
            failure = e;
        } catch (Control.Stopped stopped) {
            failure = Failure.unavailable("the request was stopped before this document had landed");
        }
        return CompletableFuture.completedFuture(order.failed(failure));
    }

    private CompletableFuture<Outcome> start(Order order) throws IOException {
        control.checkpoint();
        Insert.Source source = order.insert().source();
        if (source instanceof Insert.ByPath file) {
            return order.task().store().packer().isPresent()
                    ? landFile(order, file)
                    : writers.submit(
                            () -> guarded(order, () -> landFile(order, file)).join());
        }
        if (source instanceof Insert.Faulty faulty) {
            throw Failure.invalid(faulty.why());
        }
        InsertBody.Opened opened = body.open(order.insert());
        return landStream(
                order,
                opened.bytes(),
                seen -> {
                    Checksum promised = opened.promised().get().orElse(seen);
                    if (!promised.equals(seen)) {
                        throw Failure.unavailable("the bytes were damaged on the way: " + promised + " was sent, but "
                                + seen + " arrived");
                    }
                },
                order.attributes(null));
    }

    private CompletableFuture<Outcome> landFile(Order order, Insert.ByPath file) throws IOException {
        Pickup pickup = Pickup.of(order, file);
        if (file.temporary() && pickup.source() instanceof LocalSource local) {
            temporarySources.put(order, local);
        }
        try (InputStream bytes = pickup.source().open()) {
            return landStream(order, bytes, pickup::check, pickup.attributes());
        }
    }

    private CompletableFuture<Outcome> landStream(
            Order order, InputStream source, Content.Check check, Attributes attributes) throws IOException {
        InputStream bytes = order.task().throttle().slow(source, control);
        Optional<Integer> packLimit = order.task().store().packer().map(Packer::sizeLimit);
        Content content = Content.of(bytes, Math.max(Content.LARGEST_HELD, packLimit.orElse(0)), check);
        if (packLimit.isPresent()) {
            // Hadoop jobs pass over such names as _SUCCESS, and would read them as data inside a container.
            return content instanceof Content.Held held
                            && held.bytes().remaining() < packLimit.get()
                            && !order.location().isHiddenFromJobs()
                    ? gathering.add(order, held.bytes().array(), attributes)
                    : gathering.landedAlone(order, attributes, lander.land(order, content, attributes));
        }
        // A file on this host is read by a writer already.
        return content instanceof Content.Held && !(order.insert().source() instanceof Insert.ByPath)
                ? writers.submit(() -> lander.land(order, content, attributes))
                : CompletableFuture.completedFuture(lander.land(order, content, attributes));
    }

    public boolean hasSourcesToRemove() {
        return !toRemove.isEmpty();
    }

    /** Removes the tempfile sources that landed and are still unchanged. Returns why any of them stay. */
    public List<String> removeSources() {
        return toRemove.stream().flatMap(source -> source.remove().stream()).toList();
    }
}
