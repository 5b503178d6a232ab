#include "inspector/support/named_texts.h"

#include "inspector/support/support.h"

SCHEMA(named_text, {VALUE(named_text, name)}, {VALUE(named_text, text)});

void named_texts_add(named_texts *all, const char *name, const char *text)
{
    LIST_ADD(*all, (named_text){must_copy(name), must_copy(text)});
}

const char *named_texts_find(const named_texts *all, const char *name)
{
    FOR_EACH (const named_text, each, *all)
        if (strcmp(each->name, name) == 0)
            return each->text;
    return NULL;
}
