#include "capture/vulkan/blame/spirv.h"

#include <string.h>

// The numbers that the SPIR-V specification gives these.
enum {
    HEADER_WORDS = 5,
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_LOAD = 61,
    OP_COPY_MEMORY = 63,
    OP_ACCESS_CHAIN = 65,
    OP_ARRAY_LENGTH = 68,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_COPY_OBJECT = 83,
    OP_KILL = 252,
    OP_TERMINATE_INVOCATION = 4416,
    OP_DEMOTE_TO_HELPER = 5380,

    STORAGE_INPUT = 1,
    STORAGE_PUSH_CONSTANT = 9,
    STORAGE_BUFFER = 12,
    CAPABILITY_BUFFER_ADDRESSES = 5347,
    IMAGE_IS_STORAGE = 2,
    IMAGE_OF_SUBPASS = 6,

    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_ROW_MAJOR = 4,
    DECORATION_ARRAY_STRIDE = 6,
    DECORATION_MATRIX_STRIDE = 7,
    DECORATION_NON_WRITABLE = 24,
    DECORATION_LOCATION = 30,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    DECORATION_OFFSET = 35,
};

enum {
    NO_MEMBER = -1,
    MAX_IDS = 1 << 22,
    MAX_NESTING = 64,
    MAX_MEMBERS_SHOWN = 4096,
    MEMBER_NAME_SIZE = 256
};

static uint32_t opcode(const struct spirv *code, size_t at)
{
    return at && at < code->count ? code->words[at] & 0xFFFF : 0;
}

static uint32_t length(const struct spirv *code, size_t at)
{
    uint32_t words = at && at < code->count ? code->words[at] >> 16 : 0;
    return at + words <= code->count ? words : 0;
}

// Counts from 1, and gives 0 for one that the instruction does not have.
static uint32_t operand(const struct spirv *code, size_t at, uint32_t index)
{
    return index < length(code, at) ? code->words[at + index] : 0;
}

static const char *text_operand(const struct spirv *code, size_t at, uint32_t index)
{
    if (index >= length(code, at))
        return "";
    const char *text = (const char *)&code->words[at + index];
    return memchr(text, 0, (length(code, at) - index) * sizeof(uint32_t)) ? text : "";
}

static size_t definition(const struct spirv *code, uint32_t id)
{
    return id < code->bound ? code->definitions[id] : 0;
}

#define EACH_INSTRUCTION(at, code, start, end) \
    for (size_t(at) = (start); (at) < (end) && length(code, at); (at) += length(code, at))

static const char *name_of(const struct spirv *code, uint32_t id, long member)
{
    EACH_INSTRUCTION (at, code, HEADER_WORDS, code->annotations_end)
        if (opcode(code, at) == (member < 0 ? OP_NAME : OP_MEMBER_NAME) &&
            operand(code, at, 1) == id && (member < 0 || operand(code, at, 2) == member))
            return text_operand(code, at, member < 0 ? 2 : 3);
    return "";
}

// Its value, which is 0 for a decoration that takes none, or -1 if it is not there.
static int64_t decoration(const struct spirv *code, uint32_t id, long member, uint32_t kind)
{
    uint32_t skip = member >= 0;
    EACH_INSTRUCTION (at, code, HEADER_WORDS, code->annotations_end)
        if (opcode(code, at) == (skip ? OP_MEMBER_DECORATE : OP_DECORATE) &&
            operand(code, at, 1) == id && (!skip || operand(code, at, 2) == member) &&
            operand(code, at, 2 + skip) == kind)
            return operand(code, at, 3 + skip);
    return -1;
}

static bool is_writable(const struct spirv *code, uint32_t id, uint32_t storage, uint32_t type)
{
    size_t at = definition(code, type);
    if (decoration(code, id, NO_MEMBER, DECORATION_NON_WRITABLE) >= 0)
        return false;
    if (opcode(code, at) == OP_TYPE_IMAGE)
        return operand(code, at, 7) == IMAGE_IS_STORAGE && operand(code, at, 3) != IMAGE_OF_SUBPASS;
    bool writable = false;
    if (storage == STORAGE_BUFFER ||
        decoration(code, type, NO_MEMBER, DECORATION_BUFFER_BLOCK) >= 0)
        for (long member = 0; member + 2 < length(code, at); member++)
            writable |= decoration(code, type, member, DECORATION_NON_WRITABLE) < 0;
    return writable;
}

