/* The files that tell the Vulkan loader of drivers and layers, found as it finds them. */
#pragma once

#include "report/report.h"

/* Leaves out the drivers that Windows lists in its registry. */
struct name_list driver_manifests(struct arena *arena);

/*
 * Implicit layers are those that load without being asked for. The list leaves out any that a
 * Windows driver lists under its own key in the registry.
 */
struct name_list implicit_layer_manifests(struct arena *arena);
