#include "inspector/suite/run/runner.h"

#include <stdlib.h>
#include <string.h>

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
