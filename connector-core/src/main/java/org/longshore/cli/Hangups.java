package org.longshore.cli;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Turns SIGHUP into a reload, unless it tells that the terminal has closed. */
final class Hangups {
    private Hangups() {}

    /** Returns false if the signal cannot be caught: on Windows, or under nohup, which has the process ignore it. */
    static boolean handle(Runnable reload, Runnable terminalClosed) {
        boolean hadTerminal = hasTerminal();
        return onSignal(() -> (hadTerminal && !hasTerminal() ? terminalClosed : reload).run());
    }

    private static boolean hasTerminal() {
        try {
            new FileInputStream("/dev/tty").close();
            return true;
        } catch (IOException none) {
            return false;
        }
    }

    /** The JDK's only way to catch a signal is one that the compiler warns of, so it is called by name. */
    private static boolean onSignal(Runnable work) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object ours = Reflection.newProxy(handler, new AbstractInvocationHandler() {
                @Override
                protected @Nullable Object handleInvocation(Object proxy, Method method, @Nullable Object[] arguments) {
                    work.run();
                    return null;
                }
            });
            Object earlier = signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance("HUP"), ours);
            return !handler.getField("SIG_IGN").get(null).equals(earlier);
        } catch (ReflectiveOperationException noSuchSignal) {
            return false;
        }
    }
}
