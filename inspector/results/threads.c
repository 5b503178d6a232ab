#include "inspector/results/threads.h"

#include "capture/keep/drivers.h"

enum {
    STACKS_SHOWN = 6,
    CALLS_SHOWN_OF_FIRST = 16,
    CALLS_SHOWN = 8,
    LONGEST_CALL = 160,
    CALLS_THAT_START_A_THREAD = 2, // in the C library
};

static SCHEMA(thread_stack, {"name", VALUE(thread_stack, name)},
              {"process_id", VALUE(thread_stack, process_id)},
              {"thread_id", VALUE(thread_stack, thread_id)},
              {"stack", LIST(thread_stack, stack, code_symbol)});

SCHEMA(thread_report, {"threads", LIST(thread_report, threads, thread_stack), IF_SET},
       {"threads_problem", VALUE(thread_report, problem), IF_SET});

static bool have_same_stack(const thread_stack *first, const thread_stack *second)
{
    bool same = first->stack.count == second->stack.count;
    for (size_t index = 0; same && index < first->stack.count; index++)
        same = text_equals(first->stack.items[index].module, second->stack.items[index].module) &&
               text_equals(first->stack.items[index].offset, second->stack.items[index].offset);
    return same;
}

// How many threads have this one's stack, or 0 if an earlier one stands for them.
static size_t count_alike(const thread_report *report, const thread_stack *thread)
{
    size_t count = 0;
    FOR_EACH (const thread_stack, other, report->threads) {
        if (!have_same_stack(thread, other))
            continue;
        if (other < thread)
            return 0;
        count++;
    }
    return count;
}

// A driver's workers are many, and nearly always wait for the program. So do the hook's.
static bool is_not_the_programs(const thread_stack *thread)
{
    if (thread->thread_id == thread->process_id || thread->stack.count <= CALLS_THAT_START_A_THREAD)
        return false;
    const char *starter =
        or_empty(thread->stack.items[thread->stack.count - 1 - CALLS_THAT_START_A_THREAD].module);
    return is_graphics_driver(starter) || strstr(starter, "/libgallium") || module_is_ours(starter);
}

// A thread that waits in the hook is shown from the call that the program made.
static size_t first_call_to_show(const thread_stack *thread)
{
    size_t first = 0;
    for (size_t index = 0; index < thread->stack.count; index++) {
        const char *module = or_empty(thread->stack.items[index].module);
        if (module_is_ours(module))
            first = index;
        else if (!strstr(module, "/libc.so"))
            break;
    }
    return first;
}

// Calls without a name that follow each other in one library make one line.
static void print_calls(FILE *stream, const thread_stack *thread, size_t most)
{
    const code_symbol *calls = thread->stack.items;
    size_t count = thread->stack.count, index = first_call_to_show(thread);
    for (size_t lines = 0; index < count && lines < most; lines++) {
        size_t first = index++;
        while (index < count && !calls[first].function && !calls[index].function &&
               text_equals(calls[first].module, calls[index].module))
            index++;
        char *place = symbol_describe(&calls[first]);
        fprintf(stream, "      %s ", lines ? "by" : "at");
        print_plainly(stream, place, LONGEST_CALL);
        if (index - first > 1)
            fprintf(stream, " and %zu more there", index - first - 1);
        fputc('\n', stream);
        free(place);
    }
    if (index < count)
        fprintf(stream, "      and %zu more call%s\n", count - index, plural(count - index));
}

void threads_print(FILE *stream, const thread_report *report)
{
    size_t shown = 0, left_out = 0;
    FOR_EACH (const thread_stack, thread, report->threads) {
        size_t alike = thread->stack.count ? count_alike(report, thread) : 0;
        if (!alike || shown == STACKS_SHOWN || is_not_the_programs(thread)) {
            left_out += alike;
            continue;
        }
        fputs(thread->thread_id == thread->process_id ? "  main thread of " : "  thread ", stream);
        print_plainly(stream, or_empty(thread->name), SIZE_MAX);
        if (alike > 1)
            fprintf(stream, ", and %zu more with the same stack", alike - 1);
        fputs(":\n", stream);
        print_calls(stream, thread, shown++ ? CALLS_SHOWN : CALLS_SHOWN_OF_FIRST);
    }
    if (left_out)
        fprintf(stream, "  %zu more thread%s in the JSON result\n", left_out,
                left_out == 1 ? " is" : "s are");
    if (report->problem) {
        fputs("  ", stream);
        print_plainly(stream, report->problem, SIZE_MAX);
        fputc('\n', stream);
    }
}