static void add_variable(struct spirv *code, uint32_t id)
{
    size_t at = definition(code, id);
    uint32_t storage = operand(code, at, 3);
    uint32_t type = operand(code, definition(code, operand(code, at, 1)), 3);
    uint32_t shape = opcode(code, definition(code, type));
    if (shape == OP_TYPE_ARRAY || shape == OP_TYPE_RUNTIME_ARRAY)
        type = operand(code, definition(code, type), 2);
    int64_t set = decoration(code, id, NO_MEMBER, DECORATION_SET);
    int64_t binding = decoration(
        code, id, NO_MEMBER, storage == STORAGE_INPUT ? DECORATION_LOCATION : DECORATION_BINDING);
    if (binding < 0 && storage != STORAGE_PUSH_CONSTANT)
        return;
    const char *block = opcode(code, definition(code, type)) == OP_TYPE_STRUCT
                            ? name_of(code, type, NO_MEMBER)
                            : "";
    struct shader_variable variable = {.kind = storage == STORAGE_INPUT ? VARIABLE_INPUT
                                               : storage == STORAGE_PUSH_CONSTANT
                                                   ? VARIABLE_PUSH_CONSTANTS
                                                   : VARIABLE_DESCRIPTOR,
                                       .name = *block ? block : name_of(code, id, NO_MEMBER),
                                       .set = set < 0 ? 0 : (uint32_t)set,
                                       .binding = (uint32_t)binding,
                                       .type = type,
                                       .writable = is_writable(code, id, storage, type)};
    code->variables[code->variable_count++] = variable;
    code->writes_memory |= variable.writable;
}

// Marks a variable or a function as used, and all that the function uses.
static void mark_used(struct spirv *code, uint32_t id, bool *used, int depth)
{
    size_t start = definition(code, id);
    if (!start || used[id] || depth > MAX_NESTING)
        return;
    used[id] = true;
    EACH_INSTRUCTION (at, code, start, opcode(code, start) == OP_FUNCTION ? code->count : 0) {
        uint32_t kind = opcode(code, at);
        if (kind == OP_FUNCTION_END)
            break;
        code->discards |=
            kind == OP_KILL || kind == OP_TERMINATE_INVOCATION || kind == OP_DEMOTE_TO_HELPER;
        if (kind == OP_COPY_MEMORY)
            mark_used(code, operand(code, at, 2), used, depth + 1);
        else if (kind == OP_IMAGE_TEXEL_POINTER || kind == OP_LOAD || kind == OP_COPY_OBJECT ||
                 (kind >= OP_ACCESS_CHAIN && kind <= OP_ARRAY_LENGTH))
            mark_used(code, operand(code, at, 3), used, depth + 1);
        for (uint32_t i = 3; kind == OP_FUNCTION_CALL && i < length(code, at); i++)
            mark_used(code, operand(code, at, i), used, depth + 1);
    }
}

void spirv_reflect(struct spirv *code, const char *entry_point, uint32_t execution_model,
                   struct arena *arena)
{
    code->bound = code->count > HEADER_WORDS && code->words[3] <= MAX_IDS ? code->words[3] : 0;
    code->definitions = arena_allocate(arena, code->bound * sizeof *code->definitions);
    uint32_t entry = 0;
    size_t variables = 0;
    EACH_INSTRUCTION (at, code, HEADER_WORDS, code->count) {
        uint32_t kind = opcode(code, at), id = 0;
        if (kind >= OP_TYPE_VOID && kind <= OP_TYPE_POINTER)
            id = operand(code, at, 1);
        else if (kind == OP_CONSTANT || kind == OP_SPEC_CONSTANT || kind == OP_VARIABLE ||
                 kind == OP_FUNCTION)
            id = operand(code, at, 2);
        else if (kind == OP_ENTRY_POINT && operand(code, at, 1) == execution_model &&
                 strcmp(text_operand(code, at, 3), entry_point) == 0)
            entry = operand(code, at, 2);
        else if (kind == OP_CAPABILITY && operand(code, at, 1) == CAPABILITY_BUFFER_ADDRESSES)
            code->writes_memory = true; // for all that blame can tell
        if (id && id < code->bound)
            code->definitions[id] = (uint32_t)at;
        if (id && !code->annotations_end)
            code->annotations_end = at;
        variables += kind == OP_VARIABLE;
    }
    code->variables = arena_allocate(arena, variables * sizeof *code->variables);
    bool *used = arena_allocate(arena, code->bound);
    code->has_entry_point = entry != 0;
    mark_used(code, entry, used, 0);
    for (uint32_t id = 0; id < code->bound; id++)
        if (used[id] && opcode(code, definition(code, id)) == OP_VARIABLE)
            add_variable(code, id);
}

// A visit to the members of a block. Without a visitor it only measures them.
struct visit {
    void (*visitor)(void *user, const struct spirv_member *member);
    void *user;
    const struct spirv *code;
    const char *data;
    size_t size, reach;
    int left; // members that may still be visited
    char name[MEMBER_NAME_SIZE];
};

// Where something lies in a block, and how the matrices in it are laid out.
struct spot {
    size_t offset, matrix_stride;
    bool row_major;
};

static double read_scalar(const struct visit *visit, size_t type, size_t offset)
{
    union {
        float real;
        double wide;
        int32_t whole;
        uint32_t natural;
    } value;
    bool is_real = opcode(visit->code, type) == OP_TYPE_FLOAT;
    bool is_wide = operand(visit->code, type, 2) == 64;
    memcpy(&value, visit->data + offset, is_wide ? 8 : 4);
    if (is_real)
        return is_wide ? value.wide : (double)value.real;
    return operand(visit->code, type, 3) ? (double)value.whole : (double)value.natural;
}

