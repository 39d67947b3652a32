/** A task of the config file at work: its settings, its storage, its rate limit and its counters. */
@NullMarked
package org.longshore.task;

import org.jspecify.annotations.NullMarked;
