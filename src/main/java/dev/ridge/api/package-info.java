/** The records on the wire: between users and the server, the server and agents, and an agent and its workers. */
@NullMarked
package dev.ridge.api;

import org.jspecify.annotations.NullMarked;
