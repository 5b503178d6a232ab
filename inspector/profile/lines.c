#include "inspector/profile/lines.h"

#include "inspector/process/environment.h"
#include "inspector/process/process.h"

bool lines_read(char *const *words, void (*receive)(void *context, char *line), void *context,
                pxi_error *error)
{
    // perf would otherwise fetch symbols over the network.
    string_list environment = environment_with((char *[]){"DEBUGINFOD_URLS", NULL});
    process child;
    bool started = process_start(
        &child, &(process_request){words, environment.items, .output = OUTPUT_TO_LOG}, error);
    string_list_release(&environment);
    if (!started)
        return false;
    fcntl(child.output_file, F_SETFL, 0);
    FILE *stream = must_have(fdopen(child.output_file, "r"));
    child.output_file = -1;
    char *line = NULL, last[200] = "";
    for (size_t capacity = 0; getline(&line, &capacity, stream) >= 0;) {
        line[strcspn(line, "\n")] = '\0';
        if (*line)
            snprintf(last, sizeof last, "%s", line);
        receive(context, line);
    }
    free(line);
    fclose(stream);

    process_result result;
    process_wait(&child, 0);
    process_finish(&child, &result, NULL);
    char *ending = process_describe(&result);
    bool succeeded = process_succeeded(&result) ||
                     pxi_fail(error, "%s %s %s: %s", words[0], words[1], ending, last);
    free(ending);
    process_result_release(&result);
    return succeeded;
}
