#include "files/json_print.h"

#include "base/append.h"

void json_writer_print(struct json_writer *writer, FILE *stream)
{
    APPEND(writer, "\n", 1);
    fwrite(writer->text, 1, writer->length, stream);
    json_writer_finish(writer);
}
