#include "inspector/profile/numbering.h"

#include <stdarg.h>

enum {
    // In fewer frames, a target that takes turns with others may well be in all.
    FRAMES_TO_TELL_CONSTANT = 4
};

typedef struct pass {
    const map_entry *scope;
    const char *look;
    uint64_t target; // the first that it drew to
    bool has_other_targets;
    size_t frames, late_frames; // the second are in the later half of its scope's
    size_t place;               // the latest, in those late frames if it has any
    size_t index, number;
} pass;

// A pass in one frame. The entries are those of the table's map.
typedef struct sighting {
    const struct profile_span *span;
    const timed_frame *frame;
    const char *look;
    // A scope is what is numbered together: one context's like targets, or the render passes in one
    // run of a label. These three count the frames that have them.
    const map_entry *scope, *alike, *target;
    size_t frame_in_scope, place; // both from 1
    const map_entry *kind;        // like targets that are in every frame, or those that are not
    const map_entry *peers;       // counts the sightings of that kind in the frame
    map_entry *result;            // gets the index of the pass
} sighting;

typedef struct table {
    string_map map; // the first word of a key says what it is for
    LIST_OF(sighting) sightings;
    LIST_OF(pass) passes;
    LIST_OF(const map_entry *) results; // one for each span that is numbered
} table;

__attribute__((format(printf, 2, 3))) static map_entry *entry(table *all, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *key = must_format_list(format, arguments);
    va_end(arguments);
    map_entry *found = string_map_add(&all->map, key);
    free(key);
    return found;
}

static const map_entry *count_frame(map_entry *counter, timed_frame *frame)
{
    counter->number += counter->pointer != frame;
    counter->pointer = frame;
    return counter;
}

static bool is_numbered(const struct profile_span *span)
{
    return span->naming == PROFILE_NAMED_BY_TARGET || span->naming == PROFILE_NAMED_BY_PLACE;
}

// The length of a render pass's path without its number.
static int stem_length(const char *path)
{
    const char *space = strrchr(path, ' ');
    return space ? (int)(space + 1 - path) : 0;
}

static map_entry *scope_of(table *all, const work *from, const struct profile_span *span)
{
    if (span->naming == PROFILE_NAMED_BY_TARGET)
        return entry(all, "context %u %s", from->head->track, from->text + span->look);
    const char *path = from->text + span->path;
    map_entry *label_run = entry(all, "run %zu %u", from->arrival, span->siblings);
    if (!label_run->number)
        label_run->number =
            ++entry(all, "runs %u %.*s", from->head->frame, stem_length(path), path)->number;
    return entry(all, "label %zu %.*s", label_run->number, stem_length(path), path);
}

// All of GL's visits to a target in a frame are one sighting.
static void add_span(table *all, timed_frame *frame, const work *from,
                     const struct profile_span *span)
{
    sighting seen = {span, frame, from->text + span->look,
                     .scope = count_frame(scope_of(all, from, span), frame)};
    seen.alike = count_frame(entry(all, "alike %s %s", seen.look, seen.scope->key), frame);
    seen.target = count_frame(
        entry(all, "target %llx %s", (unsigned long long)span->target, seen.alike->key), frame);
    seen.result = span->naming == PROFILE_NAMED_BY_TARGET
                      ? entry(all, "visits %u %s", frame->times.index, seen.target->key)
                      : entry(all, "span %zu", all->results.count);
    LIST_ADD(all->results, seen.result);
    if (seen.result->pointer)
        return;
    seen.result->pointer = frame;
    seen.frame_in_scope = seen.scope->number;
    seen.place = ++entry(all, "places %u %s", frame->times.index, seen.scope->key)->number;
    LIST_ADD(all->sightings, seen);
}

