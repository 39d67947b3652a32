package org.longshore.receive;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.wire.Origin;

/**
 * A file to delete.
 *
 * @param sent for a sync, the only content that it may delete
 */
public record Deletion(Location location, @Nullable Set<Checksum> sent, Origin origin) {}
