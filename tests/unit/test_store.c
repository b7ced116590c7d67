#include "unit.h"

#include "base/random.h"
#include "sample_report.h"
#include "sql/remote.h"
#include "store/database.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64], path[96];
static struct error error;

static void make_folder(void)
{
    snprintf(folder, sizeof folder, "/tmp/gputraits-store-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a %%41?#.db", folder);
}

static const char *beside(const char *ending)
{
    static char name[128];
    snprintf(name, sizeof name, "%s%s", path, ending);
    return name;
}

static void remove_folder(void)
{
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};

    chmod(folder, 0700);
    for (size_t i = 0; i < ARRAY_LENGTH(endings); i++)
        remove(beside(endings[i]));
    ck_assert_int_eq(rmdir(folder), 0);
}

/* Saves a run as a probe does, writing a byte to `receipts`, if it is open, for each result. */
static bool stream_run(const char *id, size_t trait_count, int receipts)
{
    struct report report;
    sample_report(&report, 0);
    report.id = id;
    report.adapter_count = 0;
    struct store *store = store_open(path, STORE_WRITE, &error);
    bool ok = store && store_add_report(store, &report, NULL, &error);
    report.adapter_count = 1;
    ok = ok && store_add_adapter(store, &report, 0, &error);
    for (size_t i = 0; ok && i < trait_count; i++) {
        const struct trait trait = sample_trait(&report, i);
        report_add_trait(&report, 0, &trait);
        ok = store_add_trait(store, &report, 0, &trait, &error) &&
             (receipts < 0 || write(receipts, "", 1) == 1);
    }
    ok = ok && store_mark_complete(store, &report, &error);
    store_close(store);
    report_finish(&report);
    return ok;
}

static bool load(const char *id, struct report *report)
{
    *report = (struct report){0};
    struct store *store = store_open(path, STORE_READ, &error);
    const bool ok = store && store_load(store, id, report, &error);
    store_close(store);
    return ok;
}

static size_t saved_traits(const char *id)
{
    struct report report;
    const size_t count = load(id, &report) && report.adapters ? report.adapters->trait_count : 0;
    report_finish(&report);
    return count;
}

static int query_integer(const char *sql)
{
    sqlite3 *connection;
    sqlite3_stmt *row;
    sqlite3_open(path, &connection);
    ck_assert_int_eq(sqlite3_prepare_v2(connection, sql, -1, &row, NULL), SQLITE_OK);
    const int value = sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int(row, 0) : -1;
    sqlite3_finalize(row);
    sqlite3_close(connection);
    return value;
}

static void assert_failure(enum error_code code, const char *words)
{
    ck_assert_msg(error.code == code && strstr(error.message, words), "%s", error.message);
}

START_TEST(streamed_and_whole_reports_load_the_same)
{
    struct report report, loaded;
    sample_report(&report, 20);
    report.complete = true;
    ck_assert(stream_run("streamed", 20, -1));
    struct store *store = store_open(path, STORE_WRITE, &error);
    ck_assert(store_add_report(store, &report, "farm.json", &error));
    ck_assert(store_add_report(store, &report, "again.json", &error));
    store_close(store);
    const char *ids[] = {report.id, "streamed"};
    for (size_t i = 0; i < ARRAY_LENGTH(ids); i++) {
        ck_assert(load(ids[i], &loaded));
        report.id = ids[i];
        loaded.started_at = report.started_at;
        ck_assert_str_eq(sample_json(&loaded), sample_json(&report));
        report_finish(&loaded);
    }
    ck_assert_int_eq(query_integer("SELECT count(*) FROM adapters"), 2);
    ck_assert_int_eq(query_integer("SELECT count(*) FROM outcomes"), 1);
    ck_assert_int_eq(query_integer("SELECT count(*) FROM runs WHERE origin = 'farm.json'"), 1);
    ck_assert_int_eq(query_integer("SELECT journal_mode != 'wal' FROM pragma_journal_mode"),
                     file_is_remote(path));
    report_finish(&report);
}
END_TEST

START_TEST(a_run_is_found_by_the_start_of_its_id)
{
    ck_assert(stream_run("ab", 1, -1) && stream_run("abc1", 2, -1) && stream_run("abc2x", 3, -1));
    ck_assert_uint_eq(saved_traits("ab"), 1);
    ck_assert_uint_eq(saved_traits("abc2"), 3);
    ck_assert_uint_eq(saved_traits(NULL), 3);
    ck_assert_uint_eq(saved_traits("abc"), 0);
    assert_failure(ERROR_INPUT, "more than one");
    ck_assert_uint_eq(saved_traits("b"), 0);
    assert_failure(ERROR_INPUT, "no saved run");
}
END_TEST

START_TEST(sixteen_writers_create_one_database)
{
    enum { WRITERS = 16, TRAITS = 20 };
    int gate[2], status;
    char id[2] = {0}, byte;
    ck_assert_int_eq(pipe(gate), 0);
    for (id[0] = 'a'; id[0] < 'a' + WRITERS; id[0]++)
        if (fork() == 0) {
            close(gate[1]);
            const bool ok = read(gate[0], &byte, 1) == 0 && stream_run(id, TRAITS, -1) &&
                            saved_traits(id) == TRAITS;
            if (!ok)
                fprintf(stderr, "%s\n", error.message);
            _exit(!ok);
        }
    close(gate[1]);
    while (wait(&status) > 0)
        ck_assert_int_eq(status, 0);
    ck_assert_int_eq(query_integer("SELECT count(*) FROM results"), (intmax_t)WRITERS * TRAITS);
}
END_TEST

