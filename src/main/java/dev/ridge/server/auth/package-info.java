/** Who is calling, and what they may call. */
@NullMarked
package dev.ridge.server.auth;

import org.jspecify.annotations.NullMarked;
