#include "terminal/relay.h"

#include "terminal/terminal.h"

static void end_line(struct relay *relay)
{
    relay->line[relay->length] = '\0';
    terminal_line(stderr, relay->line, relay->length);
    relay->length = 0;
}

void relay_read(struct relay *relay, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n' || relay->length + 1 == sizeof relay->line)
            end_line(relay);
        if (bytes[i] == '\t')
            relay->line[relay->length++] = ' ';
        else if (bytes[i] != '\n' && bytes[i] != '\r')
            relay->line[relay->length++] = bytes[i];
    }
}