START_TEST(a_killed_writer_keeps_every_finished_result)
{
    struct random random = {test_seed()};
    for (unsigned round = 0; round < 50; round++) {
        char id[16], byte;
        int receipts[2];
        snprintf(id, sizeof id, "%02u", round);
        ck_assert_int_eq(pipe(receipts), 0);
        const pid_t writer = fork();
        ck_assert_int_ge(writer, 0);
        if (writer == 0)
            _exit(!stream_run(id, 1000, receipts[1]));
        close(receipts[1]);
        /* Half die while opening or creating, and half among results. */
        size_t finished = round % 2 ? (size_t)read(receipts[0], &byte, 1) : 0;
        usleep(random_below(&random, 8000));
        kill(writer, SIGKILL);
        waitpid(writer, NULL, 0);
        while (read(receipts[0], &byte, 1) == 1)
            finished++;
        close(receipts[0]);
        ck_assert_uint_ge(finished, round % 2);
        error.code = ERROR_NONE;
        ck_assert_uint_ge(saved_traits(id), finished);
        ck_assert_msg(error.code != ERROR_STORAGE || (round == 0 && access(path, F_OK) != 0), "%s",
                      error.message);
    }
    ck_assert_int_eq(query_integer("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}
END_TEST

/* Holds the write lock until `lifeline` closes, or else while it writes for `busy_ms`. */
static void hold_lock(int receipts, int lifeline, unsigned busy_ms)
{
    enum { PAUSE_MS = 20 };
    sqlite3 *connection;
    char byte;
    sqlite3_open(path, &connection);
    sqlite3_exec(connection, "BEGIN IMMEDIATE; CREATE TABLE filler (bytes)", NULL, NULL, NULL);
    bool ok = write(receipts, "", 1) == 1;
    for (unsigned i = 0; i < busy_ms / PAUSE_MS; i++, usleep(PAUSE_MS * 1000)) {
        sqlite3_exec(connection, "INSERT INTO filler VALUES (zeroblob(9000))", NULL, NULL, NULL);
        sqlite3_db_cacheflush(connection);
    }
    _exit(!ok || (!busy_ms && read(lifeline, &byte, 1) != 0));
}

START_TEST(a_writer_waits_for_as_long_as_another_writes)
{
    const bool writing = _i;
    ck_assert(stream_run("before", 1, -1));
    int receipts[2], lifeline[2];
    char byte;
    ck_assert(pipe(receipts) == 0 && pipe(lifeline) == 0);
    if (fork() == 0) {
        close(lifeline[1]);
        hold_lock(receipts[1], lifeline[0], writing ? 2000 : 0);
    }
    ck_assert_int_eq(read(receipts[0], &byte, 1), 1);
    struct report report;
    sample_report(&report, 1);
    struct store *store = store_open(path, STORE_READ, &error);
    ck_assert_ptr_nonnull(store);
    database_wait_for_locks(store, writing ? 1500 : 20);
    ck_assert_int_eq(store_add_report(store, &report, NULL, &error), writing);
    if (!writing)
        assert_failure(ERROR_STORAGE, "locked");
    close(lifeline[1]);
    wait(NULL);
    store_close(store);
    report_finish(&report);
}
END_TEST

START_TEST(a_full_disk_is_named_and_loses_nothing)
{
    ck_assert(stream_run("before", 5, -1));
    struct rlimit limit, small;
    getrlimit(RLIMIT_FSIZE, &limit);
    small = (struct rlimit){200000, limit.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const bool ok = stream_run("full", 1000, -1);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert(!ok);
    assert_failure(ERROR_STORAGE, "disk is full");
    ck_assert_uint_gt(saved_traits("full"), 0);
    small.rlim_cur = 0;
    setrlimit(RLIMIT_FSIZE, &small);
    const size_t readable = saved_traits("before");
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_uint_eq(readable, 5);
}
END_TEST

START_TEST(a_read_only_database_can_be_read)
{
    enum { NOBODY = 65534 };
    static const mode_t modes[][2] = {{0555, 0444}, {0555, 0666}, {0777, 0444}};
    ck_assert(stream_run("run", 5, -1));
    chmod(folder, modes[_i][0]);
    chmod(path, modes[_i][1]);
    if (fork() == 0) {
        /* Permissions do not bind root. */
        const bool ok = (getuid() != 0 || setuid(NOBODY) == 0) && saved_traits("run") == 5 &&
                        !stream_run("another", 1, -1) && strstr(error.message, "read-only");
        if (!ok)
            fprintf(stderr, "%s\n", error.message);
        _exit(!ok);
    }
    int status;
    wait(&status);
    ck_assert_int_eq(status, 0);
    ck_assert_msg(access(beside("-shm"), F_OK) != 0,
                  "a file that would lock the owner out is left");
}
END_TEST

START_TEST(a_file_system_not_known_as_local_gets_no_wal)
{
    ck_assert(file_is_remote("/proc"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_test(tests, streamed_and_whole_reports_load_the_same);
    tcase_add_test(tests, a_run_is_found_by_the_start_of_its_id);
    tcase_add_loop_test(tests, sixteen_writers_create_one_database, 0, 3);
    tcase_add_test(tests, a_killed_writer_keeps_every_finished_result);
    tcase_add_loop_test(tests, a_writer_waits_for_as_long_as_another_writes, 0, 2);
    tcase_add_test(tests, a_full_disk_is_named_and_loses_nothing);
    tcase_add_loop_test(tests, a_read_only_database_can_be_read, 0, 3);
    tcase_add_test(tests, a_file_system_not_known_as_local_gets_no_wal);
}
