/* libgputraits: asks what a GPU really does, and measures it where nothing is known yet.
 *
 * A handle comes from the header for your API, such as <gputraits/vulkan.h>. docs/library.md is the
 * manual. The library never prints, exits, handles a signal or uses the network. */
#ifndef GPUTRAITS_GPUTRAITS_H
#define GPUTRAITS_GPUTRAITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(GPUTRAITS_BUILDING_SHARED)
#define GPUTRAITS_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GPUTRAITS_API __attribute__((visibility("default")))
#else
#define GPUTRAITS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One adapter and its cache. Every function accepts a null handle. */
struct gputraits;

/* The kinds of evidence behind an outlook. They are bits, so that a set of them can be accepted. */
enum gputraits_basis {
    GPUTRAITS_BASIS_NONE = 0,
    GPUTRAITS_BASIS_VERSION = 1,   /* this device at another driver version */
    GPUTRAITS_BASIS_CROWD = 2,     /* untrusted submitters */
    GPUTRAITS_BASIS_FAMILY = 4,    /* similar devices */
    GPUTRAITS_BASIS_PUBLISHED = 8, /* a paper, a vendor's statement or shipping code */
    GPUTRAITS_BASIS_ANY = 15
};

/* Zero in any member means its default. Strings are UTF-8, and are copied. */
struct gputraits_options {
    /* A folder for the library's files, which is made if it is missing. Without one that can be
     * written, nothing is probed. On Windows, its name may also be in the program's code page. */
    const char *cache_folder;
    /* The text of an overrides file. A file overrides.json in the cache folder counts too. */
    const char *overrides;
    /* The most milliseconds that one call may take to answer. The default is 30,000. */
    uint32_t budget_ms;
    /* A set of enum gputraits_basis. Where nothing could be measured, a likely outlook on one of
     * these becomes a yes. */
    uint32_t accept;
    /* Answers from overrides, the cache and built-in knowledge alone, and creates no device. */
    bool never_probe;
    /* Leaves out the built-in runs of other machines, so that this one is measured. */
    bool ignore_built_in_runs;
    /* Called on the thread that asks, as each family of probes begins and once at the end, where
     * `fraction` is 1 and `family` is "". It is not called for an answer that needs no probe. Of
     * this library's functions, it may call only gputraits_cancel(). */
    void (*on_progress)(void *context, double fraction, const char *family);
    void *context;
};

/* The first three equal those of a generated table. */
enum gputraits_result_answer {
    GPUTRAITS_ANSWER_UNKNOWN,
    GPUTRAITS_ANSWER_NO,
    GPUTRAITS_ANSWER_YES,
    GPUTRAITS_ANSWER_MEASURED,  /* a figure, in `value` */
    GPUTRAITS_ANSWER_ADVERTISED /* a figure that is only the driver's claim */
};

enum gputraits_result_outlook {
    GPUTRAITS_OUTLOOK_NONE,
    GPUTRAITS_OUTLOOK_UNLIKELY,
    GPUTRAITS_OUTLOOK_LIKELY
};

enum gputraits_source {
    GPUTRAITS_SOURCE_NONE,
    GPUTRAITS_SOURCE_OVERRIDE,
    GPUTRAITS_SOURCE_LOCAL, /* measured on this machine, now or at an earlier launch */
    GPUTRAITS_SOURCE_BUILT_IN
};

/* Owns nothing, so it may be copied, and outlives its handle. */
struct gputraits_result {
    enum gputraits_result_answer answer;
    /* Which way an unknown leans, and on what. A yes that has them is an accepted one. */
    enum gputraits_result_outlook outlook;
    enum gputraits_basis basis;
    enum gputraits_source source;
    double value;  /* of a figure */
    char unit[32]; /* of a figure */
    bool hint;     /* the figure was not measured on this machine with this driver */
    bool probed;   /* this call ran probes */
    /* The answer is unknown because of a mistake in the name, the overrides or the handle. */
    bool invalid;
    char reason[512]; /* one line of UTF-8 for a log; never empty */
};

/* Answers for an advice such as "persistent_threads", or a trait such as "subgroup.width". It
 * returns at once if the answer is known, and otherwise probes and waits, within the budget.
 * Any number of threads may ask at once. */
GPUTRAITS_API struct gputraits_result gputraits_ask(struct gputraits *traits, const char *name);

/* The same for several names, which share one device and one budget. Fills `count` results. */
GPUTRAITS_API void gputraits_ask_many(struct gputraits *traits, const char *const *names,
                                      size_t count, struct gputraits_result *results);

/* Answers yes, no or unknown to whether a figure lies between two bounds, which count as inside.
 * Give HUGE_VAL or its negative for no bound. Every run must meet the test for a yes, and for
 * "subgroup.width" so must every kernel of those runs. It probes as gputraits_ask() does. */
GPUTRAITS_API struct gputraits_result
gputraits_ask_range(struct gputraits *traits, const char *name, double at_least, double at_most);

/* Makes every call that is asking return within 50 ms, and keeps this handle from probing again.
 * It returns at once, and may be called from any thread or from a signal handler. */
GPUTRAITS_API void gputraits_cancel(struct gputraits *traits);

/* Forgets what was measured on this adapter, and turns on again the probes that are off. Gives
 * false if the cache cannot be written, or is in use by a probe. No thread may be asking. */
GPUTRAITS_API bool gputraits_reset(struct gputraits *traits);

/* Waits for the driver to finish what was cancelled, and frees the handle. No thread may be asking.
 * Gives false if work may still be running, as after a hang. Then do not destroy the instance. */
GPUTRAITS_API bool gputraits_close(struct gputraits *traits);

/* "unknown", "no", "yes", "measured" or "advertised". The text is static. */
GPUTRAITS_API const char *gputraits_answer_name(enum gputraits_result_answer answer);

/* The library's version, such as "0.3.0". The text is static. */
GPUTRAITS_API const char *gputraits_library_version(void);

#ifdef __cplusplus
}
#endif

#endif
