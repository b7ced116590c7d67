/* Which Vulkan layers may stand between a probe and the driver. */
#pragma once

/*
 * Keeps this process from loading implicit layers, except harmless ones and those that the user
 * asked the loader for. Call it before the loader is opened.
 */
void layers_turn_off_overlays(void);
