// The numbers of inferred passes. A frame is written as one word, with two letters for each pass:
// the look of its target in capitals, and the target itself. A '|' begins another run of the label.
#include "tests/unit/support.h"

#include "inspector/profile/numbering.h"

#define GL PROFILE_NAMED_BY_TARGET
#define VULKAN PROFILE_NAMED_BY_PLACE

enum {
    MOST_PASSES = 8,
    NAME_SIZE = 24
};

static const struct {
    enum profile_naming naming;
    const char *frames, *numbers;
} programs[] = {
    // Passes that come and go, wherever measuring begins.
    {VULKAN, "SsMm Mm SsMm Mm", "21 1 21 1"},
    {VULKAN, "Mm SsMm Mm SsMm", "1 21 1 21"},
    {GL, "AsAmAp AmAp AmAp AmAp", "312 12 12 12"},
    {GL, "AmAp AmAp AmAp AsAmAp", "12 12 12 312"},
    {GL, "AsAm Am", "21 1"},
    {VULKAN, "SsMm MmPp SsMm MmPp", "21 13 21 13"},
    {GL, "AsAm AmAp AsAm AmAp", "21 12 21 12"},
    {VULKAN, "MaMa Mb Mc Ma", "12 1 1 1"},
    // Loading frames, and a pass that is left out once.
    {VULKAN, "XxAyAaWw AaWw AaWw AaWw", "3412 12 12 12"},
    {VULKAN, "Ww ZaWw ZaWw ZaWw", "2 12 12 12"},
    {VULKAN,
     "ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw ZaWw Ww "
     "ZaWw",
     "12 12 12 12 12 12 12 12 12 12 12 12 12 12 12 12 2 12"},
    // Targets that swap, rotate or are made anew.
    {GL, "AaAb AbAa AaAb AbAa", "12 12 12 12"},
    {GL, "AsAaAb AbAa AaAb AbAa", "312 12 12 12"},
    {VULKAN, "AaAb AbAc AcAa AaAb", "12 12 12 12"},
    {VULKAN, "AaAb AbAc", "12 12"},
    {GL, "AaAb AaAb AcAb AcAb", "12 12 12 12"},
    {GL, "AsAa AsAb Ac Ad", "21 21 1 1"},
    // GL's visits to a target are one pass, and each run of a Vulkan label counts from 1.
    {GL, "AaBbAcAa", "1121"},
    {VULKAN, "AaBbAcAa", "1234"},
    {VULKAN, "AaBb|Cc AaBb|Cc|Cd", "121 1211"},
};

static void receive_frame(timings *run, uint32_t index, enum profile_naming naming, char *word)
{
    struct {
        struct profile_work head;
        struct profile_span spans[MOST_PASSES];
        char names[MOST_PASSES][NAME_SIZE], looks[MOST_PASSES][2];
    } body = {.head = {index, .span_count = MOST_PASSES}};
    for (uint32_t i = 0, first = 0; *word; i++, word += 2) {
        if (*word == '|')
            first = i, word++;
        body.looks[i][0] = word[0];
        snprintf(body.names[i], NAME_SIZE, naming == GL ? "target" : PROFILE_RENDER_PASS "%u",
                 i - first + 1);
        body.spans[i] = (struct profile_span){i * NAME_SIZE, .naming = (uint8_t)naming,
                                              .target = (uint64_t)word[1], .siblings = first,
                                              .look = (uint32_t)sizeof body.names + 2 * i};
    }
    struct profile_frame frame = {.index = index};
    record records[] = {{PROFILE_RECORD_FRAME, &frame, .body_size = sizeof frame},
                        {PROFILE_RECORD_WORK, &body, .body_size = sizeof body}};
    for (size_t i = 0; i < PXI_COUNT(records); i++)
        ck_assert(timings_receive(run, &records[i], NULL, NULL));
}

static timings settled(enum profile_naming naming, const char *frames, const timings *first)
{
    timings run = {0};
    char *words = must_copy(frames), *rest = words;
    for (uint32_t index = 0; rest; index++)
        receive_frame(&run, index, naming, strsep(&rest, " "));
    free(words);
    timings_finish(&run);
    numbering_settle(&run, first);
    return run;
}

static void check_and_release(timings *run, const char *expected)
{
    char numbers[128], *end = numbers;
    FOR_EACH (const work, from, run->works) {
        FOR_EACH (const struct profile_span, span, from->spans) {
            const char *path = span_path(from, span);
            if (span->naming != PROFILE_NAMED_BY_LABEL)
                *end++ = *(strcmp(path, "target") == 0 ? "1" : path + strlen(path) - 1);
        }
        *end++ = ' ';
    }
    end[-1] = '\0';
    ck_assert_str_eq(numbers, expected);
    timings_release(run);
}

START_TEST(a_pass_has_one_number_in_all_frames)
{
    timings run = settled(programs[_i].naming, programs[_i].frames, NULL);
    check_and_release(&run, programs[_i].numbers);
}
END_TEST

START_TEST(a_shorter_run_takes_the_first_ones_numbers_if_it_has_its_passes)
{
    timings first = settled(VULKAN, "SsMm SsMm Mm Mm SsMm SsMm", NULL);
    timings same = settled(VULKAN, "StMn StMn", &first);
    timings other = settled(VULKAN, "MnPp MnPp", &first);
    check_and_release(&first, "21 21 1 1 21 21");
    check_and_release(&same, "21 21");
    check_and_release(&other, "12 12");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pass_has_one_number_in_all_frames, 0, PXI_COUNT(programs));
    tcase_add_test(tests, a_shorter_run_takes_the_first_ones_numbers_if_it_has_its_passes);
}
