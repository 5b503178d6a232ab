#include "inspector/suite/file/selection.h"

// Whether the pattern's first parts match the case, so that the rest may match its images.
static bool pattern_reaches_into(const char *pattern, const char *case_name)
{
    const char *end = pattern;
    for (const char *part = case_name; end && part; part = strchr(part + 1, '/'))
        end = strchr(end + 1, '/');
    char *start = end ? must_have(strndup(pattern, (size_t)(end - pattern))) : NULL;
    bool reaches = start && name_matches(case_name, start);
    free(start);
    return reaches;
}

// How a name may select a case, in the order in which the readings are tried.
typedef enum reading {
    AS_NAME,
    AS_PATTERN,
    AS_PATTERN_OF_IMAGES,
    READING_COUNT
} reading;

static bool select_by(plan *self, const char *name, reading as, bool *whole)
{
    bool found = false;
    for (size_t index = 0; *name && index < self->cases.count; index++) {
        planned_case *each = &self->cases.items[index];
        const char *own = each->as.name;
        bool all = as == AS_NAME ? name_within(own, name) : name_matches(own, name);
        bool some =
            !all && (as == AS_NAME ? name_within(name, own)
                                   : as == AS_PATTERN_OF_IMAGES && pattern_reaches_into(name, own));
        if (some)
            must_add_path(&each->only, name);
        whole[index] |= all;
        each->selected |= all || some;
        found |= all || some;
    }
    return found;
}

static bool fail_unknown_name(const plan *self, const char *name, pxi_error *error)
{
    near_names near = {.typed = name};
    FOR_EACH (const planned_case, each, self->cases)
        near_names_offer(&near, each->as.name);
    // An orphan's name would match no test either.
    FOR_EACH (const planned_case, each, self->cases) {
        pxi_goldens goldens = plan_goldens(self, each);
        FOR_EACH (const pxi_golden, golden, goldens)
            near_names_offer(&near, golden->name);
    }
    char *question = near_names_finish(&near);
    pxi_fail(error, "no test matches '%s'; %s", name,
             question ? question : "'pixinspect test --list' prints the names");
    free(question);
    return false;
}

// A name means itself if it can, and only otherwise is a pattern.
bool plan_select(plan *self, char *const *names, pxi_error *error)
{
    self->filtered = names && names[0];
    bool *whole = must_allocate(self->cases.count, sizeof *whole), ok = true;
    for (size_t index = 0; index < self->cases.count; index++)
        self->cases.items[index].selected = !self->filtered;
    for (; ok && self->filtered && *names; names++) {
        char *name = name_as_typed(*names);
        reading as = AS_NAME;
        while (as < READING_COUNT && !select_by(self, name, as, whole))
            as++;
        ok = as < READING_COUNT || fail_unknown_name(self, name, error);
        free(name);
    }
    for (size_t index = 0; index < self->cases.count; index++)
        if (whole[index])
            pxi_paths_release(&self->cases.items[index].only);
    free(whole);
    return ok;
}

void plan_select_shard(plan *self, shard part)
{
    size_t dealt = 0;
    FOR_EACH (planned_case, each, self->cases) {
        each->in_another_shard = each->selected && dealt++ % part.count != part.index - 1;
        each->selected &= !each->in_another_shard;
    }
}

bool case_wants(const planned_case *chosen, const char *result_name)
{
    bool wanted = chosen->only.count == 0;
    for (size_t index = 0; !wanted && index < chosen->only.count; index++)
        wanted = name_within(result_name, chosen->only.items[index]) ||
                 name_matches(result_name, chosen->only.items[index]);
    return wanted;
}
