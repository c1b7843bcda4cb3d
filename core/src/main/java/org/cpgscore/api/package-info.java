/**
 * The public Java API; start at {@link org.cpgscore.api.CpgScore}. The other packages may change in
 * any release, except for the types that appear in the signatures of this one.
 */
@NullMarked
package org.cpgscore.api;

import org.jspecify.annotations.NullMarked;
