package org.longshore.land;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.longshore.protocol.Origin;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;

/**
 * A file to delete.
 *
 * @param sent for a sync, the only content that it may delete
 */
public record Deletion(Location location, @Nullable Set<Checksum> sent, Origin origin) {}
