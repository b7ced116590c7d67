#include "server/api/service.h"

#include "host/host.h"
#include "terminal/terminal.h"

#include <sodium.h>

#define QUIET_NS UINT64_C(5000000000)

static struct ledger *open_another(const char *address, struct error *error)
{
    struct ledger *ledger = ledger_open(address, NULL, error);
    if (ledger)
        ledger_hurry(ledger);
    return ledger;
}

bool service_init(struct service *service, const char *address, bool *created, struct error *error)
{
    *service = (struct service){.archive = ledger_open(address, created, error)};
    pthread_mutex_init(&service->whole_lock, NULL);
    pthread_mutex_init(&service->archive_lock, NULL);
    shelf_init(&service->shelf);
    uv_sem_init(&service->parsers, host_cores());
    if (!service->archive || !ledger_start_serving(service->archive, error))
        return false;
    service->secrets = *ledger_secrets(service->archive);
    signer_init(&service->signer, service->secrets.signing_seed);
    ledger_hurry(service->archive);
    struct ledger *ledger = open_another(address, error);
    if (!ledger)
        return false;
    service->intake = intake_create(ledger);
    if (!(ledger = open_another(address, error)) ||
        !(service->mirror = mirror_create(ledger, error)))
        return false;
    service->adviser = adviser_create(service->mirror);
    return true;
}

void service_finish(struct service *service)
{
    for (size_t i = 0; i < DOWNLOAD_COUNT; i++)
        download_finish(&service->downloads[i]);
    adviser_destroy(service->adviser);
    mirror_destroy(service->mirror);
    intake_destroy(service->intake);
    ledger_close(service->archive);
    uv_sem_destroy(&service->parsers);
    sodium_memzero(service, sizeof *service);
}

void service_fail(struct exchange *exchange, const struct error *error)
{
    struct service *service = exchange->service;
    const uint64_t now_ns = uv_hrtime();
    if (now_ns >= service->quiet_until_ns) {
        service->quiet_until_ns = now_ns + QUIET_NS;
        terminal_message("%s", error->message);
    }
    exchange_unavailable(exchange);
}

bool service_excerpt(struct exchange *exchange, const struct search *search,
                     struct excerpt *excerpt)
{
    const struct service *service = exchange->service;
    struct error error;
    const bool ok = excerpt_take(excerpt, service->mirror, search, &error);
    if (!ok)
        service_fail(exchange, &error);
    return ok;
}
