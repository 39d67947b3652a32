/** SkipDuplicates: content that has landed once does not land again. */
@NullMarked
package org.longshore.feature.duplicates;

import org.jspecify.annotations.NullMarked;
