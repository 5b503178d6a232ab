#include "tests/clients/client/client.h"

#include <string.h>

char **command_words;

const char *text_option(const char *key, const char *otherwise)
{
    size_t length = strlen(key);
    for (char **option = command_words + 2; *option; option++)
        if (strncmp(*option, key, length) == 0 && (*option)[length] == '=')
            return *option + length + 1;
    return otherwise;
}

int number_option(const char *key, int otherwise)
{
    const char *text = text_option(key, NULL);
    return text ? (int)strtol(text, NULL, 0) : otherwise;
}

bool option_is(const char *key, const char *value)
{
    return strcmp(text_option(key, ""), value) == 0;
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"pattern", scenario_pattern},     {"windows", scenario_windows},
        {"offscreen", scenario_offscreen}, {"library", scenario_library},
        {"state", scenario_state},         {"names", scenario_names},
        {"debug", scenario_debug},         {"errors", scenario_errors},
        {"reads", scenario_reads},         {"story", scenario_story},
    };
    EXPECT(count > 1);
    command_words = words;
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(words[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    EXPECT(!"a known scenario");
}
