package org.longshore.runtime.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.SynchronousQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.runtime.job.Jobs;
import org.longshore.spi.Changes;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;
import org.longshore.spi.Store;
import org.longshore.task.Task;

/** No disk can be made to throw at will, so the test says what happens each time that the store is asked for news. */
@Timeout(60)
class WatcherTest {
    private final SynchronousQueue<Runnable> answers = new SynchronousQueue<>();
    private volatile boolean stopping;
    private Watcher watcher;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.cfg"), "[Docs]\nEnableIngestion=True\nWatch=True");
        Task task = new Task(new Settings(Config.read(file), "Docs"), store(), List.of());
        watcher = new Watcher(task, null, new Jobs(Environment.SYSTEM), () -> stopping, Duration.ZERO);
        watcher.start();
    }

    @AfterEach
    void stop() {
        stopping = true;
        answers.offer(() -> {});
    }

    @Test
    void aWatchThatFailsSaysSoUntilAnotherWorks() throws InterruptedException {
        answers.put(() -> {
            throw new OutOfMemoryError("no room");
        });
        assertThat(troubleAtTheNextQuestion()).contains("the watch failed: no room");
        assertThat(troubleAtTheNextQuestion()).isEmpty();
    }

    @Test
    void aThreadThatHasEndedSaysSo() throws InterruptedException {
        SynchronousQueue<Thread> threads = new SynchronousQueue<>();
        answers.put(() -> {
            hand(threads, Thread.currentThread());
            throw Control.interrupted();
        });
        threads.take().join();

        assertThat(watcher.trouble()).get().asString().contains("has ended");
    }

    private Optional<String> troubleAtTheNextQuestion() throws InterruptedException {
        SynchronousQueue<Optional<String>> seen = new SynchronousQueue<>();
        answers.put(() -> hand(seen, watcher.trouble()));
        return seen.take();
    }

    private static <T> void hand(SynchronousQueue<T> to, T item) {
        try {
            to.put(item);
        } catch (InterruptedException e) {
            throw Control.interrupted();
        }
    }

    /** A store with one root and nothing to say but its news. */
    private Store store() {
        Changes changes = new Changes() {
            @Override
            public List<Location> next(Duration longest) {
                try {
                    answers.take().run();
                    return List.of();
                } catch (InterruptedException e) {
                    throw Control.interrupted();
                }
            }

            @Override
            public void close() {}
        };
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (store, method, arguments) -> switch (method.getName()) {
                    case "namespace" -> new Namespace("", List.of(new Location("/docs")), false);
                    case "watch" -> changes;
                    default -> InvocationHandler.invokeDefault(store, method, arguments);
                });
    }
}
