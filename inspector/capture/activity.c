#include "inspector/capture/activity.h"

#include "inspector/support/support.h"

void activity_add(program_activity *self, enum capture_activity kind, const char *name)
{
    self->counts[kind] += self->counts[kind] < CAPTURE_MOST_COUNTED;
    if (kind == CAPTURE_ACTIVITY_GROUP && text_is_utf8(name) && strlen(name) < sizeof self->group)
        snprintf(self->group, sizeof self->group, "%s", name);
}

bool activity_drew_elsewhere(const program_activity *self)
{
    return self->counts[CAPTURE_ACTIVITY_DREW_OFF_SCREEN] &&
           !self->counts[CAPTURE_ACTIVITY_DREW_IN_FRAME];
}

char *activity_describe(const program_activity *self)
{
    static const char *const names[][2] = {
        [CAPTURE_ACTIVITY_SWAP] = {"swap", "swaps"},
        [CAPTURE_ACTIVITY_READ] = {"read of pixels", "reads of pixels"},
        [CAPTURE_ACTIVITY_COPY] = {"copy of an image to the host", "copies of images to the host"},
        [CAPTURE_ACTIVITY_OTHER_READ] = {"read that gives no picture",
                                         "reads that give no picture"},
        [CAPTURE_ACTIVITY_FINISH] = {"glFinish", "glFinish calls"},
        [CAPTURE_ACTIVITY_FLUSH] = {"glFlush", "glFlush calls"},
        [CAPTURE_ACTIVITY_GROUP] = {"debug group", "debug groups"},
        [CAPTURE_ACTIVITY_SUBMISSION] = {"Vulkan submission", "Vulkan submissions"},
        [CAPTURE_ACTIVITY_FRAME_END] = {"Vulkan frame boundary", "Vulkan frame boundaries"},
        [CAPTURE_ACTIVITY_MARK] = {"mark", "marks"},
    };
    size_t left = 0;
    for (size_t kind = 0; kind < PXI_COUNT(names); kind++)
        left += self->counts[kind] > 0;
    char *text = must_copy(left ? "" : "no swap, read, glFinish, glFlush or Vulkan submission");
    for (size_t kind = 0; kind < PXI_COUNT(names); kind++) {
        uint32_t count = self->counts[kind];
        if (count == 0)
            continue;
        left--;
        text_append(&text, "%u%s %s%s", count, count == CAPTURE_MOST_COUNTED ? " or more" : "",
                    names[kind][count > 1],
                    left > 1 ? ", "
                    : left   ? " and "
                             : "");
    }
    return text;
}

char *activity_fitting_boundary(const program_activity *self, const char *tried)
{
    // The earlier ones say more surely that a picture is complete.
    static const struct {
        enum capture_activity kind;
        const char *boundary;
    } choices[] = {
        {CAPTURE_ACTIVITY_MARK, "mark"},     {CAPTURE_ACTIVITY_SWAP, "swap"},
        {CAPTURE_ACTIVITY_READ, "read"},     {CAPTURE_ACTIVITY_COPY, "read"},
        {CAPTURE_ACTIVITY_FINISH, "finish"}, {CAPTURE_ACTIVITY_GROUP, CAPTURE_GROUP_PREFIX},
        {CAPTURE_ACTIVITY_FLUSH, "flush"},
    };
    for (size_t i = 0; i < PXI_COUNT(choices); i++) {
        enum capture_activity kind = choices[i].kind;
        bool is_group = kind == CAPTURE_ACTIVITY_GROUP;
        if (!self->counts[kind] || (is_group && !*self->group) ||
            (kind == CAPTURE_ACTIVITY_SWAP && activity_drew_elsewhere(self)))
            continue;
        char *boundary = must_format("%s%s", choices[i].boundary, is_group ? self->group : "");
        if (strcmp(boundary, tried) != 0)
            return boundary;
        free(boundary);
    }
    return NULL;
}
