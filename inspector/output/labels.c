#include "inspector/output/labels.h"

#include "inspector/output/rows.h"
#include "inspector/results/kinds.h"

static size_t commonest_cause(const size_t counts[PXI_CAUSE_KINDS])
{
    size_t commonest = 0;
    for (size_t kind = 1; kind < PXI_CAUSE_KINDS; kind++)
        commonest = counts[kind] > counts[commonest] ? kind : commonest;
    return commonest;
}

static label_line count_label(const run_results *run, const row_list *rows, const char *label)
{
    label_line line = {.label = label};
    size_t causes[PXI_CAUSE_KINDS] = {0};
    bool can_remove = false;
    FOR_EACH (const row, each, *rows) {
        const comparison *compared = each->first->compared;
        if (strcmp(result_label(each->first), label) != 0)
            continue;
        line.count++;
        can_remove |= each->first->remove != NULL;
        if (compared && compared->causes.count)
            causes[compared->causes.items->kind]++;
    }
    size_t unexplained = line.count;
    for (size_t kind; causes[kind = commonest_cause(causes)]; causes[kind] = 0) {
        text_append(&line.remark, "%s%s %s", line.remark ? ", " : "",
                    format_count(causes[kind]).text, pxi_cause_name((pxi_cause_kind)kind));
        unexplained -= causes[kind];
    }
    if (line.remark && unexplained)
        text_append(&line.remark, ", %s with no known cause", format_count(unexplained).text);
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
