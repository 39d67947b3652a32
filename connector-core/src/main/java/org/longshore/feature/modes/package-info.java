/** When a source loses a permission, its copy and its earlier versions lose it too. */
@NullMarked
package org.longshore.feature.modes;

import org.jspecify.annotations.NullMarked;
