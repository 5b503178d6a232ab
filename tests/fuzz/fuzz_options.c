// Command lines: words between zeros, of which the first names the command. The last is also
// tried as the value of every option. Nothing is run.
#include "capture/protocol.h"
#include "inspector/cli/arguments.h"
#include "inspector/cli/command.h"
#include "inspector/compare/pair.h"
#include "inspector/options/rule.h"
#include "tests/fuzz/support.h"

#include <math.h>

#define MOST_WORDS 32

static void try_value(option_id id, const char *text)
{
    const option *row = &option_table[id];
    option_value value;
    pxi_error error = {""};
    if (!option_parse(id, text, &value, &error)) {
        REQUIRE(*error.message);
        return;
    }
    REQUIRE(isfinite(value.number));
    if (row->type == TYPE_INTEGER || row->type == TYPE_NUMBER)
        REQUIRE(value.number >= row->minimum && (!row->maximum || value.number <= row->maximum));
    if (row->type == TYPE_INTEGER || (row->type == TYPE_AMOUNT && !value.percent))
        REQUIRE(value.number == floor(value.number));
    if (row->type == TYPE_AMOUNT)
        REQUIRE(value.number >= 0 && (!value.percent || value.number <= 100));
    if (row->type == TYPE_RECTANGLE)
        REQUIRE(value.rectangle.x + value.rectangle.width > value.rectangle.x &&
                value.rectangle.y + value.rectangle.height > value.rectangle.y);
}

static void try_frames(const char *text)
{
    static struct capture_frames frames;
    if (capture_frames_parse(text, &frames))
        REQUIRE(frames.count && capture_frames_contain(&frames, frames.last));
}

// The library must take every rule that the command line does.
static void try_rule(settings *given)
{
    static const uint8_t pixel[4];
    settings_unset(given, OPTION_MASK);
    settings_unset(given, OPTION_IGNORE);
    rule held_to;
    comparer with = {0};
    pxi_error error;
    if (rule_resolve(&held_to, given, NULL, &error) && comparer_open(&with, &held_to, &error)) {
        pxi_image *image = pxi_image_wrap(pixel, 1, 1, 0, PXI_FORMAT_RGBA8, NULL);
        with.options.threads = 1;
        pxi_result *result = pxi_compare(image, image, &with.options, &error);
        REQUIRE(result && result->passed);
        pxi_result_free(result);
        pxi_image_close(image);
    }
    comparer_close(&with);
    RELEASE(rule, &held_to);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size), *words[MOST_WORDS + 1] = {0};
    size_t count = 0;
    for (char *word = text; word <= text + size && count < MOST_WORDS; word += strlen(word) + 1)
        words[count++] = word;
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        try_value(id, words[count - 1]);
    try_frames(words[count - 1]);

    pxi_error error = {""};
    const command *chosen = command_find(text, &error);
    if (chosen) {
        invocation call;
        if (invocation_parse(&call, chosen, words + 1, &error))
            try_rule(&call.options);
        else
            REQUIRE(*error.message);
        invocation_release(&call);
    }
    free(text);
    return 0;
}
