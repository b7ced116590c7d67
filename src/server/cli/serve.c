#include "server/api/handlers.h"
#include "server/cli/commands.h"
#include "server/http/listener.h"
#include "server/pages/pages.h"
#include "terminal/terminal.h"

#include <signal.h>
#include <sys/resource.h>

enum { SWEEP_NS = 200 * 1000 * 1000 };

static uint32_t number_or(const struct option_value *option, uint32_t usual)
{
    return option->given ? option->number : usual;
}

static bool read_settings(const struct option_value *options, struct http_settings *settings,
                          struct error *error)
{
    settings->routes = service_routes;
    settings->refusal_page = page_refusal;
    settings->connections = number_or(&options[OPTION_CONNECTIONS], 512);
    settings->timeout_s = number_or(&options[OPTION_TIMEOUT], 15);
    settings->reads_per_minute = number_or(&options[OPTION_READ_RATE], 60000);
    settings->writes_per_minute = number_or(&options[OPTION_WRITE_RATE], 1200);
    if (options[OPTION_TRUSTED_PROXY].given &&
        !proxies_parse(options[OPTION_TRUSTED_PROXY].text, &settings->proxies, error)) {
        error_prefix(error, "--trusted-proxy");
        return false;
    }
    return !options[OPTION_TOKENS].given ||
           tokens_read(options[OPTION_TOKENS].text, &settings->tokens, error);
}

/* Each connection takes a descriptor, and the usual soft limit is 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static sigset_t stop_signals(void)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    return stops;
}

static bool serve(struct service *service, struct http_settings *settings, int listener,
                  const char *url, struct error *error)
{
    const sigset_t stops = stop_signals();
    signal(SIGPIPE, SIG_IGN);
    allow_many_files();
    settings->service = service;
    settings->secrets = service->secrets;
    if (!http_start(&service->http, listener, settings, error))
        return false;
    terminal_message("serving a %s repository, whose key is %s",
                     settings->tokens.count ? "private" : "public", service->signer.key);
    puts(url);
    fflush(stdout);
    while (sigtimedwait(&stops, NULL, &(struct timespec){.tv_nsec = SWEEP_NS}) < 0)
        http_sweep(service->http);
    http_drain(service->http);
    return true;
}

static int run(const struct arguments *arguments, struct error *error)
{
    const struct option_value *options = arguments->options;
    struct arena arena = {0};
    struct http_settings *settings = arena_alloc(&arena, 1, sizeof *settings);
    const char *where = options[OPTION_LISTEN].given ? options[OPTION_LISTEN].text : "8470", *url;
    const int listener =
        read_settings(options, settings, error) ? listener_open(where, &url, &arena, error) : -1;
    bool ok = listener >= 0, created = false;
    if (ok) {
        /* Blocked before there are threads, so that this one alone takes them. */
        const sigset_t stops = stop_signals();
        pthread_sigmask(SIG_BLOCK, &stops, NULL);
        struct service service;
        ok = service_init(&service, options[OPTION_DB].text, &created, error);
        service.device_quota = number_or(&options[OPTION_DEVICE_QUOTA], 1000);
        if (created)
            terminal_message("made a new repository");
        ok = ok && serve(&service, settings, listener, url, error);
        service_finish(&service);
    }
    arena_finish(&arena);
    return ok ? 0 : (int)error->code;
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Serve the API and the pages",
    .description = "Serves a repository, which it creates if there is none, and prints its URL. On "
                   "SIGTERM or Ctrl-C, it finishes the requests in progress and exits.",
    .options = {OPTION_LISTEN, OPTION_TOKENS, OPTION_TRUSTED_PROXY, OPTION_CONNECTIONS,
                OPTION_TIMEOUT, OPTION_READ_RATE, OPTION_WRITE_RATE, OPTION_DEVICE_QUOTA},
    .examples = {{"--db repository.db", "A repository on this machine's loopback."},
                 {"--db postgresql:///gputraits --trusted-proxy 127.0.0.1",
                  "One of several, behind a TLS proxy."}},
    .run = run,
};
