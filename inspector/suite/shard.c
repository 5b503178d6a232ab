#include "inspector/suite/runner.h"

#include "inspector/suite/files.h"
#include "inspector/suite/names.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DIGITS "0123456789"

static bool parse_shard(const char *text, shard *part)
{
    size_t first = strspn(text, DIGITS);
    size_t second = text[first] == '/' ? strspn(text + first + 1, DIGITS) : 0;
    if (!first || first > 6 || !second || second > 6 || text[first + 1 + second])
        return false;
    *part =
        (shard){(unsigned)strtoul(text, NULL, 10), (unsigned)strtoul(text + first + 1, NULL, 10)};
    return part->index >= 1 && part->index <= part->count && part->count <= MOST_SHARDS;
}

bool suite_check_shard(const char *value, pxi_error *error)
{
    shard part;
    return parse_shard(value, &part) ||
           pxi_fail(error, "expected I/N with I from 1 to N, such as 2/4, not '%s'", value);
}

shard shard_of(const settings *given)
{
    shard part = {1, 1};
    if (settings_has(given, OPTION_SHARD))
        parse_shard(settings_text(given, OPTION_SHARD), &part);
    return part;
}

void shard_select(plan *self, shard part)
{
    size_t dealt = 0;
    for (planned_case *each = self->cases; each < self->cases + self->count; each++) {
        each->in_another_shard = each->selected && dealt++ % part.count != part.index - 1;
        each->selected &= !each->in_another_shard;
    }
}

static void add_text(struct sha256_ctx *state, const char *text)
{
    sha256_update(state, strlen(text) + 1, (const uint8_t *)text);
}

// The parsed file, so that comments and line endings do not count.
static void add_node(struct sha256_ctx *state, const node *value)
{
    add_text(state, value ? value->text : "");
    for (size_t index = 0; value && index < value->count; index++) {
        if (value->keys)
            add_text(state, value->keys[index]->text);
        add_node(state, value->values[index]);
    }
    add_text(state, "\n");
}

// Names and sizes, which are the same in every checkout and cost no reading. `here` adds what
// changes on this machine when a file is written.
static void add_goldens(struct sha256_ctx *state, const plan *self, pxi_goldens goldens, bool here)
{
    for (const pxi_golden *each = goldens.items; each < goldens.items + goldens.count; each++) {
        char *path = path_join(self->store.folder, each->file), size[24];
        struct stat status;
        if (stat(path, &status) != 0)
            status = (struct stat){0};
        free(path);
        snprintf(size, sizeof size, "%lld", (long long)status.st_size);
        add_text(state, each->file);
        add_text(state, size);
        if (here)
            sha256_update(state, sizeof status.st_mtim, (const uint8_t *)&status.st_mtim);
    }
}

digest plan_stamp_goldens(const plan *self, const planned_case *chosen)
{
    struct sha256_ctx state;
    sha256_init(&state);
    add_goldens(&state, self, plan_goldens(self, chosen), true);
    return digest_finish(&state);
}

static bool decides_verdicts(option_id id)
{
    return option_in_groups(id, "verdict") ||
           words_contain("memcheck repeat no-api-checks fail-on allow-message require-renderer",
                         option_table[id].name);
}

digest plan_stamp_suite(const plan *self)
{
    struct sha256_ctx state;
    sha256_init(&state);
    add_node(&state, self->source.defaults);
    for (size_t index = 0; index < self->source.test_count; index++)
        add_node(&state, self->source.tests[index].keys);
    return digest_finish(&state);
}

json_t *plan_fingerprint(const plan *self)
{
    struct sha256_ctx state;
    sha256_init(&state);
    add_text(&state, plan_stamp_suite(self).text);
    for (const planned_case *each = self->cases; each < self->cases + self->count; each++) {
        add_text(&state, each->selected ? each->as.name : "");
        for (size_t index = 0; index < each->only.count; index++)
            add_text(&state, each->only.items[index]);
    }
    add_text(&state, self->variant);
    if (shard_of(self->given).count > 1)
        add_goldens(&state, self, (pxi_goldens){self->store.goldens, self->store.count}, false);
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const setting *given = &self->given->of[id];
        for (size_t index = 0; index < given->count && decides_verdicts(id); index++) {
            add_text(&state, option_table[id].name);
            add_text(&state, given->values[index].text);
        }
    }
    return json_string(digest_finish(&state).text);
}
