#include "capture/blame/brackets.h"

static struct blame_partial_list *find(const struct blame_brackets *brackets, GLuint name)
{
    for (size_t i = 0; i < brackets->partial_count; i++)
        if (brackets->partial_lists[i].name == name)
            return &brackets->partial_lists[i];
    return NULL;
}

static void end_list(struct blame_brackets *brackets)
{
    struct blame_partial_list *list = find(brackets, brackets->compiling.name);
    if (!list && brackets->compiling.balance) {
        brackets->partial_lists =
            blame_resize(brackets->partial_lists, brackets->partial_count + 1, sizeof *list);
        list = &brackets->partial_lists[brackets->partial_count++];
    }
    if (list)
        *list = brackets->compiling;
    brackets->list_mode = 0;
}

static int balance_of(const struct blame_brackets *brackets, const struct gl_call *call)
{
    if (call->id == CALL_glCallList) {
        const struct blame_partial_list *list = find(brackets, CALL_ARGUMENT(call, 0, GLuint));
        return list ? list->balance : 0;
    }
    return call->id == CALL_glBegin ? 1 : call->id == CALL_glEnd ? -1 : 0;
}

void blame_brackets_follow(struct blame_brackets *brackets, const struct gl_call *call)
{
    if (call->id == CALL_glNewList && !blame_brackets_are_open(brackets)) {
        GLuint name = CALL_ARGUMENT(call, 0, GLuint);
        GLenum mode = CALL_ARGUMENT(call, 1, GLenum);
        brackets->compiling = (struct blame_partial_list){name, 0};
        if (name && (mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE))
            brackets->list_mode = mode;
    }
    if (call->id == CALL_glEndList && brackets->list_mode)
        end_list(brackets);
    int balance = balance_of(brackets, call);
    if (brackets->list_mode)
        brackets->compiling.balance += balance;
    if (balance && brackets->list_mode != GL_COMPILE)
        brackets->in_primitive = balance > 0;
}
