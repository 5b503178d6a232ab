#include "inspector/process/output_log.h"

enum {
    TEXT_TAIL_SIZE = 4096
};

bool output_log_open(output_log *log, const char *path, pxi_error *error)
{
    *log = (output_log){.path = path, .tail = must_allocate(OUTPUT_TAIL_SIZE, 1)};
    if (!path)
        return true;
    if (!pxi_make_parent_directories(path, error))
        return false;
    log->file = fopen(path, "we");
    return log->file || pxi_fail_errno(error, "cannot write %s", path);
}

void output_log_add(output_log *log, const char *bytes, size_t size)
{
    if (log->file && log->total < OUTPUT_HEAD_SIZE)
        fwrite(bytes, 1, PXI_MIN(size, OUTPUT_HEAD_SIZE - log->total), log->file);
    while (size > 0) {
        size_t at = log->total % OUTPUT_TAIL_SIZE, part = PXI_MIN(size, OUTPUT_TAIL_SIZE - at);
        memcpy(log->tail + at, bytes, part);
        log->total += part;
        bytes += part;
        size -= part;
    }
}

char *output_log_tail(const output_log *log)
{
    char *text = must_allocate(TEXT_TAIL_SIZE + 1, 1), *end = text;
    for (uint64_t i = log->total - PXI_MIN(log->total, TEXT_TAIL_SIZE); i < log->total; i++)
        if (log->tail[i % OUTPUT_TAIL_SIZE])
            *end++ = log->tail[i % OUTPUT_TAIL_SIZE];
    return text;
}

bool output_log_close(output_log *log, pxi_error *error)
{
    bool written = true;
    if (log->file) {
        uint64_t from = OUTPUT_HEAD_SIZE;
        if (log->total > OUTPUT_HEAD_SIZE + OUTPUT_TAIL_SIZE) {
            from = log->total - OUTPUT_TAIL_SIZE;
            fprintf(log->file, "\n[%" PRIu64 " bytes left out]\n", from - OUTPUT_HEAD_SIZE);
        }
        for (; from < log->total; from++)
            fputc(log->tail[from % OUTPUT_TAIL_SIZE], log->file);
        written = !ferror(log->file);
        written = (fclose(log->file) == 0 && written) ||
                  pxi_fail_errno(error, "cannot write %s", log->path);
    }
    free(log->tail);
    *log = (output_log){0};
    return written;
}
