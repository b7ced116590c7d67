/* Identities on standard input: seven fields each, every one ended by a zero byte. The programs
 * write a line for each, with a letter for each advice: y, n, u, or for an unknown with an
 * outlook, + or -. With $TRAITS, they answer for some traits and figures instead. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

/* Each figure is tested against these, and then its value follows an equals sign. */
static const double bounds[][2] = {{32, 32}, {16, 1e300}, {-1e300, 32}};

enum { BOUNDS_COUNT = sizeof bounds / sizeof *bounds };

enum { API, NAME, DRIVER, DRIVER_INFO, OS, VENDOR, DEVICE, FIELD_COUNT };

/* `fields` start as null, and last until the next call. Gives 0 at the end of the input. */
static inline int read_case(char **fields)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        size_t size = 0;
        free(fields[i]);
        fields[i] = NULL;
        if (getdelim(&fields[i], &size, '\0', stdin) < 0) {
            for (int j = 0; j < FIELD_COUNT; j++)
                free(fields[j]);
            return 0;
        }
    }
    return 1;
}
