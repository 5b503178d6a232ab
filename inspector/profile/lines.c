#include "inspector/profile/lines.h"

#include "inspector/process/environment.h"
#include "inspector/process/process.h"

#include <sys/mman.h>

bool lines_read_stream(FILE *stream, const char *tool, line_reader receive, void *context,
                       pxi_error *error)
{
    char *line = NULL, start[120];
    bool understood = true;
    for (size_t capacity = 0; understood && getline(&line, &capacity, stream) >= 0;) {
        line[strcspn(line, "\n")] = '\0';
        snprintf(start, sizeof start, "%s", line);
        understood = receive(context, line);
    }
    free(line);
    if (!understood)
        return pxi_fail(error, "this version of %s prints a line that pixinspect does not know: %s",
                        tool, start);
    return feof(stream) || pxi_fail_errno(error, "cannot read what %s printed", tool);
}

bool lines_read(char *const *words, line_reader receive, void *context, pxi_error *error)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0)
        return pxi_fail_errno(error, "cannot make a file for what %s prints", words[0]);
    FILE *stream = must_have(fdopen(output, "r"));
    // perf would otherwise fetch symbols over the network.
    string_list environment = environment_with((char *[]){"DEBUGINFOD_URLS", NULL});
    process_request request = {words, environment.items, .standard_output = output};
    process_result result;
    bool read = process_run(&request, &result, error) && process_check(words, &result, error) &&
                fseek(stream, 0, SEEK_SET) == 0 &&
                lines_read_stream(stream, words[0], receive, context, error);
    process_result_release(&result);
    string_list_release(&environment);
    fclose(stream);
    return read;
}
