#include "server/pool/voice.h"

#include <stdlib.h>

static int compare_by_key(const void *first, const void *second)
{
    const struct ballot *one = first, *other = second;
    const int order = ORDER((uintptr_t)one->submitter, (uintptr_t)other->submitter);
    return order ? order : ORDER(one->serial, other->serial);
}

static int compare_by_voice(const void *first, const void *second)
{
    const struct ballot *one = first, *other = second;
    int order = ORDER(one->trust, other->trust);
    order = order ? order : ORDER(one->network, other->network);
    return order ? order : compare_by_key(one, other);
}

static bool share_a_voice(const struct ballot *one, const struct ballot *other)
{
    return one->trust == other->trust &&
           (one->trust == TRUST_TRUSTED ? one->submitter == other->submitter
                                        : one->network == other->network);
}

size_t voices_find(struct ballot *ballots, size_t count, struct voice *voices)
{
    /* A key that has used several networks counts in the one that sent its first ballot here. */
    qsort(ballots, count, sizeof *ballots, compare_by_key);
    for (size_t i = 1; i < count; i++)
        if (ballots[i].submitter == ballots[i - 1].submitter)
            ballots[i].network = ballots[i - 1].network;
    qsort(ballots, count, sizeof *ballots, compare_by_voice);
    size_t found = 0;
    for (const struct ballot *ballot = ballots; ballot < ballots + count; ballot++) {
        if (ballot->trust == TRUST_BANNED)
            continue;
        if (!found || !share_a_voice(voices[found - 1].first, ballot))
            voices[found++] = (struct voice){ballot, ballot, ballot->trust == TRUST_TRUSTED};
        voices[found - 1].end++;
    }
    return found;
}
