#include "base/sorted.h"

#include <string.h>

int compare_numbers(const void *one, const void *other)
{
    const double first = *(const double *)one, second = *(const double *)other;
    return (first > second) - (first < second);
}

size_t sorted_seek(const void *items, size_t count, size_t size, const void *sought,
                   ordering *compare)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (compare((const char *)items + middle * size, sought) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void sorted_insert(void *items, size_t count, size_t size, const void *item, ordering *compare)
{
    const size_t index = sorted_seek(items, count, size, item, compare);
    char *place = (char *)items + index * size;
    memmove(place + size, place, (count - index) * size);
    memcpy(place, item, size);
}
