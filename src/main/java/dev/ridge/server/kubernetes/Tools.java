package dev.ridge.server.kubernetes;

import dev.ridge.server.dispatch.Bookings;
import jakarta.inject.Singleton;

/** What all launches work with. */
@Singleton
record Tools(
        KubernetesConfig config,
        Namespace namespace,
        Manifests manifests,
        OrderFiles orders,
        Launches launches,
        LogBook logs,
        Bookings bookings,
        Surveyor surveyor) {}
