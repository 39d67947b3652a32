package org.longshore.task;

import java.util.List;
import org.longshore.spi.Field;

/** What scripts see and may change: a reference, and the fields that travel with the file. */
public record Document(String reference, List<Field> fields) {
    public Document {
        fields = List.copyOf(fields);
    }
}