static int compare(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int by_kind_and_fullest_frame(const void *first, const void *second)
{
    const sighting *a = first, *b = second;
    if (a->kind != b->kind)
        return strcmp(a->kind->key, b->kind->key);
    if (a->peers->number != b->peers->number)
        return compare(b->peers->number, a->peers->number);
    return a->frame != b->frame ? compare(a->frame_in_scope, b->frame_in_scope)
                                : compare(a->place, b->place);
}

static size_t late_frames_of(const map_entry *scope)
{
    return scope->number / 2 + 1;
}

// Of the passes from `next` to `last`, the one that has drawn to this target before, or else one
// that changes its target.
static size_t choose(table *all, const sighting *seen, size_t next, size_t last)
{
    map_entry *known = entry(all, "pass %s", seen->target->key);
    if (known->number)
        return PXI_MIN(PXI_MAX(known->number - 1, next), last);
    size_t chosen = next;
    while (chosen <= last && !all->passes.items[chosen].has_other_targets)
        chosen++;
    chosen = chosen <= last ? chosen : next;
    known->number = chosen + 1;
    return chosen;
}

static void add_sighting(pass *to, const sighting *seen)
{
    bool is_late = seen->scope->number - seen->frame_in_scope < late_frames_of(seen->scope);
    if (to->frames++ == 0)
        to->target = seen->span->target;
    to->has_other_targets |= to->target != seen->span->target;
    if (is_late && to->late_frames++ == 0)
        to->place = 0;
    if (is_late || !to->late_frames)
        to->place = PXI_MAX(to->place, seen->place);
    seen->result->number = to->index;
}

// A kind has as many passes as its fullest frame, and every frame keeps their order.
static void find_passes(table *all)
{
    FOR_EACH (sighting, seen, all->sightings) {
        bool is_constant = seen->target->number == seen->alike->number &&
                           seen->alike->number >= FRAMES_TO_TELL_CONSTANT;
        seen->kind =
            entry(all, "kind %s %s", is_constant ? "constant" : "varying", seen->alike->key);
        map_entry *peers = entry(all, "peers %zu %s", seen->frame_in_scope, seen->kind->key);
        peers->number++;
        seen->peers = peers;
    }
    qsort(all->sightings.items, all->sightings.count, sizeof(sighting), by_kind_and_fullest_frame);
    size_t first = 0, next = 0, left = 0;
    FOR_EACH (const sighting, seen, all->sightings) {
        if (seen == all->sightings.items || seen->kind != seen[-1].kind) {
            first = all->passes.count;
            for (size_t i = 0; i < seen->peers->number; i++)
                LIST_ADD(all->passes, (pass){seen->scope, seen->look, .index = first + i});
        }
        if (left == 0)
            next = first, left = seen->peers->number;
        next = choose(all, seen, next, all->passes.count - left--);
        add_sighting(&all->passes.items[next++], seen);
    }
}

// Neither a program's start nor a frame that leaves a pass out now and then has a say in this.
static bool is_steady(const pass *each)
{
    return 10 * each->late_frames >= 9 * late_frames_of(each->scope);
}

static int by_number(const void *first, const void *second)
{
    const pass *a = *(pass *const *)first, *b = *(pass *const *)second;
    if (is_steady(a) != is_steady(b))
        return is_steady(a) ? -1 : 1;
    if (a->place != b->place)
        return compare(a->place, b->place);
    int order = strcmp(a->look, b->look);
    return order ? order : compare(a->index, b->index);
}

static void number_passes(table *all)
{
    pass **order = must_allocate(all->passes.count, sizeof(pass *));
    for (size_t i = 0; i < all->passes.count; i++)
        order[i] = &all->passes.items[i];
    qsort(order, all->passes.count, sizeof(pass *), by_number);
    for (size_t i = 0; i < all->passes.count; i++)
        order[i]->number = ++entry(all, "numbers %s", order[i]->scope->key)->number;
    free(order);
}

// A label inside a render pass has that pass's name in its path. `renamed` is by the sent paths.
static char *path_under(const string_map *renamed, const char *sent)
{
    char *outer = must_copy(sent);
    const map_entry *found = NULL;
    for (char *slash; !found && (slash = strrchr(outer, '/'));) {
        *slash = '\0';
        found = string_map_find(renamed, outer);
    }
    free(outer);
    return found ? must_format("%s%s", (char *)found->pointer, sent + strlen(found->key))
                 : must_copy(sent);
}

static void rename_spans(const table *all, timings *run, const work *from, size_t *results_used)
{
    string_map renamed = {0};
    for (size_t i = 0; i < from->spans.count; i++) {
        const struct profile_span *span = &from->spans.items[i];
        size_t number = 0;
        if (is_numbered(span))
            number = all->passes.items[all->results.items[(*results_used)++]->number].number;
        const char *sent = from->text + span->path;
        char *path = path_under(&renamed, sent);
        char *numbered = span->naming == PROFILE_NAMED_BY_PLACE
                             ? must_format("%.*s%zu", stem_length(path), path, number)
                         : number > 1 ? must_format("%s #%zu", path, number)
                                      : NULL;
        from->paths[i] = string_map_add(&run->paths, numbered ? numbered : path)->key;
        if (span->naming == PROFILE_NAMED_BY_PLACE)
            string_map_add(&renamed, sent)->pointer = (char *)from->paths[i];
        free(numbered);
        free(path);
    }
    string_map_release(&renamed);
}

static bool has_same_spans(const work *a, const work *b)
{
    bool same = a->spans.count == b->spans.count;
    for (size_t i = 0; same && i < a->spans.count; i++) {
        const struct profile_span *x = &a->spans.items[i], *y = &b->spans.items[i];
        same = strcmp(a->text + x->path, b->text + y->path) == 0 &&
               (!is_numbered(x) || strcmp(a->text + x->look, b->text + y->look) == 0);
    }
    return same;
}

// A shorter run has too little to go by. One of the same length comes to the same names by itself.
static bool take_names(timings *run, const timings *first)
{
    bool same = run->frames.count < first->frames.count && run->works.count <= first->works.count;
    for (size_t i = 0; same && i < run->works.count; i++)
        same = has_same_spans(&run->works.items[i], &first->works.items[i]);
    for (size_t i = 0; same && i < run->works.count; i++)
        for (size_t k = 0; k < run->works.items[i].spans.count; k++)
            run->works.items[i].paths[k] =
                string_map_add(&run->paths, first->works.items[i].paths[k])->key;
    return same;
}

void numbering_settle(timings *run, const timings *first)
{
    if (first && take_names(run, first))
        return;
    table all = {0};
    FOR_EACH (timed_frame, frame, run->frames)
        FOR_EACH (const work, from, frame->works)
            FOR_EACH (const struct profile_span, span, from->spans)
                if (is_numbered(span))
                    add_span(&all, frame, from, span);
    if (all.sightings.count) {
        find_passes(&all);
        number_passes(&all);
        size_t results_used = 0;
        FOR_EACH (const timed_frame, frame, run->frames)
            FOR_EACH (const work, from, frame->works)
                rename_spans(&all, run, from, &results_used);
    }
    free(all.sightings.items);
    free(all.passes.items);
    free(all.results.items);
    string_map_release(&all.map);
}
