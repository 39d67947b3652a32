package org.longshore.hadoop.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SignOfLifeTest {
    private final AtomicInteger beats = new AtomicInteger();
    private final SignOfLife sign = new SignOfLife(beats::incrementAndGet);

    private boolean beatsAfter(long millis) throws InterruptedException {
        int before = beats.get();
        Thread.sleep(millis);
        sign.run();
        return beats.get() > before;
    }

    @Test
    void aWriterThatWorksKeepsItBeating() throws Exception {
        sign.watching(() -> {
            for (int i = 0; i < 3; i++) {
                // Some systems count a thread's time in coarse steps.
                ThreadMXBean threads = ManagementFactory.getThreadMXBean();
                long before = threads.getCurrentThreadCpuTime();
                while (threads.getCurrentThreadCpuTime() == before) {
                    Thread.onSpinWait();
                }
                assertThat(beatsAfter(0)).isTrue();
            }
            return true;
        });
    }

    @Test
    void aWriterThatHangsSilencesIt() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        FutureTask<Boolean> writer = new FutureTask<>(() -> sign.watching(() -> {
            started.countDown();
            released.await();
            return true;
        }));
        new Thread(writer).start();
        started.await();

        // The writer may still be on its way to the wait, so this goes on until it is silent, or the test's time is up.
        int silent = 0;
        while (silent < 5) {
            silent = beatsAfter(20) ? 0 : silent + 1;
        }
        released.countDown();

        assertThat(writer.get()).isTrue();
    }
}
