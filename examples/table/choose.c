/* Chooses a scan from what Vulkan says of an adapter.
 *
 *   gputraits table -o gputraits_table.h
 *   cc choose.c -o choose && ./choose 'NVIDIA H100 80GB HBM3' 0x10de 0x2330 NVIDIA 580.178.04 */
#include "gputraits_table.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: choose DEVICE_NAME VENDOR_ID DEVICE_ID DRIVER_NAME DRIVER_INFO\n", stderr);
        return 2;
    }
    const struct gputraits_adapter adapter = {
        .api = "vulkan",
        .name = argv[1],
        .vendor = (uint32_t)strtoul(argv[2], NULL, 0),
        .device = (uint32_t)strtoul(argv[3], NULL, 0),
        .driver = argv[4],
        .driver_info = argv[5],
        .os = "linux",
    };
    const int may_wait = gputraits_lookup(&adapter, GPUTRAITS_LOOKBACK_BY_TICKET) == GPUTRAITS_YES;
    puts(may_wait ? "single-pass scan" : "reduce, then scan");
    return 0;
}
