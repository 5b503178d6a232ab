#include "inspector/results/animations.h"

#include <ctype.h>

enum {
    MOST_DIGITS = 9,
    NEAR_FRAMES = 15,
    // For each animation. Bad frames that are scattered would otherwise keep nearly all the others.
    MOST_KEPT_FRAMES = 120,
};

#define DIGITS "0123456789"
#define FRAME_KEY "/frame="

// Where the frame's number would start: that of a matrix key "frame", else the last in the name's
// last part. NULL if there is none.
static const char *find_number(const char *name)
{
    const char *key = strstr(name, FRAME_KEY), *last = NULL;
    if (key && isdigit((unsigned char)key[strlen(FRAME_KEY)]))
        return key + strlen(FRAME_KEY);
    for (const char *at = basename(name); (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS))
        last = at;
    return last;
}

// Numbers also tell icons, code points and test cases apart, so the name must say that this one
// counts frames: "frame-7", "myFrame7", "frames/7" or "ball-f7", but not "iframe7" or "1f600".
static bool is_called_frame(const char *name, const char *number)
{
    if (number - name > 2 && number[-1] == 'f' && strchr("-_", number[-2]))
        return true;
    const char *end = number - (number > name && strchr("-_.=/ ", number[-1])), *word = end;
    while (word > name && isalpha((unsigned char)word[-1]) &&
           !(isupper((unsigned char)*word) && islower((unsigned char)word[-1])))
        word--;
    size_t length = (size_t)(end - word);
    return length >= strlen("frame") && strncasecmp(word, "frames", length) == 0;
}

static animation_frame *frame_in_name(const char *name)
{
    const char *number = find_number(name);
    size_t digits = number ? strspn(number, DIGITS) : 0;
    if (digits == 0 || digits > MOST_DIGITS || !is_called_frame(name, number))
        return NULL;
    return DUPLICATE(
        &(animation_frame){must_format("%.*s#%s", (int)(number - name), name, number + digits),
                           strtoull(number, NULL, 10)});
}

static int by_animation_and_number(const void *first, const void *second)
{
    const animation_frame *a = (*(test_result *const *)first)->frame,
                          *b = (*(test_result *const *)second)->frame;
    int order = strcmp(a->animation, b->animation);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static result_pointers frames_in_order(const result_pointers *results)
{
    result_pointers frames = {0};
    FOR_EACH (test_result *const, result, *results)
        if ((*result)->frame)
            LIST_ADD(frames, *result);
    if (frames.items)
        qsort(frames.items, frames.count, sizeof(test_result *), by_animation_and_number);
    return frames;
}

// The frames from `start` on that have the same animation.
static result_pointers animation_at(const result_pointers *frames, size_t start)
{
    size_t end = start + 1;
    while (end < frames->count && strcmp(frames->items[end]->frame->animation,
                                         frames->items[start]->frame->animation) == 0)
        end++;
    return (result_pointers){frames->items + start, end - start};
}

static void set_frame(test_result *result, animation_frame *frame)
{
    if (result->frame)
        free(result->frame->animation);
    free(result->frame);
    result->frame = frame;
}

void animations_mark(const result_pointers *results)
{
    // A result that stands for a whole case is no image.
    FOR_EACH (test_result *const, each, *results)
        set_frame(*each, text_equals((*each)->name, (*each)->case_name)
                             ? NULL
                             : frame_in_name((*each)->name));
    result_pointers frames = frames_in_order(results);
    for (size_t start = 0; start < frames.count;) {
        result_pointers numbered = animation_at(&frames, start);
        start += numbered.count;
        if (numbered.count == 1)
            set_frame(numbered.items[0], NULL);
    }
    free(frames.items);
}

void animations_mark_run(run_results *run)
{
    result_pointers all = run_with_earlier(run);
    animations_mark(&all);
    free(all.items);
}

static bool is_near_failure(result_pointers frames, size_t index)
{
    size_t end = PXI_MIN(index + NEAR_FRAMES + 1, frames.count);
    for (size_t other = index - PXI_MIN(index, NEAR_FRAMES); other < end; other++)
        if (result_needs_review(frames.items[other]))
            return true;
    return false;
}

result_pointers animations_near_failures(const result_pointers *results)
{
    result_pointers frames = frames_in_order(results), near = {0};
    for (size_t start = 0; start < frames.count;) {
        result_pointers animation = animation_at(&frames, start);
        start += animation.count;
        size_t most = near.count + MOST_KEPT_FRAMES;
        for (size_t index = 0; index < animation.count && near.count < most; index++) {
            test_result *frame = animation.items[index];
            if (result_matches(frame) && is_near_failure(animation, index))
                LIST_ADD(near, frame);
        }
    }
    free(frames.items);
    return near;
}
