/** Commands that inspect, convert and download files. */
@NullMarked
package org.cpgscore.cli.commands.files;

import org.jspecify.annotations.NullMarked;