// Small and 64-bit integers are left out.
static void visit_numbers(struct visit *visit, size_t type, struct spot spot)
{
    const struct spirv *code = visit->code;
    uint32_t counts[2] = {1, 1}; // of columns, and of rows
    for (int i = 0; i < 2; i++) {
        if (opcode(code, type) == (i ? OP_TYPE_VECTOR : OP_TYPE_MATRIX)) {
            counts[i] = operand(code, type, 3);
            type = definition(code, operand(code, type, 2));
        }
    }
    size_t bytes = operand(code, type, 2) / 8;
    bool is_number = opcode(code, type) == OP_TYPE_FLOAT
                         ? bytes == 4 || bytes == 8
                         : opcode(code, type) == OP_TYPE_INT && bytes == 4;
    if (!is_number || counts[0] > 4 || counts[1] > 4)
        return;
    bool by_rows = spot.row_major && counts[0] > 1;
    struct spirv_member member = {visit->name,
                                  .is_float = opcode(code, type) == OP_TYPE_FLOAT && bytes == 4};
    for (uint32_t column = 0; column < counts[0]; column++) {
        for (uint32_t row = 0; row < counts[1]; row++) {
            size_t offset = spot.offset + (by_rows ? row * spot.matrix_stride + column * bytes
                                                   : column * spot.matrix_stride + row * bytes);
            visit->reach = offset + bytes > visit->reach ? offset + bytes : visit->reach;
            if (offset + bytes > visit->size)
                continue;
            member.offsets[member.count] = offset;
            member.values[member.count++] = read_scalar(visit, type, offset);
        }
    }
    if (visit->visitor && member.count > 0)
        visit->visitor(visit->user, &member);
}

static void visit_type(struct visit *visit, uint32_t id, struct spot spot, int depth);

static void visit_member(struct visit *visit, uint32_t id, long member, size_t start, int depth)
{
    const struct spirv *code = visit->code;
    int64_t offset = decoration(code, id, member, DECORATION_OFFSET);
    int64_t stride = decoration(code, id, member, DECORATION_MATRIX_STRIDE);
    const char *name = name_of(code, id, member);
    size_t end = strlen(visit->name), room = sizeof visit->name - end;
    if (*name)
        snprintf(visit->name + end, room, "%s%s", end ? "." : "", name);
    else
        snprintf(visit->name + end, room, "%soffset%ld", end ? "." : "", (long)offset);
    if (offset >= 0)
        visit_type(visit, operand(code, definition(code, id), (uint32_t)member + 2),
                   (struct spot){start + (size_t)offset, stride < 0 ? 0 : (size_t)stride,
                                 decoration(code, id, member, DECORATION_ROW_MAJOR) >= 0},
                   depth + 1);
    visit->name[end] = '\0';
}

static void visit_type(struct visit *visit, uint32_t id, struct spot spot, int depth)
{
    const struct spirv *code = visit->code;
    size_t at = definition(code, id), end = strlen(visit->name);
    if (depth > MAX_NESTING || visit->left-- <= 0)
        return;
    if (opcode(code, at) == OP_TYPE_STRUCT) {
        for (long member = 0; member + 2 < length(code, at); member++)
            visit_member(visit, id, member, spot.offset, depth);
    } else if (opcode(code, at) == OP_TYPE_ARRAY) {
        int64_t stride = decoration(code, id, NO_MEMBER, DECORATION_ARRAY_STRIDE);
        uint32_t count = operand(code, definition(code, operand(code, at, 3)), 3);
        // To measure an array, its last element is enough.
        for (uint32_t i = visit->visitor ? 0 : count - 1;
             stride > 0 && i < count && visit->left >= 0; i++) {
            struct spot element = spot;
            element.offset += i * (size_t)stride;
            snprintf(visit->name + end, sizeof visit->name - end, "[%u]", i);
            visit_type(visit, operand(code, at, 2), element, depth + 1);
        }
        visit->name[end] = '\0';
    } else {
        visit_numbers(visit, at, spot);
    }
}

bool spirv_visit_members(const struct spirv *code, uint32_t type, const void *data, size_t size,
                         void (*visitor)(void *user, const struct spirv_member *member), void *user)
{
    struct visit visit = {visitor, user, code, data, size, .left = MAX_MEMBERS_SHOWN};
    visit_type(&visit, type, (struct spot){0}, 0);
    return visit.left >= 0;
}

static void put_member(void *text, const struct spirv_member *member)
{
    blame_put_numbers(text, member->name, member->values, member->count);
}

bool spirv_put_members(struct blame_text *text, const struct spirv *code, uint32_t type,
                       const void *data, size_t size)
{
    return spirv_visit_members(code, type, data, size, put_member, text);
}

size_t spirv_block_size(const struct spirv *code, uint32_t type)
{
    struct visit visit = {.code = code, .left = 1 << 16};
    visit_type(&visit, type, (struct spot){0}, 0);
    return visit.reach;
}
