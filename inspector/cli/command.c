#include "inspector/cli/command.h"

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
};

static int by_rank(const void *first, const void *second)
{
    const command *a = *(const command *const *)first, *b = *(const command *const *)second;
    return a->rank != b->rank ? a->rank - b->rank : strcmp(a->name, b->name);
}

const command *command_at(size_t index)
{
    const void *sorted[PXI_COUNT(commands)];
    memcpy(sorted, commands, sizeof sorted);
    qsort(sorted, PXI_COUNT(sorted), sizeof sorted[0], by_rank);
    return index < PXI_COUNT(sorted) ? sorted[index] : NULL;
}

const command *command_find(const char *name, pxi_error *error)
{
    suggestion meant = {.typed = name};
    for (size_t index = 0; index < PXI_COUNT(commands); index++) {
        if (strcmp(commands[index]->name, name) == 0)
            return commands[index];
        suggestion_offer(&meant, commands[index]->name);
    }
    if (meant.best)
        pxi_fail(error, "unknown command '%s'; did you mean '%s'?", name, meant.best);
    else
        pxi_fail(error, "unknown command '%s'; 'pixinspect --help' lists them", name);
    return NULL;
}

bool command_takes(const command *chosen, option_id id)
{
    return option_table[id].groups & (GROUP_GENERAL | chosen->option_groups);
}

bool command_present(const invocation *call, const schema *type, void *found, json_t *document)
{
    schema_make_presentable(type, found);
    if (call->json)
        schema_write_fields(type, found, document);
    return !call->json;
}
