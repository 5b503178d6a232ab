#include "inspector/output/labels.h"

#include "inspector/output/rows.h"
#include "inspector/results/kinds.h"

#define MOST_CAUSES 5 // on one line

typedef struct tally {
    char *causes;
    size_t count;
} tally;

typedef LIST_OF(tally) tally_list;

// Takes `causes`, and keeps the commonest first.
static void count_causes(tally_list *all, char *causes)
{
    size_t at = 0;
    while (at < all->count && strcmp(all->items[at].causes, causes) != 0)
        at++;
    if (at == all->count)
        LIST_ADD(*all, (tally){causes, 0});
    else
        free(causes);
    tally counted = {all->items[at].causes, all->items[at].count + 1};
    for (; at > 0 && all->items[at - 1].count < counted.count; at--)
        all->items[at] = all->items[at - 1];
    all->items[at] = counted;
}

static void remark(label_line *line, size_t count, const char *what)
{
    if (count)
        text_append(&line->remark, "%s%s %s", line->remark ? ", " : "", format_count(count).text,
                    what);
}

// A result is counted under its causes just when `approve --only` would take it for them.
static label_line count_label(const run_results *run, const row_list *rows, const char *label)
{
    label_line line = {.label = label};
    tally_list explained = {0};
    size_t partly = 0, unexplained = 0, others = 0;
    bool can_remove = false;
    FOR_EACH (const row, each, *rows) {
        const comparison *compared = each->first->compared;
        if (strcmp(result_label(each->first), label) != 0)
            continue;
        line.count++;
        can_remove |= each->first->remove != NULL;
        if (!compared || !compared->causes.count)
            unexplained++;
        else if (!compared->fully_explained)
            partly++;
        else
            count_causes(&explained, result_causes(each->first));
    }
    FOR_EACH (tally, each, explained) {
        if (each - explained.items < MOST_CAUSES)
            remark(&line, each->count, each->causes);
        else
            others += each->count;
        free(each->causes);
    }
    free(explained.items);
    remark(&line, others, "with other causes");
    remark(&line, partly, "partly explained");
    remark(&line, line.remark ? unexplained : 0, "with no known cause");
    if (can_remove)
        text_append(&line.remark, "if gone on purpose: approve --remove --all");
    // Only `test` and `diff` take a mode.
    if (strcmp(label, pxi_triage_name(PXI_TRIAGE_NOISE)) == 0 &&
        (run->kind == RUN_OF_SUITE || run->kind == RUN_OF_TREES))
        text_append(&line.remark, "%s--mode driver would pass %s", line.remark ? "; " : "",
                    line.count == 1 ? "it" : "them");
    return line;
}

label_lines label_lines_of(const run_results *run)
{
    row_list rows = rows_of(run, false);
    rows_sort_worst_first(&rows);
    label_lines lines = {0};
    FOR_EACH (const row, each, rows) {
        bool is_counted = false;
        FOR_EACH (const label_line, line, lines)
            is_counted |= strcmp(line->label, result_label(each->first)) == 0;
        if (!is_counted)
            LIST_ADD(lines, count_label(run, &rows, result_label(each->first)));
    }
    free(rows.items);
    return lines;
}

void label_lines_release(label_lines *lines)
{
    FOR_EACH (label_line, line, *lines)
        free(line->remark);
    free(lines->items);
}
