package org.longshore.spi;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** For a proxy that passes a call on. */
public final class Forwarding {
    private Forwarding() {}

    /** Throws what the real object throws, with nothing around it. */
    public static Object call(Method method, Object real, Object[] arguments) throws Throwable {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
