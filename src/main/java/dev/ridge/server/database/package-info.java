/** PostgreSQL: Ridge's own or an external one, and the lock that lets one server at a time use it. */
@NullMarked
package dev.ridge.server.database;

import org.jspecify.annotations.NullMarked;
