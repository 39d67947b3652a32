package org.longshore.runtime.collect;

import java.util.List;
import org.longshore.spi.Field;

/**
 * One document of a Collect.
 *
 * @param destination empty if it goes to the ingest target
 * @param filename empty if its copy gets a name of our making
 */
public record CollectOrder(String identifier, List<Field> fields, String destination, String filename) {}
