#include "system/process.h"
#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static bool is_runnable(const char *thread)
{
    char path[300], status[128] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    status[fread(status, 1, sizeof status - 1, file)] = '\0';
    fclose(file);
    const char *end_of_name = strrchr(status, ')');
    return end_of_name && strncmp(end_of_name, ") R", 3) == 0;
}

bool process_wants_a_core(void)
{
    uv_fs_t request;
    uv_dirent_t entry;
    int runnable = 0; /* The caller is one. */
    const bool listed = uv_fs_scandir(NULL, &request, "/proc/self/task", 0, NULL) >= 0;
    /* libuv leaks the last entry unless the listing is read to its end. */
    while (listed && uv_fs_scandir_next(&request, &entry) == 0)
        runnable += runnable < 2 && is_runnable(entry.name);
    uv_fs_req_cleanup(&request);
    return runnable == 2;
}

static void end_for_want_of_memory(void)
{
    fputs("gputraits: out of memory\n", stderr);
    fflush(stderr);
    abort();
}

#ifdef _WIN32

#include <io.h>

enum { CONSOLE_BUFFER_BYTES = 1 << 16 };

/* Windows shells do not expand *.json, so this asks the C runtime to. */
int _dowildcard = 1;

static UINT console_code_page;

/* The console outlives the process. */
static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

/* Arguments, the environment and paths are UTF-8 through the program's manifest. */
void process_init(void)
{
    alloc_set_ending(end_for_want_of_memory);
    for (int file = 0; file <= 2; file++)
        _setmode(file, _O_BINARY);
    /* A console may garble a character that comes in two writes, and Windows has no line mode. */
    if (_isatty(1))
        setvbuf(stdout, NULL, _IOFBF, CONSOLE_BUFFER_BYTES);
    if (_isatty(2))
        setvbuf(stderr, NULL, _IOFBF, CONSOLE_BUFFER_BYTES);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(on_console_event, TRUE);
    }
    /* Otherwise a machine without Vulkan would load a vulkan-1.dll from the current folder. */
    SetDllDirectoryW(L"");
}

/* Even _Exit() calls each DLL to say that the process is ending. */
void process_exit_at_once(void)
{
    TerminateProcess(GetCurrentProcess(), 0);
    abort();
}

/*
 * Waits on the parent's process and not on the pipe. A pending read would block every other use of
 * the pipe's handle, and a DLL with its own C runtime may inspect standard input as it loads.
 */
void process_await_parent(int lifeline)
{
    (void)lifeline;
    const HANDLE parent = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)uv_os_getppid());
    if (parent)
        WaitForSingleObject(parent, INFINITE);
}

#else

void process_init(void)
{
    alloc_set_ending(end_for_want_of_memory);
    /* Whole lines, so that processes that share a log do not mix their letters. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

void process_exit_at_once(void)
{
    _Exit(0);
}

void process_await_parent(int lifeline)
{
    char byte;
    const uv_buf_t buffer = uv_buf_init(&byte, 1);
    while (uv_fs_read(NULL, &(uv_fs_t){0}, lifeline, &buffer, 1, -1, NULL) == UV_EINTR)
        continue;
}

#endif
