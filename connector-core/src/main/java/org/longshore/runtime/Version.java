package org.longshore.runtime;

import static java.util.Objects.requireNonNullElse;

/** The version of this build. */
public final class Version {
    public static final String NUMBER =
            requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "0.0.0");

    private Version() {}
}
