/* Readers that may not write the database, while its owner does. */
#include "unit.h"

#include "sample_report.h"
#include "store/store.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static struct error error;
static char folder[64];

static void save(struct store *store, const char *id)
{
    struct report report;
    sample_report(&report, 3);
    report.id = id;
    ck_assert_msg(store_add_report(store, &report, NULL, &error), "%s", error.message);
    report_finish(&report);
}

static void save_and_close(const char *id)
{
    struct store *store = store_open("traits.db", STORE_WRITE, &error);
    save(store, id);
    store_close(store);
}

static bool finds(struct store *store, const char *id)
{
    struct report report = {0};
    const bool found = store_load(store, id, &report, &error);
    report_finish(&report);
    return found;
}

static void enter_folder(void)
{
    snprintf(folder, sizeof folder, "/tmp/gputraits-readers-XXXXXX");
    umask(022);
    ck_assert(mkdtemp(folder) && chmod(folder, 0755) == 0 && chdir(folder) == 0);
    save_and_close("first");
    /* The clock of a file is coarse. */
    ck_assert_int_eq(utimes("traits.db", (const struct timeval[2]){{1, 0}, {1, 0}}), 0);
}

static void remove_folder(void)
{
    remove("link.db");
    remove("traits.db");
    remove("traits.db-wal");
    remove("traits.db-shm");
    ck_assert_int_eq(rmdir(folder), 0);
}

static struct store *open_as_guest(const char *path)
{
    enum { NOBODY = 65534 };
    /* Permissions do not bind root, which keeps the right to come back. */
    const bool is_root = getuid() == 0;
    ck_assert(chmod("traits.db", 0444) == 0 && (!is_root || setreuid(NOBODY, 0) == 0));
    struct store *store = store_open(path, STORE_READ, &error);
    ck_assert((!is_root || setreuid(0, 0) == 0) && chmod("traits.db", 0644) == 0);
    ck_assert_msg(store, "%s", error.message);
    return store;
}

START_TEST(a_link_leads_to_the_log_too)
{
    struct store *owner = store_open("traits.db", STORE_WRITE, &error);
    save(owner, "second");
    ck_assert_int_eq(symlink("traits.db", "link.db"), 0);
    struct store *guest = open_as_guest("link.db");
    ck_assert(finds(guest, "second"));
    store_close(guest);
    store_close(owner);
}
END_TEST

START_TEST(a_reader_without_locks_notices_a_change)
{
    struct store *guest = open_as_guest("traits.db");
    ck_assert(finds(guest, "first"));
    save_and_close("second");
    ck_assert(!finds(guest, "first"));
    ck_assert_ptr_nonnull(strstr(error.message, "changed while"));
    store_close(guest);
}
END_TEST

static void execute(const char *sql)
{
    sqlite3 *connection;
    sqlite3_open("traits.db", &connection);
    ck_assert_int_eq(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
}

START_TEST(with_a_rollback_journal_a_reader_takes_locks)
{
    execute("PRAGMA journal_mode = DELETE");
    struct store *guest = open_as_guest("traits.db");
    ck_assert(finds(guest, "first"));
    execute("UPDATE runs SET report_id = 'renamed'");
    ck_assert_msg(finds(guest, "renamed"), "%s", error.message);
    store_close(guest);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, remove_folder);
    tcase_add_test(tests, a_link_leads_to_the_log_too);
    tcase_add_test(tests, a_reader_without_locks_notices_a_change);
    tcase_add_test(tests, with_a_rollback_journal_a_reader_takes_locks);
}
