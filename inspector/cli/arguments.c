// getopt_long() is not used because it accepts abbreviations, and each new option could then break
// a script that relied on one.

#include "inspector/cli/arguments.h"

// `spelling` is "--name" or "-n".
static bool find_option(const command *chosen, const char *spelling, option_id *found,
                        pxi_error *error)
{
    bool is_long = spelling[1] == '-';
    suggestion meant = {.typed = spelling + 1 + is_long};
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const option *row = &option_table[id];
        if (!command_takes(chosen, id))
            continue;
        if (is_long ? strcmp(row->name, meant.typed) == 0 : row->letter == spelling[1]) {
            *found = id;
            return true;
        }
        suggestion_offer(&meant, row->name);
    }
    if (meant.best)
        return pxi_fail(error, "%s has no option %s; did you mean --%s?", chosen->name, spelling,
                        meant.best);
    return pxi_fail(error, "%s has no option %s; see 'pixinspect %s --help'", chosen->name,
                    spelling, chosen->name);
}

// Reads the option at **cursor, and steps onto its value if that is the next word.
static bool read_option(invocation *call, const command *chosen, char ***cursor, pxi_error *error)
{
    const char *word = **cursor;
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *value = word[length] ? word + length + is_long : NULL;

    char *spelling = must_have(strndup(word, length));
    option_id id;
    bool known = find_option(chosen, spelling, &id, error);
    free(spelling);
    if (!known)
        return false;

    const option *row = &option_table[id];
    if (!value)
        value = row->type == TYPE_FLAG ? "true" : *++*cursor;
    if (!value)
        return pxi_fail(error, "--%s needs a value: %s", row->name, row->value_name);
    return settings_set(&call->options, id, value, error) ||
           pxi_fail(error, "--%s: %s", row->name, error->message);
}

bool invocation_parse(invocation *call, const command *chosen, char **words, pxi_error *error)
{
    size_t count = 0;
    while (words[count])
        count++;
    *call = (invocation){.operands = must_allocate(count + 1, sizeof(char *))};

    size_t final = chosen->count_final_operands ? chosen->count_final_operands(words, count) : 0;
    bool options_ended = false;
    for (char **cursor = words; *cursor; cursor++) {
        char *word = *cursor;
        if (options_ended || cursor >= words + count - final || word[0] != '-' || word[1] == '\0') {
            call->operands[call->operand_count++] = word;
        } else if (strcmp(word, "--") != 0) {
            if (!read_option(call, chosen, &cursor, error))
                return false;
        } else if (chosen->takes_program) {
            call->program = cursor + 1;
            return cursor[1] || pxi_fail(error, "name the program to run after --");
        } else {
            options_ended = true;
        }
    }
    return true;
}

void invocation_release(invocation *call)
{
    settings_release(&call->options);
    free(call->operands);
}
