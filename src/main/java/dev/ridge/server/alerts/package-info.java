/** What admins should know about their devices. */
@NullMarked
package dev.ridge.server.alerts;

import org.jspecify.annotations.NullMarked;
