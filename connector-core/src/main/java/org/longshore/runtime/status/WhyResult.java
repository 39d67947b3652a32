package org.longshore.runtime.status;

import java.util.List;
import java.util.Optional;

/**
 * The answer to a search.
 *
 * @param found whether the text names or matches any file; if not, the one answer says so
 * @param answers one in full for a single file, or a brief one for each of several matches
 * @param note says that there may be further matches
 */
public record WhyResult(boolean found, List<WhyAnswer> answers, Optional<String> note) {}
