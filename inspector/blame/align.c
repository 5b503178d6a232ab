#include "inspector/blame/align.h"

#include "inspector/blame/difference.h"
#include "inspector/blame/history.h"

// What two calls may have in common.
enum {
    TRAIT_KIND,
    TRAIT_CALL,
    TRAIT_GROUP,
    TRAIT_CALLER,
    TRAIT_STATE,
    TRAIT_OUTCOME,
    TRAITS,
    // Beyond this, what lies between the common start and the common end is paired in order.
    MAX_CELLS = 1 << 26
};

// Calls of different kinds are never paired. The other traits count by these weights.
static const int weights[TRAITS] = {1, 2, 2, 1, 4, 3};

typedef struct side {
    const json_t *calls;
    json_int_t (*traits)[TRAITS];
    size_t end;
} side;

// The values that the call leaves at its first point, which the hook probes in both programs.
static json_int_t outcome_of(const json_t *call)
{
    json_t *values = json_array(), *sample;
    BLAME_EACH (sample, json_array_get(json_object_get(call, "points"), 0), "samples")
        json_array_append(values, json_get_flag(sample, "changed")
                                      ? json_object_get(sample, "after")
                                      : json_null());
    json_int_t outcome = blame_fingerprint(values);
    json_decref(values);
    return outcome;
}

static side describe_side(const json_t *calls)
{
    side described = {calls, NULL, json_array_size(calls)};
    described.traits = must_allocate(described.end + 1, sizeof *described.traits);
    for (size_t i = 0; i < described.end; i++) {
        const json_t *call = json_array_get(calls, i);
        const json_t *caller = json_array_get(json_object_get(call, "stack"), 0);
        const json_int_t traits[TRAITS] = {
            blame_fingerprint(json_object_get(call, "kind")),
            blame_fingerprint(json_object_get(call, "call")),
            blame_fingerprint(json_object_get(call, "group")),
            blame_fingerprint(json_object_get(caller, "function")),
            json_integer_value(json_object_get(call, "fingerprint")),
            outcome_of(call),
        };
        memcpy(described.traits[i], traits, sizeof traits);
    }
    return described;
}

static int likeness(const json_int_t *first, const json_int_t *second)
{
    int sum = 0;
    for (int i = 0; i < TRAITS && first[TRAIT_KIND] == second[TRAIT_KIND]; i++)
        sum += first[i] == second[i] ? weights[i] : 0;
    return sum;
}

// A recording has no callers, so all but that trait must agree.
static bool is_same(const json_int_t *first, const json_int_t *second)
{
    return likeness(first, second) >=
           likeness(first, first) - (first[TRAIT_CALLER] != second[TRAIT_CALLER]);
}

enum advance {
    PAIR,
    FIRST_ALONE,
    SECOND_ALONE
};

// The best step from each pair of positions, found from the ends backwards.
static uint8_t *choose_steps(const side sides[2], size_t start)
{
    size_t rows = sides[0].end - start, columns = sides[1].end - start;
    if (!rows || !columns || rows > MAX_CELLS / columns)
        return NULL;
    uint8_t *steps = must_allocate(rows, columns);
    long *scores = must_allocate(columns + 1, sizeof *scores);
    for (size_t row = rows; row-- > 0;) {
        long diagonal = 0;
        for (size_t column = columns; column-- > 0;) {
            int like = likeness(sides[0].traits[start + row], sides[1].traits[start + column]);
            long paired = like ? diagonal + like : -1;
            long below = scores[column], beside = scores[column + 1];
            long best = PXI_MAX(paired, PXI_MAX(below, beside));
            steps[row * columns + column] = best == paired  ? PAIR
                                            : best == below ? FIRST_ALONE
                                                            : SECOND_ALONE;
            diagonal = below;
            scores[column] = best;
        }
    }
    free(scores);
    return steps;
}

call_pair *blame_align(const json_t *first, const json_t *second, size_t *count)
{
    side sides[2] = {describe_side(first), describe_side(second)};
    call_pair *pairs = must_allocate(sides[0].end + sides[1].end + 1, sizeof *pairs);
    size_t start = 0;
    while (start < PXI_MIN(sides[0].end, sides[1].end) &&
           is_same(sides[0].traits[start], sides[1].traits[start]))
        start++;
    while (start < PXI_MIN(sides[0].end, sides[1].end) &&
           is_same(sides[0].traits[sides[0].end - 1], sides[1].traits[sides[1].end - 1])) {
        sides[0].end--;
        sides[1].end--;
    }
    uint8_t *steps = choose_steps(sides, start);
    *count = 0;
    for (size_t row = 0, column = 0;
         row < json_array_size(first) || column < json_array_size(second);) {
        enum advance advance = PAIR;
        if ((row < sides[0].end) != (column < sides[1].end))
            advance = row < sides[0].end ? FIRST_ALONE : SECOND_ALONE;
        else if (steps && row >= start && row < sides[0].end)
            advance = steps[(row - start) * (sides[1].end - start) + column - start];
        call_pair *pair = &pairs[(*count)++];
        pair->calls[0] = advance == SECOND_ALONE ? NULL : json_array_get(first, row++);
        pair->calls[1] = advance == FIRST_ALONE ? NULL : json_array_get(second, column++);
    }
    free(steps);
    free(sides[0].traits);
    free(sides[1].traits);
    return pairs;
}
