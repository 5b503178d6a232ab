#include "inspector/options/settings.h"

bool settings_set(settings *all, option_id id, const char *text, pxi_error *error)
{
    option_value value;
    if (!option_parse(id, text, &value, error))
        return false;
    value.text = must_copy(text);
    if (!option_table[id].repeatable)
        settings_unset(all, id);
    LIST_ADD(*all, value);
    return true;
}

void settings_unset(settings *all, option_id id)
{
    size_t kept = 0;
    FOR_EACH (option_value, value, *all) {
        if (value->id == id)
            free(value->text);
        else
            all->items[kept++] = *value;
    }
    all->count = kept;
}

void settings_release(settings *all)
{
    FOR_EACH (option_value, value, *all)
        free(value->text);
    free(all->items);
    *all = (settings){0};
}

const option_value *settings_next(const settings *all, option_id id, const option_value *previous)
{
    for (size_t index = previous ? (size_t)(previous - all->items) + 1 : 0; index < all->count;
         index++)
        if (all->items[index].id == id)
            return &all->items[index];
    return NULL;
}

option_value settings_value(const settings *all, option_id id)
{
    const option_value *given = settings_next(all, id, NULL);
    option_value value = {.text = (char *)option_table[id].fallback};
    if (!given && value.text)
        option_parse(id, value.text, &value, NULL);
    return given ? *given : value;
}

const char *settings_text(const settings *all, option_id id)
{
    const option_value *given = settings_next(all, id, NULL);
    return given ? given->text : option_table[id].fallback;
}

double settings_number(const settings *all, option_id id)
{
    return settings_value(all, id).number;
}

bool settings_flag(const settings *all, option_id id)
{
    return settings_number(all, id) != 0;
}

void settings_add_words(const settings *all, unsigned groups, bool exactly, string_list *words)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        const option *row = &option_table[id];
        bool forgives = row->modes || id == OPTION_MODE || id == OPTION_IGNORE_HIDDEN;
        if (!(row->groups & groups) || (exactly && forgives))
            continue;
        FOR_EACH_VALUE (value, all, id) {
            bool is_flag = row->type == TYPE_FLAG;
            string_list_take(
                words, must_format("--%s%s", row->name, is_flag && !value->number ? "=false" : ""));
            if (!is_flag)
                string_list_add(words, value->text);
        }
    }
}

char *settings_as_command(const settings *all, const char *start, unsigned groups, bool exactly)
{
    string_list words = {0};
    settings_add_words(all, groups, exactly, &words);
    char *line = must_copy(start);
    command_line_add_all(&line, &words);
    string_list_release(&words);
    return line;
}
