#include "capture/vulkan/blame/suspects.h"

#include "capture/vulkan/blame/inputs.h"
#include "capture/vulkan/blame/repeat.h"

#include <math.h>

enum {
    MOST_TRIED_SINGLY = 32
};

// A uniform buffer's part, or without a buffer one stage's push constants.
struct block {
    const char *name;
    VkDescriptorBufferInfo place;
    uint8_t *bytes;
};

struct doubt {
    struct block block;
    struct spirv_member member;
};

struct inquiry {
    struct repeat repeat;
    struct block visited;
    LIST_OF(struct doubt) doubts;
    uint8_t constants[MAX_STAGES][MAX_CONSTANTS];
};

static void note_member(void *user, const struct spirv_member *member)
{
    struct inquiry *inquiry = user;
    bool is_doubted = false;
    for (int i = 0; i < member->count; i++)
        is_doubted |= member->is_float && !isfinite(member->values[i]);
    // Two stages may share their push constants.
    for (size_t i = 0; i < inquiry->doubts.count && !inquiry->visited.name; i++)
        is_doubted &= inquiry->doubts.items[i].block.name ||
                      inquiry->doubts.items[i].member.offsets[0] != member->offsets[0];
    if (!is_doubted)
        return;
    struct doubt *doubt = LIST_APPEND(inquiry->doubts);
    *doubt = (struct doubt){inquiry->visited, *member};
    doubt->member.name = arena_copy_text(&inquiry->repeat.run->arena, member->name);
}

static void visit_buffer(struct inquiry *inquiry, const struct input *input)
{
    struct run *run = inquiry->repeat.run;
    VkDescriptorBufferInfo place = input->descriptor.buffer;
    size_t size = spirv_block_size(&input->shader->code, input->variable->type);
    place.range = size < place.range ? size : place.range;
    const void *data = read_buffer(run, place.buffer, place.offset, &place.range);
    if (!data)
        return;
    char name[INPUT_NAME_SIZE];
    input_name(input, name);
    inquiry->visited = (struct block){arena_copy_text(&run->arena, name), place,
                                      arena_copy(&run->arena, data, place.range)};
    spirv_visit_members(&input->shader->code, input->variable->type, inquiry->visited.bytes,
                        place.range, note_member, inquiry);
}

static void find_doubts(struct inquiry *inquiry)
{
    const struct call *call = inquiry->repeat.call;
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        const struct spirv *code = &inquiry->repeat.pipeline->shaders[stage].code;
        for (size_t i = 0; i < code->variable_count; i++)
            if (code->variables[i].kind == VARIABLE_PUSH_CONSTANTS)
                spirv_visit_members(code, code->variables[i].type, inquiry->constants[stage],
                                    MAX_CONSTANTS, note_member, inquiry);
    }
    for (size_t i = 0; i < call->inputs.count; i++)
        if (descriptor_is_uniforms(call->inputs.items[i].binding->type))
            visit_buffer(inquiry, &call->inputs.items[i]);
}

// Gives the member its own numbers, or a plain one in place of each that is not finite.
static void set(struct inquiry *inquiry, const struct doubt *doubt, bool is_sound)
{
    const struct spirv_member *member = &doubt->member;
    const struct block *block = &doubt->block;
    struct run *run = inquiry->repeat.run;
    const float plain = 0.5f;
    for (int i = 0; i < member->count; i++) {
        size_t offset = member->offsets[i];
        if (isfinite(member->values[i]))
            continue;
        for (int stage = 0; !block->name && stage < MAX_STAGES; stage++)
            memcpy(&inquiry->constants[stage][offset],
                   is_sound ? (const void *)&plain
                            : &inquiry->repeat.call->bound->constants[stage][offset],
                   sizeof plain);
        if (block->name) {
            BELOW(run->device, CmdUpdateBuffer)
            (run_commands(run), block->place.buffer, block->place.offset + offset, sizeof plain,
             is_sound ? (const void *)&plain : block->bytes + offset);
        }
    }
    run_barrier(run);
}

static void set_all(struct inquiry *inquiry, bool is_sound)
{
    for (size_t i = 0; i < inquiry->doubts.count; i++)
        set(inquiry, &inquiry->doubts.items[i], is_sound);
}

// Infinity is a fair value for a limit, so it counts only if it gets into the result.
static bool is_proven(const struct spirv_member *member, const struct outcome *sound,
                      const struct outcome *spoiled)
{
    bool differs = false, is_wrong = false;
    for (size_t i = 0; i < sound->count; i++) {
        differs |= !pixel_equal(&sound->values[i], &spoiled->values[i]);
        for (int channel = 0; channel < spoiled->values[i].count; channel++)
            is_wrong |= !isfinite(spoiled->values[i].channels[channel]);
    }
    for (int i = 0; i < member->count; i++)
        is_wrong |= isnan(member->values[i]) != 0;
    return differs && is_wrong;
}

static void put_suspect(struct blame_text *text, const struct doubt *doubt)
{
    blame_open(text, NULL, '{');
    blame_put_text(text, "kind", "non-finite-uniform");
    blame_put_text(text, "uniform", doubt->member.name);
    if (doubt->block.name)
        blame_put_text(text, "block", doubt->block.name);
    blame_put_numbers(text, "value", doubt->member.values, doubt->member.count);
    blame_close(text, '}');
}

// Gives false if the draw's colours cannot be had.
static bool try_doubts(struct blame_text *text, struct inquiry *inquiry)
{
    set_all(inquiry, true);
    struct outcome sound = repeat_outcome(&inquiry->repeat, TRIAL_COLOURING);
    for (size_t i = 0; sound.count && i < inquiry->doubts.count && i < MOST_TRIED_SINGLY; i++) {
        const struct doubt *doubt = &inquiry->doubts.items[i];
        set(inquiry, doubt, false);
        struct outcome spoiled = repeat_outcome(&inquiry->repeat, TRIAL_COLOURING);
        if (is_proven(&doubt->member, &sound, &spoiled))
            put_suspect(text, doubt);
        set(inquiry, doubt, true);
    }
    set_all(inquiry, false);
    run_flush(inquiry->repeat.run);
    return sound.count > 0;
}

void suspects_put(struct blame_text *text, struct run *run, const struct call *call,
                  struct blame_point at)
{
    struct inquiry inquiry = {.repeat = repeat_prepare(run, call, at)};
    if (repeat_obstacle(&inquiry.repeat, TRIAL_COLOURING))
        return;
    memcpy(inquiry.constants, call->bound->constants, sizeof inquiry.constants);
    inquiry.repeat.constants = (const uint8_t(*)[MAX_CONSTANTS])inquiry.constants;
    find_doubts(&inquiry);
    blame_open(text, "suspects", '[');
    bool tried = !inquiry.doubts.count || try_doubts(text, &inquiry);
    blame_close(text, ']');
    blame_put_flag(text, "suspects_tried", tried);
    free(inquiry.doubts.items);
}
