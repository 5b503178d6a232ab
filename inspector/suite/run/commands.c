#include "inspector/suite/run/commands.h"

#include "inspector/capture/capture.h"
#include "inspector/results/result.h"
#include "inspector/results/results.h"
#include "inspector/support/memory.h"
#include "inspector/support/names.h"
#include "inspector/support/shell.h"
#include "inspector/support/words.h"

#include <stdlib.h>
#include <string.h>

char *command_with_options(const char *start, const settings *given, const char *groups)
{
    char *line = must_copy(start);
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const option *row = &option_table[id];
        for (size_t index = 0; index < given->of[id].count && option_in_groups(id, groups);
             index++) {
            const option_value *value = &given->of[id].values[index];
            bool is_flag = row->type == TYPE_FLAG;
            char *word =
                must_format("--%s%s", row->name, is_flag && !value->number ? "=false" : "");
            command_line_add(&line, word);
            free(word);
            if (!is_flag)
                command_line_add(&line, value->text);
        }
    }
    return line;
}

char *command_without_tolerances(const char *start, const settings *given, const char *groups)
{
    settings exact = *given;
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (option_table[id].modes || id == OPTION_MODE || id == OPTION_IGNORE_HIDDEN)
            exact.of[id] = (setting){0};
    return command_with_options(start, &exact, groups);
}

// `env` takes its options before any assignment.
static void add_surroundings(char **line, const char *folder, const string_list *changes)
{
    bool elsewhere = strcmp(folder, ".") != 0;
    if (elsewhere || changes->count)
        command_line_add(line, "env");
    if (elsewhere) {
        command_line_add(line, "-C");
        command_line_add(line, folder);
    }
    for (size_t index = 0; index < changes->count; index++) {
        if (strchr(changes->items[index], '='))
            continue;
        command_line_add(line, "-u");
        command_line_add(line, changes->items[index]);
    }
    for (size_t index = 0; index < changes->count; index++)
        if (strchr(changes->items[index], '='))
            command_line_add_quoted(line, changes->items[index], placeholders_quote);
}

char *command_of_case(const plan *whole, const planned_case *chosen, const char *out)
{
    recipe shown;
    plan_recipe_to_show(whole, chosen, out, NULL, &shown, &(pxi_error){""});
    string_list words = {0};
    if (settings_has(&shown.options, OPTION_WRAPPER))
        command_split(settings_text(&shown.options, OPTION_WRAPPER), &words, NULL);
    if (chosen->as.test->kind == KIND_TRACE)
        string_list_add_all(&words, (char *[]){"apitrace", "replay", NULL});
    string_list_add_all(&words, shown.subject.items);
    char *line = NULL;
    add_surroundings(&line, whole->source.folder, &shown.environment);
    for (size_t index = 0; index < words.count; index++)
        command_line_add_quoted(&line, words.items[index], placeholders_quote);
    string_list_release(&words);
    recipe_release(&shown);
    return line ? line : must_copy("");
}

static void offer(json_t *result, const char *key, bool applies, const char *prefix)
{
    json_object_del(result, key);
    if (!applies)
        return;
    char *line = command_line_for(prefix, json_get_text(result, "name"));
    json_set_text(result, key, line);
    free(line);
}

// An image that passed is not kept, so it must first fail in a run that forgives nothing.
static void offer_refresh(json_t *result, const json_t *document, const char *folder,
                          const char *approve)
{
    const char *name = json_get_text(result, "name");
    char *exact = must_copy(json_get_text(document, "exact_rerun"));
    if (strcmp(folder, RESULTS_DEFAULT_FOLDER) != 0) {
        command_line_add(&exact, "-o");
        command_line_add(&exact, folder);
    }
    bool of_suite = json_object_get(result, "case") != NULL;
    if (of_suite && json_object_get(json_object_get(result, "rule"), "ignore-hidden"))
        command_line_add(&exact, "--ignore-hidden=false");
    char *rerun = of_suite ? command_line_for(exact, name) : must_copy(exact);
    char *accept = command_line_for(approve, name), *both = must_format("%s; %s", rerun, accept);
    json_set_text(result, "refresh", both);
    free(both);
    free(accept);
    free(rerun);
    free(exact);
}

void commands_offer_approval(json_t *document, const char *folder)
{
    char *prefix = must_copy("pixinspect approve");
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(document, "approve_options"), index, item)
        command_line_add(&prefix, json_string_value(item));
    if (strcmp(folder, RESULTS_DEFAULT_FOLDER) != 0) {
        command_line_add(&prefix, "--from");
        command_line_add(&prefix, folder);
    }
    char *pin = must_format("%s --known-wrong", prefix), *all = must_format("%s --all", prefix);
    bool dashes = false;
    for (const char *const *list = (const char *[]){"results", "earlier", NULL}; *list; list++) {
        json_array_foreach (json_object_get(document, *list), index, item) {
            const char *status = json_get_text(item, "status");
            bool is_pinned = json_object_get(item, "known_wrong") && !result_differs(item);
            offer(item, "approve", !result_approval_obstacle(item), prefix);
            offer(item, "approve_known_wrong", !result_pinning_obstacle(item) && !is_pinned, pin);
            offer(item, "confirm",
                  json_get_flag(item, "predates_common") && status_text_passes(status), prefix);
            if (strcmp(status, "tolerated") == 0 && json_object_get(document, "exact_rerun"))
                offer_refresh(item, document, folder, prefix);
            dashes |= *json_get_text(item, "name") == '-';
        }
    }
    json_set_text(document, "approve_all", all);
    if (dashes)
        command_line_add(&prefix, "--");
    json_set_text(document, "approve_prefix", prefix);
    free(all);
    free(pin);
    free(prefix);
}
