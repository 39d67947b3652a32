package org.longshore.runtime.status;

import java.util.Optional;
import org.longshore.wire.KeptSizes;

/**
 * The size of a task's earlier versions, trash and waiting parts.
 *
 * @param sizes empty if the task keeps none, or if they could not be found out
 * @param unknown why they could not be found out
 */
public record KeptStatus(String task, Optional<KeptSizes> sizes, Optional<String> unknown) {}
