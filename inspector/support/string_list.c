#include "inspector/support/string_list.h"

#include "inspector/support/support.h"

void string_list_take(string_list *list, char *text)
{
    LIST_ADD(*list, text);
}

void string_list_add(string_list *list, const char *text)
{
    string_list_take(list, must_copy(text));
}

void string_list_add_all(string_list *list, char *const *texts)
{
    for (; texts && *texts; texts++)
        string_list_add(list, *texts);
}

bool string_list_equals(const string_list *first, const string_list *second)
{
    bool same = first->count == second->count;
    for (size_t index = 0; same && index < first->count; index++)
        same = strcmp(first->items[index], second->items[index]) == 0;
    return same;
}

void string_list_release(string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (string_list){0};
}
