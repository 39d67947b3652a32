/** Hands large batches of paths to a store's engine, and is the worker that the engine's processes run. */
@NullMarked
package org.longshore.job;

import org.jspecify.annotations.NullMarked;
