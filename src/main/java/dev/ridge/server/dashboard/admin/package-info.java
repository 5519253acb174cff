/** The admin's pages: users, their tokens and quotas, and the audit log. */
@NullMarked
package dev.ridge.server.dashboard.admin;

import org.jspecify.annotations.NullMarked;
