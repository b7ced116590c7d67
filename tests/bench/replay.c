/* replay PORT CONNECTIONS <REQUESTS: sends HTTP requests, each ended by a zero byte, to a server on
 * loopback. Each connection has a thread that sends the next request on getting a reply. Fails
 * unless every reply is a success, and prints the seconds in all, at the median and at p99. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_REQUESTS = 1 << 20, MOST_CONNECTIONS = 256, BUFFER_BYTES = 1 << 16 };

static char *requests[MOST_REQUESTS];
static double latencies[MOST_REQUESTS];
static size_t request_count;
static _Atomic size_t next_request;

static void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "replay failed: %.1000s\n", what);
        exit(1);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static size_t read_some(int link, char *buffer, size_t room)
{
    const ssize_t length = read(link, buffer, room);
    require(length > 0, "reading a reply");
    return (size_t)length;
}

static void read_reply(int link)
{
    static const char length_header[] = "Content-Length: ", success[] = "HTTP/1.1 2";
    char reply[BUFFER_BYTES];
    size_t length = 0;
    const char *end = NULL;
    for (; !end; end = strstr(reply, "\r\n\r\n")) {
        length += read_some(link, reply + length, sizeof reply - 1 - length);
        reply[length] = '\0';
    }
    const char *declared = strstr(reply, length_header);
    require(declared && strncmp(reply, success, strlen(success)) == 0, reply);
    const size_t whole =
        (size_t)(end + 4 - reply) + strtoul(declared + strlen(length_header), NULL, 10);
    while (length < whole)
        length += read_some(link, reply, sizeof reply);
}

static void *run_connection(void *address)
{
    const int link = socket(AF_INET, SOCK_STREAM, 0);
    require(connect(link, address, sizeof(struct sockaddr_in)) == 0, "connecting");
    for (size_t index; (index = next_request++) < request_count;) {
        const size_t length = strlen(requests[index]);
        const double began = seconds_now();
        require(write(link, requests[index], length) == (ssize_t)length, "sending a request");
        read_reply(link);
        latencies[index] = seconds_now() - began;
    }
    close(link);
    return NULL;
}

static int compare_latencies(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage: replay PORT CONNECTIONS <REQUESTS");
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const size_t connections = strtoul(argv[2], NULL, 10);
    require(connections <= MOST_CONNECTIONS, "too many connections");
    for (size_t size = 0; getdelim(&requests[request_count], &size, '\0', stdin) > 0; size = 0)
        require(++request_count < MOST_REQUESTS, "too many requests");
    pthread_t threads[MOST_CONNECTIONS];
    const double began = seconds_now();
    for (size_t i = 0; i < connections; i++)
        require(pthread_create(&threads[i], NULL, run_connection, &address) == 0, "a thread");
    for (size_t i = 0; i < connections; i++)
        pthread_join(threads[i], NULL);
    const double seconds = seconds_now() - began;
    qsort(latencies, request_count, sizeof *latencies, compare_latencies);
    printf("%.9f %.9f %.9f\n", seconds, latencies[request_count / 2],
           latencies[request_count * 99 / 100]);
    return 0;
}
